"""Lloyd-Max quantisation of an image's grey levels."""

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image


def lloyd_max(image: Image, levels: int) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
    """The level of each of the 256 greys, and the centroid of each level."""
    greys = np.arange(256)
    counts = np.bincount(image.ravel(), minlength=256)
    used = np.flatnonzero(counts)
    centroids = used[0] + (used[-1] - used[0]) * (np.arange(levels) + 0.5) / levels
    for _ in range(256):
        level_of = np.searchsorted((centroids[1:] + centroids[:-1]) / 2, greys)
        weights = np.bincount(level_of, counts, levels)
        moved = np.divide(np.bincount(level_of, counts * greys, levels), weights, centroids.copy(), where=weights > 0)
        if np.array_equal(moved, centroids):
            break
        centroids = moved
    return level_of.astype(np.uint8), centroids
