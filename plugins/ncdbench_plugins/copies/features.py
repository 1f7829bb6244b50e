"""All that is stored of a picture: one record, of a fixed size."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image
from ncdbench_plugins.copies.planes import grey_of, resized, stretched, with_pixels
from ncdbench_plugins.copies.points import MOST_POINTS, POINT, find_points

PIXELS = 40_000
"""Points are found at this size, which SIFT doubles."""
WHOLE_BYTES = 32
_SIDE, _WAVES = 32, 16

FEATURES = np.dtype(
    [
        ("aspect", "<f4"),
        ("count", "<u2"),
        ("plain", "?"),
        ("whole", "u1", WHOLE_BYTES),
        ("thumbnail", "u1", (_SIDE, _SIDE)),
        ("points", POINT, MOST_POINTS),
    ]
)
"""`aspect` is the width at an area of 1, and `count` says how many of the points there are."""

Features = Any
"""One record, or an array of them."""

_SHORTEST_SIDE, _FEWEST_PIXELS = 12, 500
_FEWEST_GREYS = 4

_DOWN, _ACROSS = np.indices((_WAVES, _WAVES)).reshape(2, -1)
# The longest waves go first, since an index files a code by its first bits. The mean says nothing.
_ORDER = np.roll(np.argsort(_DOWN + _ACROSS, kind="stable"), -1)
_TRANSPOSED = np.argsort(_ORDER)[(_ACROSS * _WAVES + _DOWN)[_ORDER]]
_FLIPS = np.array([down * _DOWN + across * _ACROSS for down in (0, 1) for across in (0, 1)])[:, _ORDER] % 2


def describe(image: Image) -> NDArray[np.uint8]:
    grey, record = grey_of(image), np.zeros(1, FEATURES)
    record["aspect"] = (grey.shape[1] / grey.shape[0]) ** 0.5
    small = with_pixels(grey, _SIDE**2 if grey.size < _FEWEST_PIXELS else PIXELS)
    if min(grey.shape) < _SHORTEST_SIDE or grey.size < _FEWEST_PIXELS or np.ptp(small) < _FEWEST_GREYS:
        record["plain"], record["thumbnail"] = True, resized(small, (_SIDE, _SIDE))
        return record.view(np.uint8)
    small = stretched(small)
    points = find_points(small)
    record["count"], record["points"][0, : len(points)] = len(points), points
    record["thumbnail"] = thumbnail = resized(small, (_SIDE, _SIDE))
    waves = cv2.dct(thumbnail.astype(np.float32))[:_WAVES, :_WAVES].ravel()
    record["whole"] = np.packbits(waves[_ORDER] > 0, bitorder="little")
    return record.view(np.uint8)


def records(described: Sequence[NDArray[Any]]) -> Features:
    return np.concatenate(described).view(FEATURES)


def turned_wholes(wholes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """For each code of a whole picture, those of its eight quarter turns and flips."""
    bits = np.unpackbits(wholes, axis=1, bitorder="little")
    both = np.stack([bits, bits[:, _TRANSPOSED]], axis=1)[:, :, None] ^ _FLIPS.astype(np.uint8)
    return np.packbits(both, axis=3, bitorder="little").reshape(len(wholes), 8, WHOLE_BYTES)
