"""The match model of `cm`: it finds where the latest bytes were seen before, however long ago.

One table has the last place of every short string, and soon forgets. The other has only the long strings
whose hash makes them an anchor, about one in 256, and so remembers hundreds of megabytes.
"""

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.arithmetic_kernel import Bytes
from ncdbench_plugins.compressors.native.jit import inline

Places = NDArray[np.uint32]
Match = tuple[int, int, int]
"""The place of the byte that it predicts (0 for none), how many bytes have agreed, and a rolling hash."""

NO_MATCH = 0, 0, 0
LONGEST = 255

_TABLE_BITS = 18
_SHORT_STRING = 6
_ANCHOR_BITS = 8
_SPREAD = 0x2545F4914F6CDD1D


def new_places() -> Places:
    return np.zeros((2, 1 << _TABLE_BITS), np.uint32)


@inline
def scatter(key: int, bits: int) -> int:
    """A hash of this many bits."""
    return key * _SPREAD >> 64 - bits & (1 << bits) - 1


@inline
def follow(match: Match, places: Places, data: Bytes, end: int, recent: int) -> Match:
    """The match after `data[:end]`, whose last eight bytes are `recent`.

    A match that fails is kept until a better is found, since a near copy soon agrees again.
    """
    place, length, rolling = match
    byte = recent & 255
    if place:
        length = min(length + 1, LONGEST) if data[np.uint64(place)] == byte else 0
        place += 1
    # Each byte is shifted out of this hash 32 bytes later.
    rolling = (rolling << 2) + (byte + 1) * _SPREAD
    anchor = scatter(rolling, _ANCHOR_BITS + _TABLE_BITS)
    slot = scatter(recent & (1 << 8 * _SHORT_STRING) - 1, _TABLE_BITS)
    for table in range(1 if anchor >> _TABLE_BITS else 2):
        at = np.uint64(anchor if table else slot)
        candidate = int(places[table, at])
        places[table, at] = end
        if length < LONGEST and candidate != place:
            agreed, most = 0, min(candidate, LONGEST)
            while (
                agreed < most and data[np.uint64(candidate - agreed - 1)] == data[np.uint64(end - agreed - 1)]
            ):
                agreed += 1
            if agreed > length and agreed >= _SHORT_STRING:
                place, length = candidate, agreed
    return place, length, rolling
