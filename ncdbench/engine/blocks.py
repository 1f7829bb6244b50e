"""What tasks ask the engine for, and that as one array of jobs."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Concatenation, Method, Shape, TableCompressor, Transform
from ncdbench.components.identity import Chosen
from ncdbench.components.output_checks import prepares
from ncdbench.engine.protocol import ALONE, JOB
from ncdbench.inputs.item import Item

Places = NDArray[np.integer[Any]]
Recipe = tuple[Chosen[Concatenation] | None, Chosen[Transform] | None]

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_TABLE_CALL_SECONDS = 1e-4
"""A lone table takes a call of its own, where pairs share one."""


@dataclass
class Tally:
    """What some jobs cost, whether now or when they were cached, and why any failed."""

    jobs: int = 0
    seconds: float = 0.0
    failure: str = ""


class Block(NamedTuple):
    """For each n: `firsts[rows[n]]` joined with `seconds[columns[n]]`, or a baseline's distance between them.

    With no `rows`, the size of each second item alone. A transform moves the second item by `steps[n]`.
    """

    firsts: Sequence[Item]
    seconds: Sequence[Item]
    rows: Places | None
    columns: Places
    concat: Chosen[Concatenation] | None = None
    transform: Chosen[Transform] | None = None
    steps: NDArray[np.float64] | None = None

    @classmethod
    def alone(cls, items: Sequence[Item]) -> "Block":
        return cls((), items, None, np.arange(len(items)))


class Jobs:
    """The blocks' jobs, each in the one form of all those that are bound to have the same size."""

    def __init__(self, method: Chosen[Method], blocks: Sequence[Block]) -> None:
        self.method = method
        self.recipes: list[Recipe] = []
        self._layouts: dict[object, Chosen[Concatenation]] = {}
        self.items = list({item.digest: item for block in blocks for item in (*block[0], *block[1])}.values())
        self._places = {item.digest: place for place, item in enumerate(self.items)}
        self.table = np.zeros(sum(len(block.columns) for block in blocks), JOB)
        ends = np.cumsum([len(block.columns) for block in blocks]).tolist()
        self.spans = [slice(end - len(block.columns), end) for block, end in zip(blocks, ends, strict=True)]
        for block, span in zip(blocks, self.spans, strict=True):
            self._fill(self.table[span], block)

    def _fill(self, jobs: NDArray[np.void], block: Block) -> None:
        firsts, seconds = (
            np.array([self._places[each.digest] for each in side], np.int32) for side in block[:2]
        )
        jobs["first"] = ALONE if block.rows is None else firsts[block.rows]
        jobs["second"] = seconds[block.columns]
        layouts, which = self._equivalents(block, jobs)
        moved: Any = 0
        if block.steps is not None:
            moved = block.steps % 1 != 0
            jobs["step"] = block.steps * moved
        recipes = [[self._recipe((layout, each)) for each in (None, block.transform)] for layout in layouts]
        jobs["recipe"] = np.array(recipes)[which, 1 * moved]

    def _equivalents(self, block: Block, jobs: NDArray[np.void]) -> tuple[list[Any], Any]:
        """The layouts to compute in place of the block's, and which of them is each job's."""
        # What `prepare` does to a shape is not known here, so then no layout can stand for another.
        if (
            not block.concat
            or type(block.concat.component).equivalent is Concatenation.equivalent
            or prepares(self.method.component)
        ):
            return [block.concat], 0
        numbers: dict[Shape, int] = {}
        shape_of = np.array([numbers.setdefault(item.shape, len(numbers)) for item in self.items])
        shapes, named = list(numbers), block.concat
        met, which = np.unique(
            shape_of[jobs["first"]] * len(shapes) + shape_of[jobs["second"]], return_inverse=True
        )
        method: Any = self.method.component
        layouts = (
            named.component.equivalent(method, shapes[n // len(shapes)], shapes[n % len(shapes)]) for n in met
        )
        return [
            named if each is named.component else self._layouts.setdefault(each, Chosen(named.label, each))
            for each in layouts
        ], which

    def _recipe(self, recipe: Recipe) -> int:
        if recipe not in self.recipes:
            self.recipes.append(recipe)
        return self.recipes.index(recipe)

    @property
    def lasting(self) -> bool:
        return self.method.lasting and all(part.lasting for recipe in self.recipes for part in recipe if part)

    @cached_property
    def ids(self) -> NDArray[np.uint64]:
        """64 bits that stand for a job in any run. An item has different bits as a first and as a second."""
        of_items = np.frombuffer(
            bytes.fromhex("".join(item.digest[:32] for item in self.items) + "0" * 32), "<u8"
        )
        names = (repr([part and part.identity for part in recipe]).encode() for recipe in self.recipes)
        of_recipes = np.frombuffer(b"".join(hashlib.sha256(name).digest()[:8] for name in names), "<u8")
        ids: NDArray[np.uint64] = of_items[::2][self.table["first"]] ^ of_items[1::2][self.table["second"]]
        ids ^= of_recipes[self.table["recipe"]] ^ self.table["step"].view(np.uint64) * _ODD_MULTIPLIER
        return ids

    @cached_property
    def rough_seconds(self) -> NDArray[np.float64]:
        if isinstance(method := self.method.component, TableCompressor) and all(
            item.prepared_by for item in self.items
        ):
            return np.where(self.table["first"] == ALONE, _TABLE_CALL_SECONDS, 0) + method.pair_seconds
        seconds, sizes = self.method.component.seconds, [item.size for item in self.items]
        alone = np.array([seconds(size) for size in sizes])
        half = np.array([seconds(2 * size) / 2 for size in sizes])
        first, second = self.table["first"], self.table["second"]
        return np.asarray(np.where(first == ALONE, alone[second], half[first] + half[second]).clip(min=1e-9))
