"""Runs batches inside a worker: transform, prepare, join, compress."""

import os
import pickle
import time
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Baseline, CopyFinder, TableCompressor, Verdict
from ncdbench.components.output_checks import (
    checked_features,
    checked_image,
    checked_numbers,
    checked_prepared,
    prepares,
)
from ncdbench.engine.protocol import (
    ALONE,
    MAX_PREPARED_BYTES,
    MAX_TABLE_BYTES,
    Answers,
    Arrays,
    Batch,
    Fatal,
    Reply,
    Shipped,
)
from ncdbench.errors import NcdbenchError, describe
from ncdbench.foundation.recent import Recent
from ncdbench.foundation.source_hash import module_hash

_DERIVED_BYTES = 48 << 20
_GROUP_PIXELS = 8 << 20
_LANES = 8
"""Coders that interleave streams are fastest on multiples of this many."""


class Executor:
    def __init__(self) -> None:
        self.arrays: Arrays = {}
        self._components: dict[str, Any] = {}
        self._derived: Recent[object, NDArray[Any]] = Recent(_DERIVED_BYTES)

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
        count, start = len(batch.jobs), time.perf_counter()
        blank = np.empty(count, object) if batch.prepare_only else np.full(count, np.nan)
        answers = Answers(blank, np.zeros(count, np.float32))
        try:
            if count:
                self._answer(batch, slice(0, count), answers)
        except TimeoutError as error:
            return Fatal(str(error) or "timed out")
        answers.elapsed = time.perf_counter() - start
        return answers

    def _answer(self, batch: Batch, span: slice, answers: Answers) -> None:
        """In one call if that can be. Jobs that fail together are tried apart, to find those at fault."""
        jobs, start = batch.jobs[span], _cpu_seconds()
        cuts = self._cuts(batch, jobs)
        if not len(cuts):
            try:
                answers.values[span] = self._values(batch, jobs)
                answers.seconds[span] = (_cpu_seconds() - start) / len(jobs)
                return
            except TimeoutError:
                raise
            except (Exception, SystemExit) as error:
                if len(jobs) == 1:
                    answers.failures[span.start] = describe(error) or type(error).__name__
                    return
                cuts = list(range(1, len(jobs)))
        for begin, end in pairwise([0, *cuts, len(jobs)]):
            self._answer(batch, slice(span.start + begin, span.start + end), answers)

    def _cuts(self, batch: Batch, jobs: NDArray[np.void]) -> list[int]:
        """Where to part jobs that one call cannot take. It takes lone items, a row of pairs, or a block."""
        if len(jobs) == 1 or self._is_block(batch, jobs):
            return []
        first, recipe = jobs["first"], jobs["recipe"]
        rows = (first[1:] != first[:-1]) | ((recipe[1:] != recipe[:-1]) & (first[1:] != ALONE))
        if rows.any():
            return list(np.flatnonzero(rows) + 1)
        largest = max(self.arrays[batch.keys[place]].size for place in np.unique(jobs["second"]).tolist())
        length = 1 + _GROUP_PIXELS // max(1, largest)
        length += -length % _LANES if length > _LANES else 0
        return list(range(length, len(jobs), length))

    def _is_block(self, batch: Batch, jobs: NDArray[np.void]) -> bool:
        """Whether the method takes whole blocks, and these jobs fill one."""
        if not self._takes_blocks(batch, jobs):
            return False
        return len(_distinct(jobs["first"])[0]) * len(_distinct(jobs["second"])[0]) == len(jobs)

    def _takes_blocks(self, batch: Batch, jobs: NDArray[np.void]) -> bool:
        method = self._components[batch.method or ""]
        if isinstance(method, TableCompressor):
            concat, transform = batch.recipes[recipe := jobs["recipe"][0]]
            apart = concat and not transform and self._components[concat].keeps_apart
            return bool(apart and (jobs["recipe"] == recipe).all())
        return isinstance(method, Baseline) and not batch.prepare_only

    def _values(self, batch: Batch, jobs: NDArray[np.void]) -> Any:
        method = self._components[batch.method or ""]
        tables = isinstance(method, TableCompressor)
        features = self._table if tables else self._view
        if batch.prepare_only and jobs["first"][0] != ALONE:
            pairs = ([self.arrays[batch.keys[place]] for place in job[:2]] for job in jobs.tolist())
            return np.fromiter((_verdict(method, pair) for pair in pairs), object)
        if batch.prepare_only:
            made = (features(batch, place) for place in jobs["second"].tolist())
            limit = MAX_TABLE_BYTES if tables else MAX_PREPARED_BYTES
            return np.fromiter((each if each.nbytes <= limit else None for each in made), object)
        if self._takes_blocks(batch, jobs):
            (firsts, rows), (seconds, columns) = _distinct(jobs["first"]), _distinct(jobs["second"])
            sides = ([features(batch, each) for each in side] for side in (firsts, seconds))
            block = method.joint_bits(*sides) if tables else method.distance_matrix(*sides)
            return checked_numbers(method, block, (len(firsts), len(seconds)))[rows, columns]
        if tables and jobs["first"][0] == ALONE and not jobs["step"].any():
            sizes = [method.table_bits(features(batch, place)) for place in jobs["second"].tolist()]
            return checked_numbers(method, sizes, jobs.shape)
        lasts = [self._view(batch, each, batch.recipes[how][1], step) for _, each, how, step in jobs.tolist()]
        first, _, recipe, _ = jobs[0].item()
        if first == ALONE:
            return checked_numbers(method, method.bits_each(lasts), jobs.shape)
        concat = self._components[batch.recipes[recipe][0] or ""]
        return checked_numbers(method, concat.bits(method, self._view(batch, first), lasts), jobs.shape)

    def _table(self, batch: Batch, place: int) -> NDArray[Any]:
        image, method = self.arrays[batch.keys[place]], self._components[batch.method or ""]
        if place in batch.prepared:
            return image
        if (table := self._derived.get(key := (batch.keys[place], batch.method))) is None:
            table = checked_features(method, method.table(checked_prepared(method, image)))
            table.flags.writeable = False
            self._derived.put(key, table, table.nbytes)
        return table

    def _view(
        self, batch: Batch, place: int, transform: str | None = None, step: float = 0.0
    ) -> NDArray[Any]:
        image, method = self.arrays[batch.keys[place]], self._components[batch.method or ""]
        unprepared = place not in batch.prepared and prepares(method)
        if not (transform or unprepared):
            return image
        derived_key = (batch.keys[place], transform, step, unprepared and batch.method)
        if (derived := self._derived.get(derived_key)) is not None:
            return derived
        if transform:
            component = self._components[transform]
            image = checked_image(component.apply(image, step), component)
        if unprepared:
            image = checked_prepared(method, image)
        image.flags.writeable = False
        self._derived.put(derived_key, image, image.nbytes)
        return image


@cache
def core_hash() -> str:
    """Of all the core's code that stands between an item and its size: this module, and what it imports."""
    return module_hash(__name__)


def _verdict(finder: CopyFinder, pair: list[NDArray[Any]]) -> Verdict:
    verdict = finder.judge([each["image"] for each in pair], [each["features"] for each in pair])
    if not isinstance(verdict, Verdict):
        raise NcdbenchError(f"{finder.name} returned {type(verdict).__name__}, not a Verdict")
    return verdict


def _distinct(places: NDArray[np.int32]) -> tuple[list[int], NDArray[np.intp]]:
    """As `np.unique` with its inverse, but with no sorting."""
    present = np.bincount(places) > 0
    return np.flatnonzero(present).tolist(), (present.cumsum() - 1)[places]


def _unpack(shipped: Shipped) -> Any:
    if shipped.file:
        shipped.file.load()
    component = pickle.loads(shipped.pickled)
    if reason := component.unavailable():
        raise NcdbenchError(f"unavailable on the worker: {reason}")
    if (version := str(component.version())) != shipped.version:
        raise NcdbenchError(f"the worker has {version}, not {shipped.version}")
    if shipped.source and module_hash(type(component).__module__) != shipped.source:
        raise NcdbenchError("the plugin's source differs on the worker, or was edited during the run")
    return component


def _cpu_seconds() -> float:
    """Counting the programs that a compressor runs."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
