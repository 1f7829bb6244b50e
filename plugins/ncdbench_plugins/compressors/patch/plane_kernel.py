"""Sampling and prediction on planes of grey levels."""

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.jit import inline, kernel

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


@kernel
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
def predict(plane: Plane, row: int, column: int, taps: Plane) -> float:
    """A pixel from those before it: N, plus each tap times how far W, NW, NE, WW or NN lies from N."""
    if row == 0:
        return np.float64(plane[0, column - 1]) if column else MID_GREY
    north = plane[row - 1, column]
    total = north + taps[4] * (plane[max(row - 2, 0), column] - north)
    if column + 1 < plane.shape[1]:
        total += taps[2] * (plane[row - 1, column + 1] - north)
    if column:
        total += taps[1] * (plane[row - 1, column - 1] - north)
        total += taps[3] * (plane[row, max(column - 2, 0)] - north)
        total += taps[0] * (plane[row, column - 1] - north)
    return np.float64(total)
