"""Simple distances that a compressor should have to beat."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Baseline, Image, hookimpl, require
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
class Thumbnail(Baseline):
    """One minus the correlation of two small thumbnails."""

    name = "thumbnail"
    libraries = ("pillow",)
    size: int = 16

    def __post_init__(self) -> None:
        require(2 <= self.size <= 1024, "size must be from 2 to 1024")

    def seconds(self, pixels: int) -> float:
        return 1e-5

    def prepare(self, image: Image) -> NDArray[np.float64]:
        centred = resize(image, self.size, self.size).ravel().astype(np.float64)
        centred -= centred.mean()
        return centred / (float(np.linalg.norm(centred)) or 1.0)

    def distance(self, candidate: NDArray[Any], query: NDArray[Any]) -> float:
        return max(0.0, round(1 - float(candidate @ query), 12))


@dataclass(frozen=True)
class Phash(Baseline):
    """Bits that differ between two perceptual hashes, from the ImageHash library."""

    name = "phash"
    libraries = ("imagehash", "pillow")
    size: int = 8

    def __post_init__(self) -> None:
        require(2 <= self.size <= 256, "size must be from 2 to 256")

    def load(self) -> None:
        self.prepare(np.zeros((1, 1), np.uint8))

    def seconds(self, pixels: int) -> float:
        return 1e-5

    def prepare(self, image: Image) -> NDArray[np.bool_]:
        import imagehash

        return imagehash.phash(PIL.Image.fromarray(image), self.size).hash

    def distance(self, candidate: NDArray[Any], query: NDArray[Any]) -> float:
        return float(np.count_nonzero(candidate != query))


@hookimpl
def ncdbench_baselines() -> list[type[Baseline]]:
    return [L1, L2, Thumbnail, Phash]
