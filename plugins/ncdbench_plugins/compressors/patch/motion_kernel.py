"""Local motion that costs no bits: each displacement is weighted by how well it fitted the rows above."""

import numpy as np

from ncdbench_plugins.compressors.native.jit import lean_kernel
from ncdbench_plugins.compressors.patch.plane_kernel import Plane

REACH = 4
SIDE = 2 * REACH + 1

_RATE = np.float32(0.25)
_NEIGHBOUR = np.float32(0.3)
_ERROR_FLOOR = np.float32(1.0)
_WORST_ERROR = np.float32(255)
_ABOVE_SUBNORMAL = np.float32(1e-9)
_FLOAT_RANGE = np.float32(8)
"""Centres the sixteenth powers of all possible errors in the range of a 32-bit float."""

_ABOVE, _FRESH, _WEIGHTS, _VALUES, _SQUARES = range(SIDE, SIDE + 5)
"""The memory's working rows. Before them come the mean errors, a row for each horizontal displacement."""


def start_motion(width: int) -> Plane:
    """The memory of `blend_row`.

    Each of its rows holds `SIDE` rows of the padded detail end to end, one for each vertical displacement,
    so that a single long vector loop covers them all.
    """
    return np.zeros((_SQUARES + 1, SIDE * (width + 2 * REACH)), np.float32)


@lean_kernel
def blend_row(detail: Plane, above: Plane, row: int, motion: Plane, blends: Plane, doubts: Plane) -> None:
    """The weighted mean and standard deviation of the displaced details, at each column of a row.

    `detail` is the reference's, flat, with a margin of `REACH`; `above` is the coded image's previous row.
    """
    width = len(above)
    pitch = width + 2 * REACH
    length = (SIDE - 1) * pitch + width
    for at in range(length):
        motion[_WEIGHTS, at] = motion[_VALUES, at] = motion[_SQUARES, at] = 0
    for down in range(SIDE):
        for column in range(width):
            motion[_ABOVE, np.uint64(down * pitch + column)] = above[column]
    rate = max(_RATE, np.float32(1 / max(row, 1)))
    for across in range(SIDE):
        if row:
            origin = np.uint64((row - 1) * pitch + across)
            for at in range(length):
                error, miss = motion[across, at], abs(motion[_ABOVE, at] - detail[origin + np.uint64(at)])
                motion[_FRESH, at + 1] = error + rate * (min(miss, _WORST_ERROR) - error) + _ABOVE_SUBNORMAL
            for start in range(0, length, pitch):
                motion[_FRESH, start] = motion[_FRESH, start + 1]
                motion[_FRESH, start + width + 1] = motion[_FRESH, start + width]
            for at in range(length):
                centre, sides = motion[_FRESH, at + 1], motion[_FRESH, at] + motion[_FRESH, at + 2]
                motion[across, at] = centre + _NEIGHBOUR * (sides - centre - centre)
        origin = np.uint64(row * pitch + across)
        for at in range(length):
            weight = _FLOAT_RANGE / (motion[across, at] + _ERROR_FLOOR)
            weight *= weight
            weight *= weight
            weight *= weight
            weight *= weight
            value = detail[origin + np.uint64(at)]
            motion[_WEIGHTS, at] += weight
            motion[_VALUES, at] += weight * value
            motion[_SQUARES, at] += weight * value * value
    for column in range(width):
        weights = values = squares = np.float32(0)
        for down in range(SIDE):
            place = np.uint64(down * pitch + column)
            weights += motion[_WEIGHTS, place]
            values += motion[_VALUES, place]
            squares += motion[_SQUARES, place]
        blends[column] = blend = values / weights
        doubts[column] = np.sqrt(max(np.float32(0), squares / weights - blend * blend))
