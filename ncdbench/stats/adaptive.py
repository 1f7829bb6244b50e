"""Samples an image only while it keeps a verdict open. The rule is fixed, so a run always repeats.

The aim is the verdict that the paper's full sampling would give. Each sample is one of the paper's steps,
weighted by how many of them it stands for.
"""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench.stats import scoring

ROUNDS = (16, 24, 32, 48, 64, 96)
EXPECTED_SAMPLES = 28
"""For the time estimate only."""

_GOLDEN = (5**0.5 - 1) / 2
_RESAMPLINGS = 200
_AGREEMENT = 0.9
_DOUBT_PER_SAMPLE = 0.06 / 16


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


def is_settled(leads: NDArray[np.float64], separations: NDArray[np.float64]) -> bool:
    """Here and below, the first row is the estimate, and the others are its resamplings."""
    estimate, *resampled = scoring.verdicts(leads, separations)
    return resampled.count(estimate) >= _AGREEMENT * len(resampled)


def next_rounds(
    cycle: int, rounds: NDArray[np.intp], leads: NDArray[np.float64], separations: NDArray[np.float64]
) -> NDArray[np.intp]:
    """`rounds` has that of the originals, then each copy's. Those that the verdict hangs on go up by one.

    A copy does not matter once the separation or another copy has ruled out a P, and only the originals bear
    on the separation. The further a doubt has been sampled, the larger it must be to be worth more.
    """
    samples = [sample(cycle, number) for number in rounds.tolist()]
    worthwhile = _doubts(leads, separations) > [_DOUBT_PER_SAMPLE * len(each.steps) for each in samples]
    ahead = rounds + (worthwhile & [not each.last for each in samples])
    ahead[0] = ahead.max()  # A copy is compared with the originals at its own steps.
    return ahead


def _doubts(leads: NDArray[np.float64], separations: NDArray[np.float64]) -> NDArray[np.float64]:
    """For the separation, then each copy: how often putting it back to its estimate changes a verdict."""
    right = (leads > 0).T.astype(int)
    counts = right.sum(0)
    verdicts = scoring.verdicts_of_counts(counts, len(right), separations)
    put_back = np.vstack(
        [
            scoring.verdicts_of_counts(counts, len(right), separations[:1]),
            scoring.verdicts_of_counts(counts - right + right[:, :1], len(right), separations),
        ]
    )
    return np.asarray((put_back != verdicts).sum(1) / _RESAMPLINGS)
