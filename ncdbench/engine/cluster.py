"""Batches on Dask distributed. Each Dask thread drives a worker process, so faults stay contained."""

import logging
import time
import uuid
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ncdbench import __version__
from ncdbench.engine.process import Crew
from ncdbench.engine.protocol import Arrays, Batch, Crash, Reply, Shipped
from ncdbench.errors import NcdbenchError, SpecError, describe

_CONNECT_SECONDS = 10
_SURVEY_SECONDS = 2
_PATIENCE_SECONDS = 600
_PICTURE_BYTES = 256 << 20

_crews: dict[str, Crew] = {}
"""On a Dask worker: the processes of each run."""


def _run(run: str, batch: Batch, keys: list[str], *arrays: Any) -> Reply:
    return _crews.setdefault(run, Crew()).run(batch, dict(zip(keys, arrays, strict=True)))


def _objection(run: str, version: str, components: dict[str, Shipped]) -> str:
    if version != __version__:
        return f"it has ncdbench {__version__}, not {version}"
    reply = _run(run, Batch(None, 60, components=components), [])
    return "" if isinstance(reply, list) else reply.reason


def _dismiss(run: str) -> None:
    if crew := _crews.pop(run, None):
        crew.close()


def _same(array: Any) -> Any:
    return array


class DaskBackend:
    def __init__(self, scheduler: Any, notify: Callable[[str], None]) -> None:
        self._owns_client = isinstance(scheduler, str)
        self._client: Any = _connect(scheduler) if self._owns_client else scheduler
        self._notify, self._run = notify, uuid.uuid4().hex
        self._components: dict[str, Shipped] = {}
        self._objections: dict[str, str] = {}
        self._accepted: list[str] = []
        self._pictures: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._picture_bytes = 0
        self._futures: set[Any] = set()
        self._surveyed = self._last_staffed = time.monotonic()
        self.slots = max(1, sum(self._client.nthreads().values()))

    def submit(self, batch: Batch, arrays: Arrays, deliver: Callable[[Reply], None]) -> None:
        if batch.components.keys() - self._components.keys():
            self._components |= batch.components
            self._objections = {address: why for address, why in self._objections.items() if why}
            self._survey()
        while not self._accepted:
            time.sleep(0.2)
            self.watch()
        pictures = [self._picture(key, array) for key, array in arrays.items()]
        future = self._client.submit(
            _run, self._run, batch, list(arrays), *pictures, pure=False, workers=self._accepted
        )
        self._futures.add(future)

        def finished(done: Any) -> None:
            self._futures.discard(done)
            try:
                reply = done.result()
            except BaseException as error:
                reply = Crash(f"was lost on the cluster ({describe(error)})")
            deliver(reply)

        future.add_done_callback(finished)

    def _picture(self, key: str, array: Any) -> Any:
        """A task, since scattered data dies with the worker that holds it."""
        if key not in self._pictures:
            future = self._client.submit(
                _same, array, key=f"picture-{self._run}-{uuid.uuid4().hex}", workers=self._accepted
            )
            self._pictures[key] = future, array.nbytes
            self._picture_bytes += array.nbytes
        self._pictures.move_to_end(key)
        while self._picture_bytes > _PICTURE_BYTES and len(self._pictures) > 1:
            self._picture_bytes -= self._pictures.popitem(last=False)[1][1]
        return self._pictures[key][0]

    def watch(self) -> None:
        if time.monotonic() > self._surveyed + _SURVEY_SECONDS:
            self._survey()

    def _survey(self) -> None:
        """Vet the workers that have joined, and let go of those that have left."""
        if self._client.status != "running":
            raise NcdbenchError("lost the Dask scheduler. The same command resumes from the cache.")
        threads, names = self._client.nthreads(), self._client.scheduler_info(n_workers=-1)["workers"]
        if new := [address for address in threads if address not in self._objections]:
            arguments = (self._run, __version__, self._components)
            for address, answer in self._client.run(
                _objection, *arguments, workers=new, on_error="return"
            ).items():
                self._objections[address] = why = answer if isinstance(answer, str) else describe(answer)
                if why:
                    self._notify(
                        f"refused worker {names.get(address, {}).get('name', '')} ({address}): {why}"
                    )
        accepted = [address for address in threads if self._objections.get(address) == ""]
        if not set(accepted) >= set(self._accepted):
            self._resubmit()
        self._accepted, self._surveyed = accepted, time.monotonic()
        if accepted:
            self.slots, self._last_staffed = sum(threads[address] for address in accepted), self._surveyed
        elif threads and all(self._objections.get(address) for address in threads):
            raise NcdbenchError(f"every Dask worker was refused: {self._objections[next(iter(threads))]}")
        elif self._surveyed > self._last_staffed + _PATIENCE_SECONDS:
            raise NcdbenchError(
                f"the Dask scheduler has had no workers for {_PATIENCE_SECONDS // 60} minutes"
            )
        elif self._surveyed < self._last_staffed + 1.5 * _SURVEY_SECONDS:
            self._notify("waiting for Dask workers")

    def _resubmit(self) -> None:
        """Dask moves a lost worker's tasks only among the workers named when they were submitted."""
        if not set(self._accepted) & set(self._client.nthreads()):
            self._pictures.clear()
            self._picture_bytes = 0
            self._client.cancel(list(self._futures))

    def close(self) -> None:
        with suppress(Exception):
            self._client.cancel(list(self._futures))
            self._client.run(_dismiss, self._run, on_error="ignore", callback_timeout=1.5)
        self._pictures.clear()
        if self._owns_client:
            self._client.close(timeout=1)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise SpecError("--scheduler needs Dask: install ncdbench with its `dask` extra") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client_class: Any = distributed.Client
        return client_class(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SpecError(f"cannot reach a Dask scheduler at {address}: {describe(error)}") from error
