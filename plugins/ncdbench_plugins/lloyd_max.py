"""Lloyd-Max quantisation of an image's grey levels."""

from itertools import pairwise

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Image

_MOST_ROUNDS = 256


def lloyd_max(image: Image, levels: int) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
    """The level of each of the 256 greys, and the centroid of each level.

    The centroids start evenly spread over the image's range. A grey midway between two takes the lower.
    """
    counts = _histogram(image)
    pixels_below = [0, *np.cumsum(counts).tolist()]
    grey_below = [0, *np.cumsum(counts * np.arange(256)).tolist()]
    darkest, lightest = np.flatnonzero(counts)[[0, -1]].tolist()
    centroids = [darkest + (lightest - darkest) * (level + 0.5) / levels for level in range(levels)]
    for _ in range(_MOST_ROUNDS):
        edges = [0, *(int((lower + upper) / 2) + 1 for lower, upper in pairwise(centroids)), 256]
        moved = [
            (grey_below[end] - grey_below[start]) / pixels
            if (pixels := pixels_below[end] - pixels_below[start])
            else centroid
            for (start, end), centroid in zip(pairwise(edges), centroids, strict=True)
        ]
        if moved == centroids:
            break
        centroids = moved
    return np.repeat(np.arange(levels, dtype=np.uint8), np.diff(edges)), np.array(centroids)


def _histogram(image: Image) -> NDArray[np.int64]:
    # np.bincount would first widen every pixel to eight bytes.
    return np.array(PIL.Image.fromarray(image.reshape(1, -1)).histogram(), np.int64)
