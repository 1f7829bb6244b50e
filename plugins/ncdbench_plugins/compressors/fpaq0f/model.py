"""FPAQ0f's model: each node of a byte's bit tree maps its bit history to an adaptive probability.

A model is one array of words. The first 256 give each node's history, as the index of that history's row.
A row has a cell for each node, then the rows that follow it after a 0 and after a 1.
A cell has a 23-bit probability above a 9-bit count, so the coder's probability is its upper half.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.bit_histories import histories

Model = NDArray[np.uint32]

NODES = 256
FLAG = 0
"""The node that says whether another byte follows."""

# Not a power of two, which would put one node's cells all in the same sets of the processor's cache.
_ROW = NODES + 16


def adapted(cell: Any, bit: Any) -> Any:
    """The cell after this bit, for integers or vectors of them."""
    count = cell & 127
    step = ((bit << 18) - (cell >> 14)) * (32768 // (count * 2 + 5))
    return cell + (count < 127) + (step & -512)


@cache
def untrained() -> Model:
    following = histories()[1].astype(np.uint32)
    rows = np.full((len(following), _ROW), 1 << 31, np.uint32)
    rows[:, NODES : NODES + 2] = NODES + _ROW * following
    model = np.concatenate([np.full(NODES, NODES, np.uint32), rows.ravel()])
    model.flags.writeable = False
    return model


def flag_probabilities() -> NDArray[np.uint32]:
    """The flag's probability before each byte of any stream. The last holds for ever."""
    model, row, probabilities = untrained().copy(), NODES, []
    while True:
        cell = int(model[row + FLAG])
        probabilities.append(cell >> 16)
        if adapted(cell, 1) == cell:
            return np.array(probabilities, np.uint32)
        model[row + FLAG], row = adapted(cell, 1), int(model[row + NODES + 1])
