"""Finds a compressor whose size ignores its input, such as a hash. Its NCD would call all images the same."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Compressor, Image

IGNORES_INPUT = (
    "its size ignores its input: a large, detailed one takes about the bits of a small, plain one. "
    "Check that it returns the compressed data, and not a message or a hash."
)


def varies(sizes: Sequence[float] | NDArray[np.float64]) -> bool:
    """Whether they differ by more than the dozen characters that a status message might."""
    return bool(np.ptp(sizes) > min(96, np.min(sizes) / 4))


def probes(compressor: Compressor) -> list[Image]:
    """Small and plain, then large with detail at every scale, which a lossy coder keeps too."""
    rng = np.random.default_rng(0)
    layers = [np.kron(rng.integers(0, 64, (160 // n, 160 // n)), np.ones((n, n))) for n in (1, 4, 16, 40)]
    images = [np.full((32, 32), 128, np.uint8), np.sum(layers, axis=0).astype(np.uint8)]
    if "grey" in compressor.accepted_inputs:
        return images
    colour = "colour" in compressor.accepted_inputs
    return [np.dstack([image] * 3) if colour else image.reshape(1, -1) for image in images]
