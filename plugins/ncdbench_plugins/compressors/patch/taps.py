"""The weights with which a pixel is predicted from its neighbours, in 64ths."""

import math

import numpy as np

from ncdbench_plugins.compressors.patch.plane_kernel import Plane, sample_neighbours

Taps = tuple[int, ...]

UNIT = 64
WIDTH = 8
"""Bits that a stream gives each tap."""
THUMBNAIL_TAPS = (16, 0, 0, 0, 0, 0)
"""Fitted taps would make thumbnails smaller, but leave less of their shapes for a reference to explain."""

_SAMPLES = 4096
_ROUNDS = 3


def fitted_taps(image: Plane) -> Taps:
    """The taps of `predict` with about the least absolute error, by reweighted least squares on a sample."""
    height, width = image.shape
    stride = max(1, image.size // _SAMPLES)
    while math.gcd(stride, width) > 1:
        stride += 1
    samples = np.empty(((height - 1) * width // stride, len(THUMBNAIL_TAPS) + 1))
    sample_neighbours(image, stride, samples)
    known, wanted = samples[:, :-1], samples[:, -1]
    taps = np.zeros(len(THUMBNAIL_TAPS))
    for _ in range(_ROUNDS):
        weighted = known.T / (np.abs(wanted - known @ taps) + 2)
        taps = np.linalg.solve(weighted @ known + np.eye(len(taps)), weighted @ wanted)
    limit = 1 << WIDTH - 1
    return tuple(int(tap) for tap in np.clip(np.rint(taps * UNIT), -limit, limit - 1))
