"""Streams one method's uncached jobs to the workers in batches, and deals with what goes wrong."""

import queue
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ncdbench.api import Method
from ncdbench.engine.backends import Backend
from ncdbench.engine.jobs import Job, Picture
from ncdbench.engine.progress import Forecast
from ncdbench.engine.protocol import Answers, Arrays, Batch, Crash, Fatal, Reply, Shipped
from ncdbench.errors import SpecError, describe
from ncdbench.identity import Chosen

# Long enough to hide the cost of sending a batch; short enough that stopping loses little.
_SHORTEST_BATCH, _LONGEST_BATCH = 0.02, 0.5
_MAX_BATCH_JOBS = 4000
_MAX_BATCH_BYTES = 24 << 20
_CRASHES_TOLERATED = 3


@dataclass
class Faults:
    """A method's record over the whole run."""

    crashes: int = 0
    fatal: str = ""
    """Once set, the rest of its jobs fail without being tried."""


@dataclass
class _Parcel:
    batch: Batch
    jobs: list[tuple[bytes, Job]] = field(default_factory=list)
    arrays: Arrays = field(default_factory=dict)
    rough_seconds: float = 0.0
    rough_budget: float = 0.0
    array_bytes: int = 0
    pixels_each: int = 0
    rough_each: float = 0.0
    """Of the latest job. Most are like the one before, so this is seldom worked out again."""


@dataclass
class Scheduler:
    method: Chosen[Method]
    prepare_only: bool
    backend: Backend
    forecast: Forecast
    faults: Faults
    timeout: float | None
    deliver: Callable[[bytes, Any, float], None]
    """Takes a job's key, its value or the text of its failure, and its CPU time."""
    tick: Callable[[], None]

    def __post_init__(self) -> None:
        self._replies: queue.SimpleQueue[tuple[_Parcel, Reply]] = queue.SimpleQueue()
        self._in_flight = 0
        self._lone_crashes: Counter[bytes] = Counter()
        self._retries: deque[tuple[bytes, Job]] = deque()
        self._correction = self.forecast.correction(self.method)
        self._filling = self._new_parcel()

    def add(self, key: bytes, job: Job, jobs_left: int) -> None:
        if self.faults.fatal:
            return self.deliver(key, self.faults.fatal, 0.0)
        parcel = self._filling
        self._pack(parcel, key, job)
        if len(parcel.jobs) == 1:
            parcel.rough_budget = self._rough_budget(parcel, jobs_left)
        has_room = len(parcel.jobs) < _MAX_BATCH_JOBS and parcel.array_bytes < _MAX_BATCH_BYTES
        if has_room and parcel.rough_seconds < parcel.rough_budget:
            return None
        self._filling = self._new_parcel()
        self._send(parcel)
        return self._wait(until_in_flight=2 * self.backend.slots - 1)

    def _rough_budget(self, parcel: _Parcel, jobs_left: int) -> float:
        """Jobs go alone until one is timed. Batches shrink near the end, so workers finish together."""
        if not self._correction:
            return 0.0
        share = jobs_left * parcel.rough_each * self._correction / (2 * self.backend.slots)
        seconds = min(_LONGEST_BATCH, parcel.batch.time_limit / 10, max(_SHORTEST_BATCH, share))
        return seconds / self._correction - parcel.rough_each

    def finish(self) -> None:
        if self._filling.jobs:
            self._send(self._filling)
        self._wait(until_in_flight=0)

    def _new_parcel(self) -> _Parcel:
        batch = Batch(None, 0.0, self.prepare_only)
        batch.method = _ship(batch, self.method)
        return _Parcel(batch)

    def _pack(self, parcel: _Parcel, key: bytes, job: Job) -> None:
        batch, (first, second, concat, transform, step) = parcel.batch, job
        parcel.jobs.append((key, job))
        batch.tasks.append(
            (
                _enclose(parcel, first),
                second and _enclose(parcel, second),
                concat and _ship(batch, concat),
                transform and _ship(batch, transform),
                step,
            )
        )
        if (pixels := job.size) != parcel.pixels_each:
            parcel.pixels_each, parcel.rough_each = pixels, max(self.method.component.seconds(pixels), 1e-6)
            batch.time_limit = max(batch.time_limit, self.timeout or self.method.component.time_limit(pixels))
        parcel.rough_seconds += parcel.rough_each

    def _send(self, parcel: _Parcel) -> None:
        self._in_flight += 1
        self.backend.submit(parcel.batch, parcel.arrays, lambda reply: self._replies.put((parcel, reply)))

    def _wait(self, until_in_flight: int) -> None:
        while self._in_flight > until_in_flight or self._retries:
            if self._retries and self._in_flight < self.backend.slots:
                self._retry(*self._retries.popleft())
                continue
            try:
                parcel, reply = self._replies.get(timeout=0.1)
            except queue.Empty:
                self.backend.watch()
            else:
                self._in_flight -= 1
                self._settle(parcel, reply)
            self.tick()

    def _retry(self, key: bytes, job: Job) -> None:
        if self.faults.fatal:
            return self.deliver(key, self.faults.fatal, 0.0)
        self._pack(parcel := self._new_parcel(), key, job)
        return self._send(parcel)

    def _settle(self, parcel: _Parcel, reply: Reply) -> None:
        if isinstance(reply, Answers):
            self.forecast.advance(self.method, parcel.rough_seconds, reply.elapsed)
            self._correction = self.forecast.correction(self.method)
            for (key, _), value, seconds in zip(parcel.jobs, reply.values, reply.seconds, strict=True):
                self.deliver(key, value, seconds)
            return
        if isinstance(reply, Fatal):
            self.faults.fatal = self.faults.fatal or reply.reason
        elif not self.faults.fatal and not self._is_to_blame(parcel, reply):
            self._retries.extendleft(parcel.jobs)
            return
        for key, _ in parcel.jobs:
            self.deliver(key, reply.reason, 0.0)

    def _is_to_blame(self, parcel: _Parcel, crash: Crash) -> bool:
        """A worker can be killed from outside, so a job fails only if it crashes twice on its own."""
        if len(parcel.jobs) > 1:
            return False
        if crash.hung:  # Waiting out the limit for each of its other jobs could take days.
            self.faults.fatal = crash.reason
            return True
        self._lone_crashes[parcel.jobs[0][0]] += 1
        if self._lone_crashes[parcel.jobs[0][0]] < 2:
            return False
        self.faults.crashes += 1
        if self.faults.crashes >= _CRASHES_TOLERATED:
            self.faults.fatal = crash.reason
        return True


def _enclose(parcel: _Parcel, picture: Picture) -> str:
    key = picture.array_key
    if key not in parcel.arrays:
        parcel.arrays[key] = array = picture.pixels()
        parcel.array_bytes += array.nbytes
        if picture.prepared_by:
            parcel.batch.prepared.add(key)
    return key


def _ship(batch: Batch, chosen: Chosen[Any]) -> str:
    if chosen.identity not in batch.components:
        try:
            pickled = chosen.pickled
        except Exception as error:
            raise SpecError(f"{chosen.label} cannot be sent to a worker: {describe(error)}") from error
        source = chosen.source if chosen.by_reference else None
        batch.components[chosen.identity] = Shipped(
            chosen.label, pickled, chosen.version, source, chosen.file
        )
    return chosen.identity
