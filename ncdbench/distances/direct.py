"""Distances from the sizes of two items, apart and joined."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ncdbench.api import Concatenation, Measure, TableCompressor, ncd_from_sizes
from ncdbench.components.identity import Chosen
from ncdbench.distances.base import Described, Distance
from ncdbench.engine.blocks import Block, Places
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Numbers
from ncdbench.errors import describe
from ncdbench.inputs.item import Item

DIRECT = "direct"
"""The `transform` of a plain distance."""

NORMAL_BELOW = 0.1
BLIND_ABOVE = 0.9


def blindness(label: str, self_ncd: float) -> str | None:
    """The warning that a distance needs, given NCD(A,A)."""
    if self_ncd > BLIND_ABOVE:
        return (
            f"{label} cannot recognise a copy: it puts an image {self_ncd:.3f} from itself. "
            "`ncdbench normality` shows which can, and `retrieval` whether this one finds a class."
        )
    if self_ncd > NORMAL_BELOW:
        return f"{label} recognises a copy only in part: it puts an image {self_ncd:.3f} from itself."
    return None


@dataclass
class DirectDistance(Distance):
    concat: Chosen[Concatenation]
    measure: Chosen[Measure] | None = None
    """Without one, plain NCD."""
    query_first: bool = False

    @property
    def names(self) -> tuple[str, str, str]:
        return self.method.label, self.concat.label, DIRECT

    @property
    def prepares_items(self) -> bool:
        return self.concat.component.keeps_apart or not isinstance(self.method.component, TableCompressor)

    def _needs(self, *sizes: str) -> bool:
        return any(size in sizes for size in (self.measure.component.sizes if self.measure else ["ab"]))

    def work(self, pixels: int, items: int, pairs: int) -> list[Work]:
        joints = pairs * (self._needs("ab") + self._needs("ba")) + items * self._needs("aa", "bb")
        if isinstance(method := self.method.component, TableCompressor) and self.prepares_items:
            return [Work(self.method, items, pixels), Work(self.method, joints, 0, method.pair_seconds)]
        return [Work(self.method, items, pixels), Work(self.method, joints, 2 * pixels)]

    def describe(self, items: Sequence[Item]) -> Described:
        """An item's features are its size and, if the measure reads it, its size joined with itself."""
        if self.prepares_items:
            items = self.measurer.prepared(self.method, items, self.tally)
        each = np.arange(len(items))
        doubled = [Block(items, items, each, each, self.concat)] * self._needs("aa", "bb")
        return Described(
            items, np.transpose([self._sizes(block) for block in (Block.alone(items), *doubled)])
        )

    def matrix(self, queries: Described, candidates: Described) -> Numbers:
        a, b = (queries, candidates) if self.query_first else (candidates, queries)

        def joined(first: Described, second: Described) -> Numbers:
            return self.measurer.matrix(self.method, self.concat, first.items, second.items, self.tally)

        sizes = {"ab": joined(a, b)} if self._needs("ab") else {}
        if self._needs("ba"):
            sizes["ba"] = (sizes["ab"] if a is b and sizes else joined(b, a)).T
        values = self._formula(a.features[:, None], b.features[None], sizes)
        return values if self.query_first else values.T

    def pairs(self, queries: Described, candidates: Described, indices: Places) -> Numbers:
        sides = (queries, indices[:, 0]), (candidates, indices[:, 1])
        (a, rows), (b, columns) = sides if self.query_first else sides[::-1]
        blocks = {
            "ab": Block(a.items, b.items, rows, columns, self.concat),
            "ba": Block(b.items, a.items, columns, rows, self.concat),
        }
        sizes = {name: self._sizes(block) for name, block in blocks.items() if self._needs(name)}
        return self._formula(a.features[rows], b.features[columns], sizes)

    def _formula(self, a: Numbers, b: Numbers, joint: dict[str, Numbers]) -> Numbers:
        sizes = joint | {"a": a[..., 0], "b": b[..., 0]}
        if not self.measure:
            return np.asarray(ncd_from_sizes(sizes["ab"], sizes["a"], sizes["b"]))
        if self._needs("aa", "bb"):
            sizes |= {"aa": a[..., 1], "bb": b[..., 1]}
        values = np.full(np.broadcast_shapes(sizes["a"].shape, sizes["b"].shape), np.nan)
        try:
            with np.errstate(divide="raise", invalid="raise"):
                values[...] = self.measure.component.distance(sizes.__getitem__)
        except Exception as error:
            self.tally.failure = self.tally.failure or f"measure {self.measure.label}: {describe(error)}"
        return values

    def _sizes(self, block: Block) -> Numbers:
        return self.measurer.measure(self.method, (block, self.tally))[0]

    def self_ncd(self, items: Sequence[Item]) -> Numbers:
        """NCD(A,A) of each, whatever the measure."""
        each = np.arange(len(items))
        blocks = Block.alone(items), Block(items, items, each, each, self.concat)
        alone, joint = self.measurer.measure(self.method, *((block, self.tally) for block in blocks))
        return np.asarray(ncd_from_sizes(joint, alone, alone))

    def blindness(self, items: Sequence[Item]) -> str | None:
        worst = np.max(self.self_ncd(items), initial=0, where=[not item.flat for item in items])
        return blindness("{} ({})".format(*self.names), worst)

    def minds_shape(self, items: Sequence[Item]) -> bool:
        return bool(self.method.component.minds_shape() or self.padding(items))

    def padding(self, items: Sequence[Item]) -> str | None:
        first, *others = sorted({item.shape for item in items})
        pads = any(self.concat.component.pads(self.method.component, first, other) for other in others)
        return self.concat.label if pads else None
