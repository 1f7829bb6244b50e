"""Distances between the pixels themselves."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Baseline, Image, require
from ncdbench_plugins.baselines.blocks import BlockBaseline, Descriptions, Matrix, cosine_distances
from ncdbench_plugins.resampling import resize


@dataclass(frozen=True)
class _PixelNorm(Baseline):
    libraries = ("pillow",)

    @abstractmethod
    def _norm(self, differences: Image) -> float: ...

    def distance(self, candidate: Image, query: Image) -> float:
        return self.distances(candidate, [query])[0]

    def distances(self, candidate: Image, queries: Sequence[Image]) -> list[float]:
        fitted = {shape: resize(candidate, *shape) for shape in {query.shape for query in queries}}
        pairs = ((fitted[query.shape], query) for query in queries)
        return [self._norm(np.maximum(a, b) - np.minimum(a, b)) for a, b in pairs]


@dataclass(frozen=True)
class L1(_PixelNorm):
    """Mean absolute difference of the pixels, at the query's size."""

    name = "l1"

    def _norm(self, differences: Image) -> float:
        return float(differences.sum(dtype=np.uint64) / differences.size)


@dataclass(frozen=True)
class L2(_PixelNorm):
    """Root mean square difference of the pixels, at the query's size."""

    name = "l2"

    def _norm(self, differences: Image) -> float:
        return float(np.sqrt(np.square(differences, dtype=np.uint16).sum(dtype=np.uint64) / differences.size))


@dataclass(frozen=True)
class Thumbnail(BlockBaseline):
    """One minus the correlation of two small thumbnails."""

    name = "thumbnail"
    libraries = ("pillow",)
    size: int = 16

    def __post_init__(self) -> None:
        require(2 <= self.size <= 1024, "size must be from 2 to 1024")

    def prepare(self, image: Image) -> NDArray[np.float64]:
        centred = resize(image, self.size, self.size).ravel().astype(np.float64)
        centred -= centred.mean()
        return centred / (float(np.linalg.norm(centred)) or 1.0)

    def distance_matrix(self, candidates: Descriptions, queries: Descriptions) -> Matrix:
        return cosine_distances(candidates, queries)
