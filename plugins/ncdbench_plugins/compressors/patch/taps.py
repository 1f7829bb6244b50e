"""The weights with which a pixel is predicted from its neighbours, in 64ths."""

import math

import numpy as np

from ncdbench_plugins.compressors.patch.plane_kernel import Plane

Taps = tuple[int, ...]

UNIT = 64
WIDTH = 8
"""Bits that a stream gives each tap."""
THUMBNAIL_TAPS = (16, 0, 0, 0, 0)
"""Fitted taps would make thumbnails smaller, but leave less of their shapes for a reference to explain."""

_NEIGHBOURS = (0, -1), (-1, -1), (-1, 1), (0, -2), (-2, 0)
_SAMPLES = 8192
_ROUNDS = 3


def fitted_taps(image: Plane) -> Taps:
    """The taps of `predict` with about the least absolute error on a grid of pixels."""
    height, width = image.shape
    if height < 3 or width < 4:
        return THUMBNAIL_TAPS
    stride = math.isqrt(image.size // _SAMPLES) | 1

    def at(down: int, across: int) -> Plane:
        return image[2 + down : height + down : stride, 2 + across : width - 1 + across : stride].ravel()

    north = at(-1, 0)
    known = np.array([at(*neighbour) - north for neighbour in _NEIGHBOURS], np.float64)
    wanted = at(0, 0) - north
    taps = np.zeros(len(_NEIGHBOURS))
    for _ in range(_ROUNDS):
        weighted = known / (np.abs(wanted - taps @ known) + 2)
        taps = np.linalg.solve(weighted @ known.T + np.eye(len(taps)), weighted @ wanted)
    limit = 1 << WIDTH - 1
    return tuple(int(tap) for tap in np.clip(np.rint(taps * UNIT), -limit, limit - 1))
