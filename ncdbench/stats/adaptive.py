"""Samples a signature only until its verdict is settled. The rule is fixed, so a run always repeats.

The aim is the verdict that the paper's full sampling would give. Each sample is one of the paper's steps,
weighted by how many of them it stands for.
"""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ROUNDS = (16, 24, 32, 48, 64)
EXPECTED_SAMPLES = 48
"""For the time estimate only."""

_GOLDEN = (5**0.5 - 1) / 2
_RESAMPLINGS = 200
_AGREEMENT = 0.98


class Sample(NamedTuple):
    steps: list[float]
    weights: NDArray[np.float64]
    """The first row is the estimate. Any others are bootstrap resamplings of it."""
    last: bool


def fixed(steps: list[float]) -> Sample:
    return Sample(steps, np.ones((1, len(steps))), last=True)


@lru_cache(maxsize=64)
def sample(cycle: int, round_number: int) -> Sample:
    """Each round holds the steps of the one before."""
    size = min(ROUNDS[round_number], cycle)
    if size == cycle:
        return fixed([step / cycle for step in range(1, cycle + 1)])
    # Signatures spike at the identity, so it and its neighbours are always taken, each standing for itself.
    steps = dict.fromkeys((cycle, 1, cycle - 1))
    landmarks = len(steps)
    # The golden ratio spreads the rest evenly, without lining up with a codec's blocks or wavelet grid.
    for turn in count(1):
        if len(steps) == size:
            break
        steps[1 + int(turn * _GOLDEN % 1 * cycle)] = None
    weights = np.ones((1 + _RESAMPLINGS, size))
    weights[:, landmarks:] = (cycle - landmarks) / (size - landmarks)
    # A Bayesian bootstrap. Its variance is the share of the cycle that is still unseen, widened for the
    # early rounds, in which a bootstrap is too sure of itself.
    variance = (1 - size / cycle) * (1 + ROUNDS[0] / size)
    weights[1:, landmarks:] *= np.random.default_rng(0).gamma(
        1 / variance, variance, (_RESAMPLINGS, size - landmarks)
    )
    order = np.argsort(list(steps))
    return Sample(
        [step / cycle for step in sorted(steps)], weights[:, order], round_number == len(ROUNDS) - 1
    )


def is_settled(verdict: str, resampled: NDArray[np.str_]) -> bool:
    return bool((resampled == verdict).sum() >= _AGREEMENT * len(resampled))
