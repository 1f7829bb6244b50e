"""Local binary patterns, the classic descriptor of texture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image, require
from ncdbench_plugins.baselines.blocks import BlockBaseline, Descriptions, Matrix, cosine_distances
from ncdbench_plugins.extras import NeedsExtra
from ncdbench_plugins.resampling import shrink, to_grey

_POINTS_AND_RADII = (8, 1), (16, 2), (24, 3)


@dataclass(frozen=True)
class Lbp(NeedsExtra, BlockBaseline):
    """Hellinger distance between histograms of uniform local binary patterns. Needs the `lbp` extra."""

    name = "lbp"
    extra = "lbp"
    libraries = ("scikit-image", "pillow")
    accepted_inputs = ("grey", "colour")
    by_default = False
    megapixels: float = 0.5
    """A larger image is shrunk to this."""

    def __post_init__(self) -> None:
        require(self.megapixels >= 0.001, "megapixels must be at least 0.001")

    def load(self) -> None:
        self.prepare(np.zeros((1, 1), np.uint8))

    def prepare(self, image: Image) -> NDArray[np.float64]:
        """The square roots of each pattern's share, which make a unit vector."""
        from skimage.feature import local_binary_pattern

        grey = shrink(to_grey(image), self.megapixels)
        histograms = []
        for points, radius in _POINTS_AND_RADII:
            patterns = local_binary_pattern(grey, points, radius, "uniform")
            histograms.append(np.bincount(patterns.astype(np.uint8).ravel(), minlength=points + 2))
        counts = np.concatenate(histograms)
        return np.asarray(np.sqrt(counts / counts.sum()))

    def distance_matrix(self, candidates: Descriptions, queries: Descriptions) -> Matrix:
        return np.sqrt(cosine_distances(candidates, queries))
