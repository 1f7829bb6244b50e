"""The result of `distance`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ncdbench.errors import NcdbenchError, require
from ncdbench.reports.text import short_names
from ncdbench.runs.result import Configured, Result, Row, optional
from ncdbench.tasks.distance.tree import newick


@dataclass(eq=False)
class Matrix(Configured):
    values: np.ndarray
    """`values[a][b]` has item a first. NaN has failed."""
    measure: str = ""
    """Empty for a baseline, and in results of 0.1.0."""
    self_distances: list[float | None] = field(default_factory=list)
    """Of each row's item, if the columns are other items. Otherwise the diagonal holds them."""

    def to_itself(self) -> list[float | None]:
        return self.self_distances or list(optional(self.values.diagonal()))

    def symmetric(self) -> NDArray[np.float64]:
        mean: NDArray[np.float64] = ((self.values + self.values.T) / 2).clip(min=0)
        np.fill_diagonal(mean, 0)
        return mean

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Matrix) or vars(self) | {"values": 0} != vars(other) | {"values": 0}:
            return False
        return np.array_equal(self.values, other.values, equal_nan=True)


@dataclass(repr=False)
class DistanceResult(Result):
    kind = "distance"
    columns = ("method", "concat", "a", "b", "distance", "self_distance")
    plots, exports = ("heatmap",), (".npy", ".nwk")

    images: list[str]
    measure: str
    matrices: list[Matrix] = field(default_factory=list)
    against: list[str] = field(default_factory=list)
    """The items of the columns, if they are not `images`."""

    @property
    def format_version(self) -> int:
        return 2 if self.against else 1

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.images), len(self.against or self.images)

    def rows(self) -> list[Row]:
        """One row for a pair, or the whole matrix of more. `self_distance` is that of item a."""
        others = self.against or self.images
        pairs = [(0, 1)] if len(self.images) == 2 and not self.against else list(np.ndindex(self.shape))
        return [
            {"method": matrix.method, "concat": matrix.concat, "a": self.images[a], "b": others[b]}
            | {"distance": values[a][b], "self_distance": own[a]}
            for matrix in self.matrices
            for values, own in [(optional(matrix.values), matrix.to_itself())]
            for a, b in pairs
        ]

    def array(self) -> NDArray[np.float64]:
        """As SciPy and scikit-learn want it, never negative. Several configurations stack along a first axis.

        With no `against`, it is the mean of both orders, with a zero diagonal.
        """
        arrays = [each.values.clip(min=0) if self.against else each.symmetric() for each in self.matrices]
        return arrays[0] if len(arrays) == 1 else np.reshape(arrays, (-1, *self.shape))

    def newick(self) -> str:
        """The average-linkage tree of each configuration, one a line."""
        self.require_format(".nwk")
        if failed := [each.label for each in self.matrices if np.isnan(each.values).any()]:
            raise NcdbenchError(f"there is no tree, because some distances of {failed[0]} failed")
        names = short_names(self.images)
        return "".join(
            newick(each.symmetric(), [names[name] for name in self.images]) for each in self.matrices
        )

    def require_format(self, extension: str) -> None:
        require(extension != ".nwk" or not self.against, "a tree needs every pair: leave out --against")

    def export(self, extension: str) -> NDArray[np.float64] | str:
        return self.newick() if extension == ".nwk" else self.array()

    def contradictions(self) -> Iterator[str]:
        for matrix in self.matrices:
            if matrix.values.shape != self.shape or len(matrix.to_itself()) != len(self.images):
                yield f"the matrix of {matrix.label} does not have a row and a column for each image"
