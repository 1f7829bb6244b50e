"""The result of `distance`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ncdbench.runs.result import Configured, Result, Row, optional


@dataclass(eq=False)
class Matrix(Configured):
    values: np.ndarray
    """`values[a][b]` has image a first. The diagonal holds the self-distances. NaN has failed."""

    def __eq__(self, other: object) -> bool:
        alike = isinstance(other, Matrix) and self.key() == other.key()
        return alike and np.array_equal(self.values, vars(other)["values"], equal_nan=True)


@dataclass(repr=False)
class DistanceResult(Result):
    kind = "distance"
    columns = ("method", "concat", "a", "b", "distance", "self_distance")
    plots, exports = ("heatmap",), (".npy",)

    images: list[str]
    measure: str
    matrices: list[Matrix] = field(default_factory=list)

    def rows(self) -> list[Row]:
        """One row for a pair, or the whole matrix of more. `self_distance` is that of image a."""
        count = len(self.images)
        pairs = [(0, 1)] if count == 2 else list(product(range(count), repeat=2))
        return [
            {"method": matrix.method, "concat": matrix.concat, "a": self.images[a], "b": self.images[b]}
            | {"distance": values[a][b], "self_distance": values[a][a]}
            for matrix in self.matrices
            for values in [optional(matrix.values)]
            for a, b in pairs
        ]

    def array(self) -> NDArray[np.float64]:
        """As SciPy and scikit-learn want it: the mean of both orders, never negative, with a zero diagonal.

        Several configurations stack along a first axis.
        """
        count = len(self.images)
        values = np.array([matrix.values for matrix in self.matrices], float).reshape(-1, count, count)
        symmetric: NDArray[np.float64] = ((values + values.transpose(0, 2, 1)) / 2).clip(min=0)
        symmetric[:, range(count), range(count)] = 0
        return symmetric[0] if len(symmetric) == 1 else symmetric

    def export(self, extension: str) -> NDArray[np.float64]:
        return self.array()

    def contradictions(self) -> Iterator[str]:
        for matrix in self.matrices:
            if matrix.values.shape != (len(self.images),) * 2:
                yield f"the matrix of {matrix.label} does not have a row and a column for each image"
