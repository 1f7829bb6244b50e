"""Local motion that costs no bits: each displacement is weighted by how well it fitted the rows above."""

import numpy as np

from ncdbench_plugins.compressors.jit import kernel
from ncdbench_plugins.compressors.patch.plane_kernel import Plane

REACH = 4
SIDE = 2 * REACH + 1

_RATE = np.float32(0.25)
_NEIGHBOUR = np.float32(0.3)
_ERROR_FLOOR = np.float32(1.0)
_DISTANCE_PENALTY = 0.02
_ONE = np.float32(1)
_FLOAT_RANGE = np.float32(8)
"""Centres the sixteenth powers of all possible errors in the range of a 32-bit float."""


@kernel
def blend_row(detail: Plane, above: Plane, row: int, errors: Plane, moments: Plane) -> None:
    """Sums the weights, weighted values and weighted squares of the displaced details, for each column.

    `detail` is the reference's, with a margin of `REACH`; `above` is the coded image's previous row.
    `errors` has a row for each displacement and a last one to work in, with a margin of one column.
    Nothing depends on the current row, so every inner loop is a vector loop.
    """
    width = len(above)
    weights, values, squares, fresh = moments[0], moments[1], moments[2], errors[SIDE * SIDE]
    for x in range(width):
        weights[x] = values[x] = squares[x] = 0
    rate = max(_RATE, _ONE / np.float32(max(row, 1)))
    for down in range(SIDE):
        for across in range(SIDE):
            error = errors[down * SIDE + across]
            if row:
                before = detail[row - 1 + down, across:]
                for x in range(width):
                    fresh[x + 1] = error[x] + rate * (abs(above[x] - before[x]) - error[x])
                fresh[0], fresh[width + 1] = fresh[1], fresh[width]
            prior = np.float32(1 / (1 + _DISTANCE_PENALTY * ((down - REACH) ** 2 + (across - REACH) ** 2)))
            for x in range(width):
                centre = fresh[x + 1]
                error[x] = centre + _NEIGHBOUR * (fresh[x] + fresh[x + 2] - centre - centre)
            candidate = detail[row + down, across:]
            for x in range(width):
                weight = _FLOAT_RANGE / (min(error[x], np.float32(255)) + _ERROR_FLOOR)
                weight *= weight
                weight *= weight
                weight *= weight
                weight *= weight * prior
                value = candidate[x]
                weights[x] += weight
                values[x] += weight * value
                squares[x] += weight * value * value
