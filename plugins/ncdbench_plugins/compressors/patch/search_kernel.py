"""The encoder's search for a global alignment. It changes what a stream costs, never whether it decodes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.jit import inline, lean_kernel
from ncdbench_plugins.compressors.patch.plane_kernel import Affine, Plane, clamp

Directions = NDArray[np.int16]
"""Rows by columns by two: the way in which the grey rises, at about `_UNIT` length unless it is flat."""

STRIDE = 2
"""Pixels between the points that the sweep compares, and between the shifts that it tries."""
LONGEST_SHIFT = 7
VECTOR = 64
"""Dot products run on into zeros up to a multiple of this, which spares the vector loop a remainder."""

_SLACK = 1
"""Shifts tried beyond those that keep the smaller frame inside the larger."""
_UNIT = 64
_FLAT_SLOPE = 1.0
_FRACTION = 12
_ONE = 1 << _FRACTION
"""Poses are applied in fixed point."""
_OVERSHOOT = 1.4
"""Noise and cover shorten a Gauss-Newton step by about this factor."""

_int32: Any = np.int32
"""Numba widens whole numbers to 64 bits unless told, which halves the speed of a dot product."""


@lean_kernel
def blur(plane: Plane, passes: int, out: Plane, spare: Plane) -> None:
    """Filters by (1, 2, 1) / 4 in both directions, `passes` times."""
    height, width = plane.shape
    quarter = np.float32(0.25)
    source = plane
    for _ in range(passes):
        for y in range(height):
            up, down = clamp(y - 1, height), clamp(y + 1, height)
            for x in range(width):
                spare[y, x] = (source[up, x] + source[y, x] + source[y, x] + source[down, x]) * quarter
        for y in range(height):
            for x in range(width):
                left, right = clamp(x - 1, width), clamp(x + 1, width)
                out[y, x] = (spare[y, left] + spare[y, x] + spare[y, x] + spare[y, right]) * quarter
        source = out


@lean_kernel
def directions(plane: Plane, spacing: float, out: Directions) -> None:
    """The directions of a plane whose pixels are `spacing` apart."""
    height, width = plane.shape
    for y in range(height):
        for x in range(width):
            down = plane[clamp(y + 1, height), x] - plane[clamp(y - 1, height), x]
            across = plane[y, clamp(x + 1, width)] - plane[y, clamp(x - 1, width)]
            scale = _UNIT / (math.sqrt(down * down + across * across) + 2 * spacing * _FLAT_SLOPE)
            out[y, x, 0], out[y, x, 1] = down * scale, across * scale


@inline
def _pose(
    first: Directions, pose: NDArray[np.float64], zoom: float, rows: int, columns: int, canvas: Directions
) -> None:
    """The first image's directions, moved and turned as the second would see them; zero outside it."""
    height, width, _ = first.shape
    a, b, c, d = pose[0, 0], pose[0, 1], pose[1, 0], pose[1, 1]
    turn = int(_ONE * a / zoom), int(_ONE * b / zoom), int(_ONE * c / zoom), int(_ONE * d / zoom)
    step_y, step_x = int(2 * STRIDE * b * _ONE), int(2 * STRIDE * d * _ONE)
    at = 0
    for row in range(rows):
        down, across = STRIDE * (2 * row - rows + 1), STRIDE * (1 - columns)
        y = int((a * down + b * across + height / 2) * _ONE)
        x = int((c * down + d * across + width / 2) * _ONE)
        for _ in range(columns):
            top, left, rise, run = np.uint64(y >> _FRACTION), np.uint64(x >> _FRACTION), 0, 0
            if top < np.uint64(height) and left < np.uint64(width):
                rise, run = first[top, left, 0], first[top, left, 1]
            canvas[np.uint64(at)] = (turn[0] * rise + turn[2] * run) >> _FRACTION
            canvas[np.uint64(at + 1)] = (turn[1] * rise + turn[3] * run) >> _FRACTION
            y, x, at = y + step_y, x + step_x, at + 2


@lean_kernel
def sweep(
    first: Directions,
    seconds: Directions,
    poses: NDArray[np.float64],
    canvas: Directions,
    padded: Directions,
    scores: Plane,
    shifts: Plane,
) -> None:
    """For each second image and each pose, the shift at which the directions agree best.

    `first` has two points a pixel, and each of `seconds` one every `STRIDE` pixels. The first is posed once
    for all of them, and their rows are padded to its width, which makes each shift one dot product.
    `canvas` and `padded` are room to work in.
    """
    count, rows, columns, _ = seconds.shape
    height, width, _ = first.shape
    pitch = 0
    for index in range(len(poses)):
        a, b, c, d = poses[index, 0, 0], poses[index, 0, 1], poses[index, 1, 0], poses[index, 1, 1]
        zoom = math.sqrt(abs(a * d - b * c))
        reach_down = min(int(abs(height / (2 * STRIDE * zoom) - rows) / 2) + _SLACK, LONGEST_SHIFT)
        reach_across = min(int(abs(width / (2 * STRIDE * zoom) - columns) / 2) + _SLACK, LONGEST_SHIFT)
        if pitch != 2 * (columns + 2 * reach_across):
            pitch = 2 * (columns + 2 * reach_across)
            for second in range(count):
                for at in range(len(canvas)):
                    padded[second, at] = 0
                for row in range(rows):
                    for at in range(2 * columns):
                        padded[second, row * pitch + at] = seconds[second, row, at >> 1, at & 1]
        _pose(first, poses[index], zoom, rows + 2 * reach_down, pitch // 2, canvas)
        length = np.uint64(((rows - 1) * pitch + 2 * columns + VECTOR - 1) // VECTOR * VECTOR)
        for second in range(count):
            best, best_down, best_across = -(1 << 40), 0, 0
            for row in range(2 * reach_down + 1):
                for column in range(2 * reach_across + 1):
                    offset, total = np.uint64(row * pitch + 2 * column), _int32(0)
                    for step in range(length):
                        total = _int32(total + _int32(padded[second, step]) * _int32(canvas[offset + step]))
                    if total > best:
                        best, best_down, best_across = total, row - reach_down, column - reach_across
            # Above a zoom of 1 the first image covers only part of the second, and chance gives less.
            scores[second, index] = best * max(zoom, 1.0)
            shifts[second, index, 0] = STRIDE * (a * best_down + b * best_across)
            shifts[second, index, 1] = STRIDE * (c * best_down + d * best_across)


@lean_kernel
def linearise(texture: Plane, slopes: NDArray[np.float64], curvature: NDArray[np.float64]) -> None:
    """How each pixel changes with the six numbers of an affine map, and the sums of their products."""
    height, width = texture.shape
    for y in range(height):
        for x in range(width):
            down, across = y - (height - 1) / 2, x - (width - 1) / 2
            rise = (texture[clamp(y + 1, height), x] - texture[clamp(y - 1, height), x]) / 2
            run = (texture[y, clamp(x + 1, width)] - texture[y, clamp(x - 1, width)]) / 2
            slopes[y, x, 0], slopes[y, x, 1] = rise, run
            change = rise * down, rise * across, rise, run * down, run * across, run
            for i in range(6):
                for j in range(6):
                    curvature[i, j] += change[i] * change[j]


@lean_kernel
def refine(
    first: Plane,
    second: Plane,
    slopes: NDArray[np.float64],
    inverse: NDArray[np.float64],
    affine: Affine,
    steps: int,
    stride: int,
) -> float:
    """Improves `affine` by inverse compositional Gauss-Newton steps, and gives the correlation reached.

    It looks at one pixel in `stride`. Those that fall outside `first` count against the correlation.
    """
    height, width = first.shape
    rows, columns = second.shape
    for remaining in range(steps, -1, -1):
        product = first_energy = second_energy = p0 = p1 = p2 = p3 = p4 = p5 = 0.0
        a, b, c, d = affine[0, 0], affine[0, 1], affine[1, 0], affine[1, 1]
        centre_y, centre_x = affine[0, 2] + (height - 1) / 2, affine[1, 2] + (width - 1) / 2
        for row in range(np.uint64(rows)):
            down = row - (rows - 1) / 2
            for column in range(np.uint64(row % np.uint64(stride)), np.uint64(columns), np.uint64(stride)):
                across, wanted = column - (columns - 1) / 2, second[row, column]
                second_energy += wanted * wanted
                y, x = a * down + b * across + centre_y, c * down + d * across + centre_x
                if 0 <= y < height - 1 and 0 <= x < width - 1:
                    top, left, one = np.uint64(y), np.uint64(x), np.uint64(1)
                    upper, lower = first[top, left], first[top + one, left]
                    upper += (x - left) * (first[top, left + one] - upper)
                    lower += (x - left) * (first[top + one, left + one] - lower)
                    found = upper + (y - top) * (lower - upper)
                    product, first_energy = product + found * wanted, first_energy + found * found
                    rise = (wanted - found) * slopes[row, column, 0]
                    run = (wanted - found) * slopes[row, column, 1]
                    p0, p1, p2 = p0 + rise * down, p1 + rise * across, p2 + rise
                    p3, p4, p5 = p3 + run * down, p4 + run * across, p5 + run
        if not remaining:
            break
        pull = p0, p1, p2, p3, p4, p5
        for i in range(3):
            rise = run = 0.0
            for j in range(6):
                rise += _OVERSHOOT * stride * inverse[i, j] * pull[j]
                run += _OVERSHOOT * stride * inverse[3 + i, j] * pull[j]
            affine[0, i] += a * rise + b * run
            affine[1, i] += c * rise + d * run
    return product / math.sqrt(first_energy * second_energy + 1e-9)
