"""A range coder whose one step measures, writes or reads a symbol, so that a model is written only once.

A symbol is a slice, `start` to `end`, of `TOTAL`. The binary coder of the other models would need eight
steps a pixel, and its 16-bit probabilities would part the stream's length from the measured size.
"""

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.jit import lean_kernel

MEASURE, WRITE, READ = range(3)
PRECISION = 24
TOTAL = 1 << PRECISION

Bytes = NDArray[np.uint8]
State = NDArray[np.int64]
"""The mode; the interval's low end (for a reader, the stream less that end); its span; bytes so far."""
MODE, _LOW, _SPAN, _POSITION = range(4)

_WINDOW_BYTES = 7
_FULL = 1 << 8 * _WINDOW_BYTES
_TOP_BYTE = _FULL >> 8


def start(mode: int, data: bytes = b"") -> State:
    window = int.from_bytes(data[:_WINDOW_BYTES].ljust(_WINDOW_BYTES, b"\0"))
    return np.array([mode, window, _FULL, 0], np.int64)


def finish(state: State, stream: Bytes) -> bytes:
    """The stream, ended by the one byte that stays inside the interval when zeros follow it."""
    size = int(state[_POSITION])
    written = (int.from_bytes(stream[:size].tobytes()) << 8) - (-int(state[_LOW]) // _TOP_BYTE)
    return written.to_bytes(size + 1)


def overran(state: State, stream: Bytes) -> bool:
    """Whether a reader has used more bytes than there are, which only a damaged stream causes."""
    return bool(state[_POSITION] >= len(stream))


@lean_kernel
def target(state: State) -> int:
    """A point in the slice of the symbol that a reader is about to read."""
    return int(min(state[_LOW] // (state[_SPAN] >> PRECISION), TOTAL - 1))


@lean_kernel
def advance(state: State, stream: Bytes, start: int, end: int) -> None:
    """Writes a symbol, or moves a reader past it."""
    unit, position = state[_SPAN] >> PRECISION, state[_POSITION]
    span = unit * (end - start)
    if state[MODE] == READ:
        low = min(state[_LOW] - unit * start, span - 1)
        while span < _TOP_BYTE:
            ahead = position + _WINDOW_BYTES
            low = low << 8 | (stream[ahead] if ahead < len(stream) else 0)
            span, position = span << 8, position + 1
    else:
        low = state[_LOW] + unit * start
        if low >= _FULL:
            low, carried = low - _FULL, position - 1
            while stream[carried] == 255:
                stream[carried] = 0
                carried -= 1
            stream[carried] += 1
        while span < _TOP_BYTE:
            stream[position] = low // _TOP_BYTE
            low, span, position = (low % _TOP_BYTE) << 8, span << 8, position + 1
    state[_LOW], state[_SPAN], state[_POSITION] = low, span, position


def code_field(state: State, stream: Bytes, value: int, width: int) -> int:
    """Writes or reads a number of `width` bits, at most `PRECISION`."""
    shift = PRECISION - width
    if state[MODE] == READ:
        value = target(state) >> shift
    advance(state, stream, value << shift, (value + 1) << shift)
    return value
