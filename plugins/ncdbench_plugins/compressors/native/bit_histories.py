"""FPAQ0f's bit histories: one byte that sums up the bits seen in a context."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_FADE_STEPS = (1, 2, 3, 4, 5, 7, 8, 11, 14, 18, 23, 30, 39)
"""A count fades to the number of these that it has reached."""
_LARGEST_BESIDE = (41, 40, 12, 5, 4)
"""The largest count allowed, by the smaller count."""


class History(NamedTuple):
    zeros: int
    ones: int
    recent: tuple[int, ...]
    """Every bit while there are at most four; then the last bit, or none."""

    def after(self, bit: int) -> "History":
        counts = [self.zeros, self.ones]
        counts[bit] += 1
        if len(self.recent) == self.zeros + self.ones < 4:
            return History(counts[0], counts[1], (*self.recent, bit))
        counts[1 - bit] = bisect_right(_FADE_STEPS, counts[1 - bit])
        larger, smaller = max(counts), min(counts)
        while smaller > 4 or larger > _LARGEST_BESIDE[smaller]:
            if smaller < 2:
                larger -= 1
            else:
                larger, smaller = (larger * (smaller - 1) + smaller // 2) // smaller, smaller - 1
        zeros, ones = (larger, smaller) if counts[0] >= counts[1] else (smaller, larger)
        return History(zeros, ones, (bit,) if smaller and zeros + ones < 16 else ())


def histories() -> tuple[list[History], NDArray[np.uint8]]:
    """Every reachable history, the empty one first, and the number of the next by [number, bit]."""
    reached = [History(0, 0, ())]
    numbers = {reached[0]: 0}
    following = []
    for history in reached:
        successors = history.after(0), history.after(1)
        for successor in successors:
            if successor not in numbers:
                numbers[successor] = len(reached)
                reached.append(successor)
        following.append([numbers[successor] for successor in successors])
    return reached, np.array(following, np.uint8)
