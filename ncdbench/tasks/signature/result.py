"""The result of `signature`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ncdbench.runs.result import Configured, Result, Row, has_shape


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
    plots, exports = ("signatures",), (".npy",)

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

    def export(self, extension: str) -> NDArray[np.float64]:
        return self.array()

    def contradictions(self) -> Iterator[str]:
        for group in self.signatures:
            if not has_shape(group.values, len(self.images), len(group.steps)):
                yield f"{group.label} does not have a value for each image and step"
