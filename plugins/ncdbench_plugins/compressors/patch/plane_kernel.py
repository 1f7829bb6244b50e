"""Sampling and prediction on planes of grey levels."""

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.jit import inline, lean_kernel

Plane = NDArray[np.float32]
Affine = NDArray[np.float64]
"""Two rows of three: (row, column, 1) from one plane's centre to (row, column) from another's."""

MID_GREY = 128.0


@inline
def clamp(index: int, length: int) -> int:
    # An unsigned index spares Numba's test for a negative one.
    return np.uint64(min(max(index, 0), length - 1))  # type: ignore[return-value]


@inline
def _cubic(t: float) -> tuple[float, float, float, float]:
    """Catmull-Rom weights of the four samples around a point `t` past the second."""
    s = 1 - t
    return -0.5 * t * s * s, s + t * s * (1 - 1.5 * t), t + t * s * (1 - 1.5 * s), -0.5 * t * t * s


@lean_kernel
def resample(source: Plane, affine: Affine, out: Plane) -> None:
    """Fills `out` bicubically, repeating the source's edges."""
    height, width = source.shape
    for row in range(out.shape[0]):
        for column in range(out.shape[1]):
            down, across = row - (out.shape[0] - 1) / 2, column - (out.shape[1] - 1) / 2
            y = affine[0, 0] * down + affine[0, 1] * across + affine[0, 2] + (height - 1) / 2
            x = affine[1, 0] * down + affine[1, 1] * across + affine[1, 2] + (width - 1) / 2
            y, x = min(max(y, 0.0), height - 1.0), min(max(x, 0.0), width - 1.0)
            top, left = int(y), int(x)
            vertical, (a, b, c, d) = _cubic(y - top), _cubic(x - left)
            xa, xb = clamp(left - 1, width), clamp(left, width)
            xc, xd = clamp(left + 1, width), clamp(left + 2, width)
            total = 0.0
            for tap in range(4):
                at = clamp(top - 1 + tap, height)
                line = a * source[at, xa] + b * source[at, xb] + c * source[at, xc] + d * source[at, xd]
                total += vertical[tap] * line
            out[row, column] = total


@inline
def neighbours(plane: Plane, row: int, column: int) -> tuple[float, tuple[float, ...]]:
    """The pixel above (N), and how far W, NW, NE, WW, NN and a blend of W and N lie from it.

    The blend leans to whichever of the two an edge runs towards. N stands in for what is outside the plane.
    """
    above, width = np.uint64(row - 1), plane.shape[1]
    north = np.float64(plane[above, np.uint64(column)])
    nn = plane[clamp(row - 2, row), np.uint64(column)] - north
    ne = plane[above, clamp(column + 1, width)] - north
    w = nw = ww = 0.0
    if column:
        w = plane[np.uint64(row), np.uint64(column - 1)] - north
        nw = plane[above, np.uint64(column - 1)] - north
        ww = plane[np.uint64(row), clamp(column - 2, width)] - north
    vertical, horizontal = abs(w - nw) + abs(nn) + 1, abs(nw) + abs(w - ww) + 1
    return north, (w, nw, ne, ww, nn, w * vertical / (vertical + horizontal))


@inline
def predict(plane: Plane, row: int, column: int, taps: Plane) -> float:
    """A pixel from those before it."""
    if row == 0:
        return np.float64(plane[0, column - 1]) if column else MID_GREY
    north, (w, nw, ne, ww, nn, blend) = neighbours(plane, row, column)
    return float(
        north
        + (taps[0] * w + taps[1] * nw)
        + (taps[2] * ne + taps[3] * ww)
        + (taps[4] * nn + taps[5] * blend)
    )


@lean_kernel
def sample_neighbours(plane: Plane, stride: int, out: NDArray[np.float64]) -> None:
    """For every `stride`th pixel below the first row, its `neighbours` and then its own distance from N."""
    width = plane.shape[1]
    for sample in range(len(out)):
        row, column = 1 + sample * stride // width, sample * stride % width
        north, distances = neighbours(plane, row, column)
        for tap in range(len(distances)):
            out[sample, tap] = distances[tap]
        out[sample, len(distances)] = plane[row, column] - north
