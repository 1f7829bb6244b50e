"""NCD(A,A) against image size. Noise leaves a compressor nothing to find but the repeat."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ncdbench.api import Image, Input, Shape
from ncdbench.distances.direct import BLIND_ABOVE, DirectDistance
from ncdbench.inputs.item import Item
from ncdbench.runs.result import optional
from ncdbench.tasks.normality.result import SweepPoint

SWEPT_SIDES = (32, 64, 128, 256, 512, 1024)


def noise(shape: Shape, seed: int) -> Image:
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


@lru_cache(maxsize=256)
def _square_of_noise(side: int, seed: int, input: Input) -> Item:
    shape = {"grey": (side, side), "colour": (side, side, 3), "bytes": (1, side * side)}[input]
    return replace(Item.of("noise", noise(shape, seed)), array=lambda: noise(shape, seed))


class Sweep:
    """Its sizes are the sides of squares or, with bytes as the input, numbers of bytes."""

    def __init__(self, distance: DirectDistance, items: Sequence[Item], seed: int, input: Input) -> None:
        self._distance, self._seed, self._input = distance, seed, input
        self._power = 2 if input == "bytes" else 1
        users_side = math.isqrt(max(math.prod(item.shape[:2]) for item in items))
        self._at_side: dict[int, float] = {}
        self._measure(*SWEPT_SIDES)
        while (side := max(self._at_side)) < users_side and self._at_side[side] <= BLIND_ABOVE:
            self._measure(min(2 * side, users_side))

    def _measure(self, *sides: int) -> None:
        squares = [_square_of_noise(side, self._seed, self._input) for side in sides]
        self._at_side.update(zip(sides, self._distance.self_ncd(squares), strict=True))

    def crossing(self, level: float) -> tuple[int | None, int | None]:
        """The last side at which NCD(A,A) is at most `level`, and the next one tried, within 1% of it."""
        while below := [side for side, ncd in self._at_side.items() if abs(ncd) <= level]:
            low = max(below)
            high = min(
                (side for side, ncd in self._at_side.items() if side > low and abs(ncd) > level), default=None
            )
            if high is None or high - low <= max(1, low // 100) or (low + high) // 2 in self._at_side:
                return low**self._power, high and high**self._power
            self._measure((low + high) // 2)
        return None, None

    def points(self) -> list[SweepPoint]:
        return [
            SweepPoint(side**self._power, optional(np.asarray(ncd)))
            for side, ncd in sorted(self._at_side.items())
        ]
