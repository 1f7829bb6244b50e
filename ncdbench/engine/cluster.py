"""Batches on Dask distributed. Each Dask thread drives a worker process, so faults stay contained."""

import logging
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from ncdbench import __version__
from ncdbench.engine.execution import core_hash
from ncdbench.engine.process import Crew
from ncdbench.engine.protocol import Answers, Arrays, Batch, Crash, Reply, Shipped
from ncdbench.errors import NcdbenchError, SpecError, describe
from ncdbench.foundation.recent import Recent

_CONNECT_SECONDS = 10
_SURVEY_SECONDS = 2
_PATIENCE_SECONDS = 600
_ITEM_BYTES = 256 << 20

_crews: dict[str, Crew] = {}
"""On a Dask worker: the processes of each run."""


def _run(run: str, batch: Batch, keys: list[str], *arrays: Any) -> Reply:
    return _crews.setdefault(run, Crew()).run(batch, dict(zip(keys, arrays, strict=True)))


def _objection(run: str, version: str, core: str, components: dict[str, Shipped]) -> str:
    if version != __version__:
        return f"it has ncdbench {__version__}, not {version}"
    if core != core_hash():
        return "its ncdbench was built from other source"
    reply = _run(run, Batch(None, 60, components=components), [])
    return "" if isinstance(reply, Answers) else reply.reason


def _dismiss(run: str) -> None:
    if crew := _crews.pop(run, None):
        crew.close()


@contextmanager
def _talking_to_dask() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            yield
    except NcdbenchError:
        raise
    except Exception as error:
        raise NcdbenchError(
            f"lost the Dask scheduler ({describe(error)}). The same command resumes."
        ) from error


class DaskBackend:
    def __init__(self, scheduler: Any, notify: Callable[[str], None]) -> None:
        self._owns_client = isinstance(scheduler, str)
        self._client: Any = _connect(scheduler) if self._owns_client else scheduler
        self._notify, self._run = notify, uuid.uuid4().hex
        self._components: dict[str, Shipped] = {}
        self._objections: dict[str, str] = {}
        self._accepted: list[str] = []
        self._uploads: Recent[str, Any] = Recent(_ITEM_BYTES)
        self._allowed_workers: dict[Any, list[str]] = {}
        self._surveyed = self._last_staffed = time.monotonic()
        with _talking_to_dask():
            self.slots = max(1, sum(self._client.nthreads().values()))

    @_talking_to_dask()
    def submit(self, batch: Batch, arrays: Arrays, deliver: Callable[[Reply], None]) -> None:
        if batch.components.keys() - self._components.keys():
            self._components |= batch.components
            self._objections = {address: why for address, why in self._objections.items() if why}
            self._survey()
        if not self._accepted:
            self._notify("waiting for Dask workers")
        while not self._accepted:
            time.sleep(0.2)
            self.watch()
        uploads = [self._uploaded(key, array) for key, array in arrays.items()]
        call = partial(_run, self._run, batch, list(arrays))
        future = self._client.submit(call, *uploads, key=f"batch-{uuid.uuid4().hex}", workers=self._accepted)
        self._allowed_workers[future] = self._accepted

        def finished(done: Any) -> None:
            self._allowed_workers.pop(done, None)
            try:
                reply = done.result()
            except BaseException as error:
                reply = Crash(f"was lost on the cluster ({describe(error)})")
            deliver(reply)

        future.add_done_callback(finished)

    def _uploaded(self, key: str, array: Any) -> Any:
        """A task, since scattered data dies with the worker that holds it."""
        if (future := self._uploads.get(key)) is None:
            name = f"item-{uuid.uuid4().hex}"
            future = self._client.submit(
                np.asarray, array, key=name, workers=self._accepted, allow_other_workers=True
            )
            self._uploads.put(key, future, array.nbytes)
        return future

    def watch(self) -> None:
        if time.monotonic() > self._surveyed + _SURVEY_SECONDS:
            self._survey()

    @_talking_to_dask()
    def _survey(self) -> None:
        """Vet the workers that have joined, and let go of those that have left."""
        if self._client.status != "running":
            raise ConnectionError(f"the client is {self._client.status}")
        threads = self._client.nthreads()
        if new := [address for address in threads if address not in self._objections]:
            self._vet(new)
        self._accepted = [address for address in threads if self._objections.get(address) == ""]
        self._surveyed = time.monotonic()
        # Dask moves a lost worker's tasks only among the workers named when they were submitted.
        pending = self._allowed_workers.copy().items()
        if stranded := [future for future, allowed in pending if not threads.keys() & allowed]:
            self._client.cancel(stranded)
        if self._accepted:
            self.slots, self._last_staffed = sum(threads[each] for each in self._accepted), self._surveyed
        elif threads and all(self._objections.get(address) for address in threads):
            raise NcdbenchError(f"every Dask worker was refused: {self._objections[next(iter(threads))]}")
        elif self._surveyed > self._last_staffed + _PATIENCE_SECONDS:
            raise NcdbenchError(
                f"the Dask scheduler has had no workers for {_PATIENCE_SECONDS // 60} minutes"
            )

    def _vet(self, addresses: list[str]) -> None:
        arguments = (self._run, __version__, core_hash(), self._components)
        answers = self._client.run(_objection, *arguments, workers=addresses, on_error="return")
        present = self._client.scheduler_info(n_workers=-1)["workers"]
        for address in answers.keys() & present.keys():
            answer = answers[address]
            self._objections[address] = why = answer if isinstance(answer, str) else describe(answer)
            if why:
                self._notify(f"refused worker {present[address]['name']} ({address}): {why}")

    def close(self) -> None:
        with suppress(Exception):
            if self._client.status == "running":
                self._client.cancel(list(self._allowed_workers))
                self._client.run(_dismiss, self._run, on_error="ignore", callback_timeout=1.5)
        self._uploads = Recent(0)
        if self._owns_client:
            with suppress(Exception):
                self._client.close(timeout=1)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise SpecError("--scheduler needs Dask: install ncdbench with its `dask` extra") from None
    # A lost connection is logged as tracebacks, and is reported here in one line.
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client_class: Any = distributed.Client
        return client_class(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SpecError(f"cannot reach a Dask scheduler at {address}: {describe(error)}") from error
