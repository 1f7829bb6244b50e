"""Distances from the sizes of two items, apart and joined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from ncdbench.api import Concatenation, ncd_from_sizes
from ncdbench.components.identity import Chosen
from ncdbench.distances.base import Described, Distance
from ncdbench.distances.formulas import Measure, from_sizes
from ncdbench.engine.blocks import Block, Places
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Numbers
from ncdbench.errors import require
from ncdbench.inputs.item import Item

DIRECT = "direct"
"""The `transform` of a plain distance."""

NORMAL_BELOW = 0.1
BLIND_ABOVE = 0.9


def blindness(label: str, self_ncd: float) -> str | None:
    """The warning that a distance needs, given NCD(A,A)."""
    if self_ncd > BLIND_ABOVE:
        return (
            f"{label} cannot see across the pair: it puts an image {self_ncd:.3f} from itself, so its "
            "distances are not meaningful. `ncdbench normality` shows which compressors can."
        )
    if self_ncd > NORMAL_BELOW:
        return f"{label} sees only partly across the pair: it puts an image {self_ncd:.3f} from itself."
    return None


@dataclass
class DirectDistance(Distance):
    concat: Chosen[Concatenation]
    measure: Measure = "ncd"
    query_first: bool = False

    def __post_init__(self) -> None:
        measures = get_args(Measure)
        require(
            self.measure in measures, f"measure must be one of {', '.join(measures)}, not {self.measure!r}"
        )

    @property
    def names(self) -> tuple[str, str, str]:
        return self.method.label, self.concat.label, DIRECT

    def work(self, pixels: int, items: int, pairs: int) -> list[Work]:
        orders = 2 if self.measure == "conditional" else 1
        return [Work(self.method, items, pixels), Work(self.method, pairs * orders, 2 * pixels)]

    def describe(self, items: Sequence[Item]) -> Described:
        ready = self.measurer.prepared(self.method, items, self.tally)
        return Described(ready, self._sizes(Block.alone(ready)))

    def matrix(self, queries: Described, candidates: Described) -> Numbers:
        a, b = (queries, candidates) if self.query_first else (candidates, queries)
        values = self._formula(
            a.features[:, None],
            b.features,
            lambda: self.measurer.matrix(self.method, self.concat, a.items, b.items, self.tally),
            lambda: self.measurer.matrix(self.method, self.concat, b.items, a.items, self.tally).T,
        )
        return values if self.query_first else values.T

    def pairs(self, queries: Described, candidates: Described, indices: Places) -> Numbers:
        sides = (queries, indices[:, 0]), (candidates, indices[:, 1])
        (a, rows), (b, columns) = sides if self.query_first else sides[::-1]
        return self._formula(
            a.features[rows],
            b.features[columns],
            lambda: self._sizes(Block(a.items, b.items, rows, columns, self.concat)),
            lambda: self._sizes(Block(b.items, a.items, columns, rows, self.concat)),
        )

    def _formula(
        self, a: Numbers, b: Numbers, ab: Callable[[], Numbers], ba: Callable[[], Numbers]
    ) -> Numbers:
        return from_sizes(self.measure, joint := ab(), ba() if self.measure == "conditional" else joint, a, b)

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

    def padding(self, items: Sequence[Item]) -> str | None:
        first, *others = sorted({item.shape for item in items})
        pads = any(self.concat.component.pads(self.method.component, first, other) for other in others)
        return self.concat.label if pads else None
