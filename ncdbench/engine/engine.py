"""The one way to a compressed size: looked up if it is known, and computed once if it is not."""

import hashlib
import io
import struct
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Concatenation, Method
from ncdbench.contract import prepares
from ncdbench.engine.backends import Backend, LocalBackend, usable_cores
from ncdbench.engine.cache import Cache, cache_path
from ncdbench.engine.jobs import Job, Picture, Request, Tally
from ncdbench.engine.progress import Forecast, Listener
from ncdbench.engine.scheduler import Faults, Scheduler
from ncdbench.identity import Chosen

_JOBS_A_LOOKUP = 500
_LONG_RUN_SECONDS = 180
_NUMBER = struct.Struct("<d")


class Engine:
    def __init__(
        self,
        listener: Listener,
        workers: int | None = None,
        use_cache: bool = True,
        scheduler: Any = None,
        timeout: float | None = None,
    ) -> None:
        self.forecast = Forecast()
        self.advice = ""
        """The options that would shorten this run, to be given if it looks long."""
        self._listener, self._timeout = listener, timeout
        self._private = Cache(None)
        self._shared = Cache(cache_path(), listener.notice) if use_cache else self._private
        self._faults: dict[str, Faults] = defaultdict(Faults)
        self._equivalents: dict[object, Chosen[Concatenation]] = {}
        self._reported_at = 0.0
        if scheduler is None:
            self.backend: Backend = LocalBackend(workers or usable_cores())
        else:
            from ncdbench.engine.cluster import DaskBackend

            self.backend = DaskBackend(scheduler, listener.notice)

    def close(self) -> None:
        try:
            self.backend.close()
        finally:
            for cache in {self._shared, self._private}:
                cache.close()

    def cache(self, lasting: bool = True) -> Cache:
        return self._shared if lasting else self._private

    def measure(self, method: Chosen[Method], *requests: Request) -> list[NDArray[np.float64]]:
        """The values of each request's jobs. A job that fails is NaN, and its tally has the reason."""
        values = np.full(sum(request.length for request in requests), np.nan)

        def take(index: int, stored: bytes) -> None:
            values[index] = _NUMBER.unpack_from(stored, 8)[0]

        # What `prepare` does to a shape is not known here, so no layout can stand for another.
        merge_layouts = not prepares(method.component)
        jobs = (
            (self._simplest(method, job, merge_layouts), request.tally)
            for request in requests
            for job in request.jobs
        )
        self._resolve(method, jobs, len(values), take)
        return np.split(values, np.cumsum([request.length for request in requests], dtype=int))[:-1]

    def prepared(self, method: Chosen[Method], pictures: Sequence[Picture], tally: Tally) -> list[Picture]:
        """Stand-ins that are cheaper to send, wherever the method's `prepare` gives small ones."""
        ready = list(pictures)

        def take(index: int, stored: bytes) -> None:
            if len(stored) > 8:
                array = np.load(io.BytesIO(stored[8:]))
                ready[index] = replace(ready[index], pixels=lambda: array, prepared_by=method.identity)

        if prepares(method.component):
            # A failure here recurs in the jobs that need the picture, and is reported with them.
            cost = Tally()
            self._resolve(
                method, ((Job(each), cost) for each in pictures), len(ready), take, prepare_only=True
            )
            tally.seconds += cost.seconds
        return ready

    def _simplest(self, method: Chosen[Any], job: Job, merge_layouts: bool) -> Job:
        """The one form of all the jobs that are bound to have the same size."""
        first, second, concat, transform, step = job
        if transform and step % 1 == 0:
            job = Job(first, second, concat)
        if second is None or concat is None or not merge_layouts:
            return job
        situation = (method, concat, first.shape, second.shape)
        if situation not in self._equivalents:
            if len(self._equivalents) > 10_000:
                self._equivalents.clear()
            layout = concat.component.equivalent(method.component, first.shape, second.shape)
            self._equivalents[situation] = self._equivalents.setdefault(
                layout, concat if layout is concat.component else Chosen(concat.label, layout)
            )
        equivalent = self._equivalents[situation]
        return job if equivalent is concat else Job(first, second, equivalent, job.transform, job.step)

    def _resolve(
        self,
        method: Chosen[Method],
        jobs: Iterable[tuple[Job, Tally]],
        count: int,
        take: Callable[[int, bytes], None],
        prepare_only: bool = False,
    ) -> None:
        """Stored values are the seconds that the job took, then its number or array."""
        waiting: dict[bytes, tuple[Cache, list[tuple[int, Tally]]]] = {}
        fresh: dict[bytes, bytes] = {}

        def accept(index: int, tally: Tally, stored: bytes) -> None:
            tally.jobs += 1
            tally.seconds += _NUMBER.unpack_from(stored)[0]
            take(index, stored)

        def deliver(key: bytes, value: Any, seconds: float) -> None:
            cache, askers = waiting.pop(key)
            if isinstance(value, str):
                for _, tally in askers:
                    tally.failure = tally.failure or value
                return
            fresh[key] = stored = _NUMBER.pack(seconds) + _serialised(value)
            cache.put(key, stored)
            for index, tally in askers:
                accept(index, tally, stored)

        faults = self._faults[method.identity]
        # The time to prepare an image says nothing of the time to measure it.
        forecast = Forecast() if prepare_only else self.forecast
        scheduler = Scheduler(
            method,
            prepare_only,
            self.backend,
            forecast,
            faults,
            self._timeout,
            deliver,
            lambda: self._tick(method),
        )
        numbered = enumerate(jobs)
        while chunk := list(islice(numbered, _JOBS_A_LOOKUP)):
            places = [_place(method, prepare_only, job) for _, (job, _) in chunk]
            fresh.clear()
            for lasting in (True, False):
                fresh |= self.cache(lasting).get_many([key for key, lasts in places if lasts == lasting])
            found: Counter[int] = Counter()
            for (key, lasting), (index, (job, tally)) in zip(places, chunk, strict=True):
                if key in fresh:
                    accept(index, tally, fresh[key])
                    found[job.size] += 1
                elif key in waiting:
                    waiting[key][1].append((index, tally))
                else:
                    waiting[key] = self.cache(lasting), [(index, tally)]
                    scheduler.add(key, job, count - index)
            forecast.advance(method, sum(method.component.seconds(pixels) * n for pixels, n in found.items()))
        scheduler.finish()

    def _tick(self, method: Chosen[Method]) -> None:
        self._shared.flush_if_due()
        self._private.flush_if_due()
        if time.monotonic() < self._reported_at + 0.1 or not self.forecast.planned:
            return
        self._reported_at = time.monotonic()
        behind, ahead = self.forecast.cpu_seconds()
        seconds_left = ahead / self.backend.slots
        if self.advice and seconds_left > _LONG_RUN_SECONDS:
            minutes = seconds_left / 60
            length = f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:.0f} hours"
            self._listener.notice(
                f"this may take about {length}. To shorten it: {self.advice}. "
                "Ctrl-C shows what is finished, and the same command resumes."
            )
            self.advice = ""
        self._listener.progress(method.label, behind / ((behind + ahead) or 1.0), seconds_left)


def _place(method: Chosen[Method], prepare_only: bool, job: Job) -> tuple[bytes, bool]:
    """The job's key, and whether it may outlive the run. Jobs that run together lie together in the index."""
    first, second, concat, transform, step = job
    key, lasting = _family(method, prepare_only, first.digest, concat, transform)
    if second:
        key += b"+" + second.short_digest
    return key + _NUMBER.pack(step) if transform else key, lasting


@lru_cache(maxsize=64)
def _family(
    method: Chosen[Any], prepare_only: bool, first: str, *others: Chosen[Any] | None
) -> tuple[bytes, bool]:
    text = f"{prepare_only}|{first}|{[part and part.identity for part in (method, *others)]}"
    return hashlib.sha256(text.encode()).digest()[:12], all(
        part.lasting for part in (method, *others) if part
    )


def _serialised(value: float | NDArray[Any] | None) -> bytes:
    if isinstance(value, float):
        return _NUMBER.pack(value)
    file = io.BytesIO()
    if value is not None:
        np.save(file, value)
    return file.getvalue()
