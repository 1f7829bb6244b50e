"""NCD(A,A) against image size. Noise leaves a compressor nothing to find but the repeat."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ncdbench.api import Image, Shape
from ncdbench.distances.direct import BLIND_ABOVE, DirectDistance
from ncdbench.inputs.item import Item
from ncdbench.runs.result import optional
from ncdbench.tasks.normality.result import SweepPoint

SWEPT_SIDES = (32, 64, 128, 256, 512, 1024)


def noise(shape: Shape, seed: int) -> Image:
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


@lru_cache(maxsize=256)
def _square_of_noise(side: int, seed: int) -> Item:
    return replace(Item.of("noise", noise((side, side), seed)), array=lambda: noise((side, side), seed))


class Sweep:
    def __init__(self, distance: DirectDistance, users_side: int, seed: int) -> None:
        self._distance, self._seed = distance, seed
        self._at_side: dict[int, float] = {}
        self._measure(*SWEPT_SIDES)
        while (side := max(self._at_side)) < users_side and self._at_side[side] <= BLIND_ABOVE:
            self._measure(min(2 * side, users_side))

    def _measure(self, *sides: int) -> None:
        squares = [_square_of_noise(side, self._seed) for side in sides]
        self._at_side.update(zip(sides, self._distance.self_ncd(squares), strict=True))

    def crossing(self, level: float) -> tuple[int | None, int | None]:
        """The last side at which NCD(A,A) is at most `level`, and the next one tried, within 1% of it."""
        while below := [side for side, ncd in self._at_side.items() if abs(ncd) <= level]:
            low = max(below)
            high = min(
                (side for side, ncd in self._at_side.items() if side > low and abs(ncd) > level), default=None
            )
            if high is None or high - low <= max(1, low // 100) or (low + high) // 2 in self._at_side:
                return low, high
            self._measure((low + high) // 2)
        return None, None

    def points(self) -> list[SweepPoint]:
        return [SweepPoint(side, optional(np.asarray(ncd))) for side, ncd in sorted(self._at_side.items())]
