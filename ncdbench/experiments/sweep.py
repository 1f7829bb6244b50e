"""NCD(A,A) against image size. Noise leaves a compressor nothing to find but the repeat."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ncdbench.api import Image, Shape, ncd_from_sizes
from ncdbench.engine.jobs import Job, Picture, Request, Tally
from ncdbench.experiments.comparing import Configuration, Numbers, optional
from ncdbench.experiments.session import Session
from ncdbench.results.normality import BLIND_ABOVE, SweepPoint

SWEPT_SIDES = (32, 64, 128, 256, 512, 1024)


def noise(shape: Shape, seed: int) -> Image:
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


@lru_cache(maxsize=256)
def _square_of_noise(side: int, seed: int) -> Picture:
    return replace(Picture.of("noise", noise((side, side), seed)), pixels=lambda: noise((side, side), seed))


def self_distances(
    session: Session, configuration: Configuration, pictures: Sequence[Picture], tally: Tally
) -> Numbers:
    jobs = (
        job for picture in pictures for job in (Job(picture), Job(picture, picture, configuration.concat))
    )
    (sizes,) = session.engine.measure(configuration.method, Request(jobs, 2 * len(pictures), tally))
    return np.asarray(ncd_from_sizes(sizes[1::2], sizes[::2], sizes[::2]))


class Sweep:
    def __init__(self, session: Session, configuration: Configuration, users_side: int, tally: Tally) -> None:
        self._session, self._configuration, self._tally = session, configuration, tally
        self._at_side: dict[int, float] = {}
        self._measure(*SWEPT_SIDES)
        while (side := max(self._at_side)) < users_side and self._at_side[side] <= BLIND_ABOVE:
            self._measure(min(2 * side, users_side))

    def _measure(self, *sides: int) -> None:
        squares = [_square_of_noise(side, self._session.seed) for side in sides]
        self._at_side.update(
            zip(sides, self_distances(self._session, self._configuration, squares, self._tally), strict=True)
        )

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
