"""SIFT points (Lowe 2004), each with a short code that a mirror or a negative leaves alone."""

from functools import cache
from importlib import resources
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image

MOST_POINTS = 224
CODE_BYTES = 16
MIRRORED, NEGATED = 1, 2
FRAME = np.dtype([("place", "<u2", 2), ("size", "u1"), ("pose", "u1")])
"""The place is in 65,536ths of each side. The pose is six bits of angle, then NEGATED and MIRRORED."""
POINT = np.dtype([("code", "u1", CODE_BYTES), ("frame", FRAME)])

Points = NDArray[np.void]
Complex = NDArray[np.complex64]

_FAINTEST = 0.012
_GRID = 5
_STEPS_AN_OCTAVE = 16
_SMALLEST = 2.0**-10
_ANGLES = 64

_CELLS = np.arange(128).reshape(4, 4, 8)
IN_A_MIRROR = _CELLS[::-1, :, -np.arange(8)].ravel()
IN_A_NEGATIVE = _CELLS[::-1, ::-1].ravel()
"""Either edit only reorders a SIFT descriptor."""


def descriptors(image: Image) -> tuple[list[cv2.KeyPoint], NDArray[np.float32]]:
    """The best points, and their RootSIFT descriptors (Arandjelovic and Zisserman 2012)."""
    sift = cv2.SIFT.create(0, 3, _FAINTEST, 10, 1.6, True)
    found = sift.detect(image)
    if not found:
        return [], np.empty((0, 128), np.float32)
    # Size counts as well as contrast, or lettering would take every point.
    order = np.argsort([-each.response * each.size for each in found], kind="stable")
    column, row = (np.asarray(cv2.KeyPoint.convert(found))[order] * _GRID / image.shape[::-1]).astype(int).T
    cell = row * _GRID + column
    rank_in_cell = (cell[:, None] == np.arange(_GRID**2)).cumsum(0)[np.arange(len(cell)), cell]
    # Every part keeps some points, since a crop may hold no other.
    chosen = order[np.argsort(rank_in_cell + np.arange(len(cell)) / _GRID**2 / 2, kind="stable")]
    kept, values = sift.compute(image, [found[at] for at in chosen[:MOST_POINTS]])
    return list(kept), np.sqrt(values / (values.sum(1, keepdims=True) + 1), dtype=np.float32)


def upright(values: NDArray[np.float32], axes: NDArray[Any]) -> tuple[NDArray[np.float32], NDArray[Any]]:
    """Of each descriptor's four forms, the one on the positive side of two axes, and which that is."""
    mirrored, negated = (values @ axes.T < 0).T
    values = np.where(mirrored[:, None], values[:, IN_A_MIRROR], values)
    return np.where(
        negated[:, None], values[:, IN_A_NEGATIVE], values
    ), mirrored * MIRRORED + negated * NEGATED


@cache
def _projection() -> NDArray[np.float32]:
    """Two rows for `upright`, then a row for each bit. The last column is the offset."""
    with (resources.files(__package__) / "projection.npy").open("rb") as file:
        return np.asarray(np.load(file), np.float32)


def find_points(image: Image) -> Points:
    found, values = descriptors(image)
    points = np.zeros(len(found), POINT)
    if found:
        values, form = upright(values, _projection()[:2, :-1])
        bits = values @ _projection()[2:, :-1].T > _projection()[2:, -1]
        points["code"] = np.packbits(bits, axis=1, bitorder="little")
        places = (np.asarray(cv2.KeyPoint.convert(found)) + 0.5) / image.shape[::-1]
        points["frame"]["place"] = (places * 65536).clip(0, 65535)
        sizes, angles = np.array([(each.size, each.angle) for each in found]).T
        points["frame"]["size"] = np.rint(np.log2(sizes / image.size**0.5 / _SMALLEST) * _STEPS_AN_OCTAVE)
        angles += 180 * (form >= NEGATED)
        points["frame"]["pose"] = np.rint(angles * _ANGLES / 360) % _ANGLES * 4 + form
    return points


def geometry(frames: Points, aspect: Any) -> tuple[Complex, Complex]:
    """Each point's place, and an arrow of its size and angle, in a picture of area 1 and width `aspect`."""
    x, y = frames["place"].T / np.float32(65536)
    logarithm = frames["size"] * (np.log(2) / _STEPS_AN_OCTAVE) + (frames["pose"] >> 2) * (
        2j * np.pi / _ANGLES
    )
    return (x * aspect + 1j * y / aspect).astype(np.complex64), np.exp(logarithm.astype(np.complex64))
