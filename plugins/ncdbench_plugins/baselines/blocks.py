"""Baselines that compare a whole block of descriptions at once."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Baseline

Descriptions = Sequence[NDArray[Any]]
Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class BlockBaseline(Baseline):
    @abstractmethod
    def distance_matrix(self, candidates: Descriptions, queries: Descriptions) -> Matrix: ...

    def distance(self, candidate: NDArray[Any], query: NDArray[Any]) -> float:
        return self.distances(candidate, [query])[0]

    def distances(self, candidate: NDArray[Any], queries: Descriptions) -> list[float]:
        return (
            [float(value) for value in self.distance_matrix([candidate], queries)[0]] if len(queries) else []
        )

    def seconds(self, pixels: int) -> float:
        return 1e-6


def cosine_distances(candidates: Descriptions, queries: Descriptions) -> Matrix:
    """Between unit vectors, to twelve places, so that a vector is 0 from itself."""
    # A matrix product sums in an order that depends on the block's shape, which would break ties by chance.
    exact = 1 - np.vecdot(np.array(candidates)[:, None], np.array(queries))
    rounded = exact.round(12)
    # NumPy scales before it rounds, which can make a half of what was not one.
    halves = np.modf(exact * 1e12)[0] == 0.5
    rounded[halves] = [round(value, 12) for value in exact[halves].tolist()]
    return np.asarray(np.maximum(rounded, 0) + 0.0)


def hamming_distances(candidates: Descriptions, queries: Descriptions) -> Matrix:
    """Between arrays of bits. The sums are small whole numbers, so they are exact."""
    a, b = (np.array(side, np.float32).reshape(len(side), -1) * 2 - 1 for side in (candidates, queries))
    return np.asarray((a.shape[1] - a @ b.T) / 2, np.float64)
