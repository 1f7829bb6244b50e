"""95% intervals for a share of right answers. Answers that rest on one image go together."""

import numpy as np
from numpy.typing import ArrayLike

Interval = tuple[float, float]

_TAIL = 0.025


def by_image(correct: ArrayLike, total: ArrayLike = 1) -> Interval:
    """From each image's count of right answers, where every answer rests on one image."""
    correct, total = np.broadcast_arrays(correct, total)
    return by_jackknife(int(correct.sum()), int(total.sum()), correct, total)


def by_jackknife(correct: int, total: int, correct_lost: ArrayLike, total_lost: ArrayLike) -> Interval:
    """From what the two counts would lose if each image in turn were left out, in every part that it plays.

    The jackknife alone claims certainty when the images agree, as at 100%. So each end also allows for one
    more image, as weighty as any here, that goes wholly the other way. If each image is all right or all
    wrong, this is Clopper and Pearson's interval over the images.
    """
    correct_lost, total_lost = np.broadcast_arrays(correct_lost, total_lost)
    share, units = correct / total, total / total_lost.max()
    rest = total_lost < total
    without = (correct - correct_lost[rest]) / (total - total_lost[rest])
    # The jackknife's variance, times (n - 1) / (n + 1): that of a mean under flat Dirichlet weights.
    images = len(total_lost)
    variance = without.var() * (images - 1) ** 2 / (images + 1) if rest.any() else 0.0
    variance = min(variance, share * (1 - share) / 2)
    return _lower_end(share, variance, units), 1 - _lower_end(1 - share, variance, units)


def by_count(share: float, answers: float) -> Interval:
    """Clopper and Pearson's, for answers that are worth this many independent ones."""
    variance = share * (1 - share) / (answers + 1)
    return _lower_end(share, variance, answers), 1 - _lower_end(1 - share, variance, answers)


def _lower_end(share: float, variance: float, units: float) -> float:
    """Gives a Beta(1, units) part of the weight to a wrong image, and fits a beta to the two moments."""
    if share == 0:
        return 0.0
    mean = share * units / (units + 1)
    spread = (share**2 + variance) * units / (units + 2) - mean**2
    size = mean * (1 - mean) / spread - 1
    return _beta_quantile(mean * size, (1 - mean) * size, _TAIL)


def _beta_quantile(a: float, b: float, tail: float) -> float:
    """By summing the density over the log-odds. Importing SciPy's takes as long as a whole cached run."""
    edges = np.log(a / b) + np.linspace(-12, 12, 4001) * np.sqrt(1 / a + 1 / b + 1 / a**2 + 1 / b**2)
    middles = (edges[1:] + edges[:-1]) / 2
    log_density = a * middles - (a + b) * np.logaddexp(0, middles)
    mass = np.exp(log_density - log_density.max()).cumsum()
    return float(np.exp(-np.logaddexp(0, -np.interp(tail * mass[-1], mass, edges[1:]))))
