"""Distances that compress nothing."""

from collections.abc import Sequence

import numpy as np

from ncdbench.distances.base import Described, Distance
from ncdbench.engine.blocks import Block, Places
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Numbers
from ncdbench.inputs.item import Item


class BaselineDistance(Distance):
    @property
    def names(self) -> tuple[str, str, str]:
        return self.method.label, "", ""

    def work(self, pixels: int, items: int, pairs: int) -> list[Work]:
        return [Work(self.method, pairs, 2 * pixels)]

    def describe(self, items: Sequence[Item]) -> Described:
        return Described(self.measurer.prepared(self.method, items, self.tally), np.empty((len(items), 0)))

    def matrix(self, queries: Described, candidates: Described) -> Numbers:
        return self.measurer.matrix(self.method, None, candidates.items, queries.items, self.tally).T

    def pairs(self, queries: Described, candidates: Described, indices: Places) -> Numbers:
        block = Block(candidates.items, queries.items, indices[:, 1], indices[:, 0])
        return self.measurer.measure(self.method, (block, self.tally))[0]
