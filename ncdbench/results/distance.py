"""The results of `distance` and `signature`."""

from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ncdbench.results.base import Configured, Result, Row


@dataclass
class Matrix(Configured):
    values: list[list[float | None]]
    """`values[a][b]` has image a first. The diagonal holds the self-distances."""


@dataclass(repr=False)
class DistanceResult(Result):
    kind = "distance"
    columns = ("method", "concat", "a", "b", "distance", "self_distance")

    images: list[str]
    measure: str
    matrices: list[Matrix] = field(default_factory=list)

    def rows(self) -> list[Row]:
        """One row for a pair, or the whole matrix of more. `self_distance` is that of image a."""
        count = len(self.images)
        pairs = [(0, 1)] if count == 2 else list(product(range(count), repeat=2))
        return [
            {"method": matrix.method, "concat": matrix.concat, "a": self.images[a], "b": self.images[b]}
            | {"distance": matrix.values[a][b], "self_distance": matrix.values[a][a]}
            for matrix in self.matrices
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


@dataclass
class Signatures(Configured):
    steps: list[float]
    """Fractions of the transform's cycle."""
    values: list[list[float | None]]
    """A vector for each image."""


@dataclass(repr=False)
class SignatureResult(Result):
    kind = "signature"
    columns = ("method", "concat", "transform", "image", "step", "ncd")

    images: list[str]
    """Each image, followed by its attacked copies if there are `attacks`."""
    attacks: list[str]
    signatures: list[Signatures] = field(default_factory=list)

    def rows(self) -> list[Row]:
        return [
            group.key() | {"image": image, "step": step, "ncd": ncd}
            for group in self.signatures
            for image, vector in zip(self.images, group.values, strict=True)
            for step, ncd in zip(group.steps, vector, strict=True)
        ]

    def array(self) -> NDArray[np.float64]:
        """A row of features for each image, with the configurations side by side."""
        blocks = [np.array(group.values, float) for group in self.signatures]
        return np.hstack([np.empty((len(self.images), 0)), *blocks])
