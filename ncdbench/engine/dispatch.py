"""Streams one method's uncached jobs to the workers in batches, and deals with what goes wrong."""

import queue
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ncdbench.components.identity import Chosen
from ncdbench.engine.backends import Backend
from ncdbench.engine.blocks import Jobs, Places
from ncdbench.engine.forecast import Forecast
from ncdbench.engine.protocol import Answers, Batch, Crash, Fatal, Reply, Shipped
from ncdbench.errors import SpecError, describe

# Long enough to hide the cost of sending a batch; short enough that stopping loses little.
_SHORTEST_BATCH, _LONGEST_BATCH = 0.02, 0.5
_MAX_BATCH_BYTES = 48 << 20
_CRASHES_TOLERATED = 3
_RETRIED_PARTS = 256
_WARMED = 8


@dataclass
class Faults:
    """A method's record over the whole run."""

    crashes: int = 0
    fatal: str = ""
    """Once set, the rest of its jobs fail without being tried."""


@dataclass
class Dispatcher:
    jobs: Jobs
    prepare_only: bool
    backend: Backend
    forecast: Forecast
    faults: Faults
    timeout: float | None
    deliver: Callable[[Places, Answers | str], None]
    """Takes some jobs' places, and their answers or why they all failed."""
    tick: Callable[[], None]

    def __post_init__(self) -> None:
        self._replies: queue.SimpleQueue[tuple[Places, Reply]] = queue.SimpleQueue()
        self._in_flight = 0
        self._lone_crashes: Counter[int] = Counter()
        self._retries: deque[Places] = deque()

    def run(self, places: Places) -> None:
        if not len(places):
            return
        self._bytes = np.array([item.array_bytes for item in self.jobs.items])
        behind, start = np.append(0, self.jobs.rough_seconds[places].cumsum()), 0
        while start < len(places):
            reach = behind[start] + self._rough_budget(behind[-1] - behind[start])
            fitting = max(1, int(np.searchsorted(behind, reach, "right")) - 1 - start)
            self._send(batch := places[start:] if self.faults.fatal else self._batch(places[start:], fitting))
            start += len(batch)
            self._wait(until_in_flight=2 * self.backend.slots - 1)
        self._wait(until_in_flight=0)

    def _batch(self, places: Places, length: int) -> Places:
        """At most `length` jobs: no more than a worker can hold, and whole rows if there are any."""
        while length > 1 and self._bytes[self._items_of(places[:length])].sum() > _MAX_BATCH_BYTES:
            length //= 2
        row_ends = np.flatnonzero(np.diff(self.jobs.table["first"][places[: length + 1]]))
        return places[: row_ends[-1] + 1 if len(row_ends) and length < len(places) else length]

    def _rough_budget(self, rough_left: float) -> float:
        """Jobs go alone until one is timed. Batches shrink near the end, so workers finish together."""
        if not (correction := self.forecast.correction(self.jobs.method)):
            return 0.0
        share = rough_left * correction / (2 * self.backend.slots)
        return min(_LONGEST_BATCH, self._time_limit(0) / 10, max(_SHORTEST_BATCH, share)) / correction

    def _time_limit(self, pixels: int) -> float:
        return self.timeout or self.jobs.method.component.time_limit(pixels)

    def _items_of(self, places: Places) -> Places:
        used = np.zeros(len(self.jobs.items) + 1, bool)  # The last stands for a first item that is not there.
        used[self.jobs.table["first"][places]] = used[self.jobs.table["second"][places]] = True
        return np.flatnonzero(used[:-1])

    def _send(self, places: Places) -> None:
        if self.faults.fatal:
            return self.deliver(places, self.faults.fatal)
        method, recipes = self.jobs.method, self.jobs.recipes
        items = {place: self.jobs.items[place] for place in self._items_of(places).tolist()}
        keys = {place: item.digest + item.prepared_by for place, item in items.items()}
        batch = Batch(
            method.identity,
            self._time_limit(2 * max(item.size for item in items.values())),
            {each.identity: _shipped(each) for recipe in ((method,), *recipes) for each in recipe if each},
            self.prepare_only,
            self.jobs.table[places],
            keys,
            {place for place, item in items.items() if item.prepared_by},
            [[part.identity if part else None for part in recipe] for recipe in recipes],
        )
        arrays = {keys[place]: item.array() for place, item in items.items()}
        self._in_flight += 1
        return self.backend.submit(batch, arrays, lambda reply: self._replies.put((places, reply)))

    def _wait(self, until_in_flight: int) -> None:
        while self._in_flight > until_in_flight or self._retries:
            if self._retries and self._in_flight < self.backend.slots:
                self._send(self._retries.popleft())
                continue
            try:
                places, reply = self._replies.get(timeout=0.1)
            except queue.Empty:
                self.backend.watch()
            else:
                self._in_flight -= 1
                self._settle(places, reply)
            self.tick()

    def _settle(self, places: Places, reply: Reply) -> None:
        if isinstance(reply, Answers):
            self.forecast.advance(self.jobs.method, self.jobs.rough_seconds[places].sum(), reply.elapsed)
            return self.deliver(places, reply)
        if isinstance(reply, Fatal):
            self.faults.fatal = self.faults.fatal or reply.reason
        elif not self.faults.fatal and not self._is_to_blame(places, reply):
            return self._retries.extendleft(np.array_split(places, min(len(places), _RETRIED_PARTS)))
        return self.deliver(places, reply.reason)

    def _is_to_blame(self, places: Places, crash: Crash) -> bool:
        """A worker can be killed from outside, so a job fails only if it crashes twice on its own."""
        if len(places) > 1:
            return False
        if crash.hung:  # Waiting out the limit for each of its other jobs could take days.
            self.faults.fatal = crash.reason
            return True
        self._lone_crashes[places[0]] += 1
        if self._lone_crashes[places[0]] < 2:
            return False
        self.faults.crashes += 1
        if self.faults.crashes >= _CRASHES_TOLERATED:
            self.faults.fatal = crash.reason
        return True


def warm_up(backend: Backend, method: Chosen[Any]) -> None:
    """Has some workers start and load a method, and does not wait. Any fault recurs in the first real job."""
    batch = Batch(method.identity, method.component.time_limit(0), {method.identity: _shipped(method)})
    for _ in range(min(backend.slots, _WARMED)):
        backend.submit(batch, {}, lambda reply: None)


def _shipped(chosen: Chosen[Any]) -> Shipped:
    try:
        pickled = chosen.pickled
    except Exception as error:
        raise SpecError(f"{chosen.label} cannot be sent to a worker: {describe(error)}") from error
    return Shipped(
        chosen.label, pickled, chosen.version, chosen.source if chosen.by_reference else None, chosen.file
    )
