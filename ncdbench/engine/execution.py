"""Runs batches inside a worker: transform, prepare, join, compress."""

import os
import pickle
import time
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from numpy.typing import NDArray

from ncdbench import sources
from ncdbench.contract import checked_image, checked_number, checked_prepared, prepares
from ncdbench.engine.memory import RecentArrays
from ncdbench.engine.protocol import MAX_PREPARED_BYTES, Answers, Arrays, Batch, Fatal, Reply, Shipped, Task
from ncdbench.errors import NcdbenchError, describe

_DERIVED_BYTES = 48 << 20
_GROUP_PIXELS = 8 << 20
_LANES = 8
"""Coders that interleave streams are fastest on multiples of this many."""


class Executor:
    def __init__(self) -> None:
        self.pictures: Arrays = {}
        self._components: dict[str, Any] = {}
        self._derived = RecentArrays(_DERIVED_BYTES)

    def receive(self, batch: Batch) -> Fatal | None:
        """Unpack and load the batch's components, unless this worker's differ from the sender's."""
        for key, shipped in batch.components.items():
            if key not in self._components:
                try:
                    component = _unpack(shipped)
                    if key == batch.method:
                        component.load()
                except (Exception, SystemExit) as error:
                    return Fatal(f"{shipped.label}: {describe(error)}")
                if batch.method:
                    self._components[key] = component
        return None

    def run(self, batch: Batch) -> Reply:
        answers, start = Answers(), time.perf_counter()
        try:
            for group in self._groups(batch):
                self._answer(batch, group, answers)
        except TimeoutError as error:
            return Fatal(str(error) or "timed out")
        answers.elapsed = time.perf_counter() - start
        return answers

    def _groups(self, batch: Batch) -> Iterator[list[Task]]:
        """Runs of tasks that one call can take: lone images, or pairs that start alike."""
        for _, tasks in groupby(
            map(Task._make, batch.tasks), lambda task: task.second and (task.first, task.concat)
        ):
            group: list[Task] = []
            pixels = 0
            for task in tasks:
                group.append(task)
                pixels += self.pictures[task.second or task.first].size
                if pixels > _GROUP_PIXELS and (len(group) < _LANES or len(group) % _LANES == 0):
                    yield group
                    group, pixels = [], 0
            if group:
                yield group

    def _answer(self, batch: Batch, group: list[Task], answers: Answers) -> None:
        start = _cpu_seconds()
        try:
            values = self._values(batch, group)
        except TimeoutError:
            raise
        except (Exception, SystemExit) as error:
            if len(group) > 1:
                for task in group:
                    self._answer(batch, [task], answers)
                return
            values = [describe(error) or type(error).__name__]
        answers.values += values
        answers.seconds += [(_cpu_seconds() - start) / len(group)] * len(group)

    def _values(self, batch: Batch, group: list[Task]) -> list[Any]:
        method, head = self._components[batch.method or ""], group[0]
        lasts = [self._view(batch, task.second or task.first, task.transform, task.step) for task in group]
        if batch.prepare_only:
            return [array if array.nbytes <= MAX_PREPARED_BYTES else None for array in lasts]
        if head.second is None:
            values = method.bits_each(lasts)
        elif head.concat is None:
            values = method.distances(self._view(batch, head.first), lasts)
        else:
            values = self._components[head.concat].bits(method, self._view(batch, head.first), lasts)
        return [checked_number(method, value) for value, _ in zip(values, group, strict=True)]

    def _view(self, batch: Batch, key: str, transform: str | None = None, step: float = 0.0) -> NDArray[Any]:
        image, method = self.pictures[key], self._components[batch.method or ""]
        unprepared = key not in batch.prepared and prepares(method)
        if not (transform or unprepared):
            return image
        derived_key = (key, transform, step, unprepared and batch.method)
        if (derived := self._derived.get(derived_key)) is not None:
            return derived
        if transform:
            component = self._components[transform]
            image = checked_image(component.apply(image, step), component)
        if unprepared:
            image = checked_prepared(method, image)
        image.flags.writeable = False
        self._derived.put(derived_key, image)
        return image


def _unpack(shipped: Shipped) -> Any:
    if shipped.file:
        shipped.file.load()
    component = pickle.loads(shipped.pickled)
    if reason := component.unavailable():
        raise NcdbenchError(f"unavailable on the worker: {reason}")
    if (version := str(component.version())) != shipped.version:
        raise NcdbenchError(f"the worker has {version}, not {shipped.version}")
    if shipped.source and sources.module_hash(type(component).__module__) != shipped.source:
        raise NcdbenchError("the plugin's source differs on the worker, or was edited during the run")
    return component


def _cpu_seconds() -> float:
    """Counting the programs that a compressor runs."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
