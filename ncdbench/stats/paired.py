"""Which methods are clearly worse than another, from their answers to the same queries.

A method has answered the first so many queries, and some have got further than others.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from ncdbench.stats.intervals import Interval, by_count, by_image

Answers = NDArray[np.bool_]
Places = NDArray[np.intp]

LEVEL = 0.05

_MUTUAL_NEIGHBOURS = 0.6
"""The share of scattered points that are their nearest neighbour's nearest: 0.62 in a plane, less beyond."""


def expected_accuracy(right: Answers) -> float:
    """Laplace's rule of succession, by which a short lucky run does not lead a long good one."""
    return (int(right.sum()) + 1) / (len(right) + 2)


def _binomial(total: int, chance: float) -> NDArray[np.float64]:
    """The chance of each count. Importing SciPy's takes as long as a whole cached run."""
    counts = np.arange(total + 1)
    ways = np.append(0, np.log((total - counts[:-1]) / counts[1:]).cumsum())
    return np.asarray(np.exp(ways + counts * math.log(chance) + (total - counts) * math.log1p(-chance)))


def binomial_tail(right: int, total: int, chance: float) -> float:
    """The chance of at least this many right by guessing."""
    return float(_binomial(total, chance)[right:].sum())


def sign_flip(leads: NDArray[np.int_]) -> float:
    """The exact chance of a total this large, if each image's lead were as likely to go the other way.

    With one query an image, this is McNemar's exact test, one-sided.
    """
    chances = np.ones(1)
    for size, count in enumerate(np.bincount(np.abs(leads)).tolist()):
        if size and count:
            sums = np.zeros(size * count + 1)
            sums[::size] = _binomial(count, 0.5)
            chances = np.convolve(chances, sums)
    return float(chances[leads[leads > 0].sum() :].sum())


@lru_cache(1 << 12)
def fisher(behind: int, of_behind: int, ahead: int, of_ahead: int) -> float:
    """The exact chance that the first count is this low, if both come from one rate (Fisher's test)."""
    right, total = behind + ahead, of_behind + of_ahead
    ways = sum(math.comb(of_behind, each) * math.comb(of_ahead, right - each) for each in range(behind + 1))
    return ways / math.comb(total, right)


class Comparisons:
    """`images` has the image behind each query. With `neighbours`, the queries are each other's gallery."""

    def __init__(self, images: Places, neighbours: bool = False) -> None:
        self.images, self._neighbours = images, neighbours
        self._firsts = np.sort(np.unique(images, return_index=True)[1])
        # A race asks again after every step, when only one method has moved.
        self._known: dict[tuple[bytes, bytes], float] = {}

    def chance_behind(self, method: Answers, rival: Answers) -> float:
        """The p-value for `method` being as good as `rival`."""
        shared = min(len(method), len(rival))
        leads = np.bincount(self.images[:shared], rival[:shared].astype(int) - method[:shared]).astype(int)
        chance = sign_flip(leads) if leads.sum() > 0 else 1.0
        if len(rival) >= 2 * len(method):
            # A short run gives few pairs, but the rival's further answers count too: one for each image.
            own, other = (each[self._firsts[self._firsts < len(each)]] for each in (method, rival))
            chance = 2 * min(chance, fisher(int(own.sum()), len(own), int(other.sum()), len(other)), 0.5)
        return self.allowing_for_neighbours(chance, shared)

    def allowing_for_neighbours(self, chance: float, queries: int) -> float:
        if not (self._neighbours and 0 < chance < 0.5):
            return chance
        return math.erfc(-NormalDist().inv_cdf(chance) / math.sqrt(2 * self._variance_factor(queries))) / 2

    def interval(self, right: Answers) -> Interval:
        if self._neighbours:
            return by_count(float(right.mean()), len(right) / self._variance_factor(len(right)))
        which = np.unique(self.images[: len(right)], return_inverse=True)[1]
        return by_image(np.bincount(which, right), np.bincount(which))

    def _variance_factor(self, queries: int) -> float:
        """Two images that are each other's nearest give one answer twice, if both are among the queries."""
        return 1 + _MUTUAL_NEIGHBOURS * queries / len(self.images)

    def clearly_behind(
        self, answers: Sequence[Answers], level: float = LEVEL, spared: Iterable[tuple[int, int]] = ()
    ) -> set[int]:
        """Takes out the method that is most clearly worse than another, and again, while any is.

        The best is not known beforehand, so Bonferroni's correction is for every ordered pair that is left,
        as in a model confidence set (Hansen, Lunde and Nason 2011). `spared` has pairs of a method and a
        rival that must not take it out.
        """
        keys = [each.tobytes() for each in answers]
        by_key, pairs = dict(zip(keys, answers, strict=True)), list(product(keys, keys))
        for method, rival in set(pairs).difference(self._known):
            self._known[method, rival] = self.chance_behind(by_key[method], by_key[rival])
        chances = np.reshape([self._known[pair] for pair in pairs], (len(keys), len(keys)))
        for pair in spared:
            chances[pair] = 1.0
        left = list(range(len(answers)))
        while len(left) > 1:
            least = chances[np.ix_(left, left)].min(axis=1)
            if least.min() > level / (len(left) * (len(left) - 1)):
                break
            del left[int(least.argmin())]
        return set(range(len(answers))).difference(left)
