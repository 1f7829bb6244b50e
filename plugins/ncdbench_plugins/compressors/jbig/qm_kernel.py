"""T.82's adaptive binary arithmetic coder, the QM coder, as an encoder.

Noisy bit planes make branches unpredictable, so a decision has none but that for a full 32-bit word.
Words wait in a buffer, where carries can still reach them, until the stripe ends.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import NDArray

from ncdbench_plugins.compressors.jbig.states import STATES
from ncdbench_plugins.compressors.native.arithmetic_kernel import Bytes
from ncdbench_plugins.compressors.native.jit import inline

Words = NDArray[np.uint32]
Encoder = tuple[int, int, int, int]
"""The interval's base and size (T.82's C and A), the base's bits beyond its low 16, and words so far."""

_ESCAPE, _END_OF_STRIPE = 0xFF, 0x02


def _pack(state: int, likely: int) -> int:
    """What a context holds: its interval size, its state and its more probable symbol."""
    return STATES[state][0] << 16 | state << 1 | likely


def _successors() -> Words:
    """By a context's low byte: what it holds after the more, and after the less, probable symbol."""
    return np.array(
        [
            packed
            for _, after_unlikely, after_likely, switch in STATES
            for likely in (0, 1)
            for packed in (_pack(after_likely, likely), _pack(after_unlikely, likely ^ switch))
        ],
        np.uint32,
    )


NEW_CONTEXT = _pack(0, 0)
SUCCESSORS = _successors()


@inline
def start_stripe() -> Encoder:
    return 0, 0x10000, 0, 0


@inline
def _append(words: Words, count: int, word: int) -> None:
    """Bit 32 of the word is a carry into those before it."""
    words[count] = word
    while word >> 32:
        count -= 1
        word = int(words[count]) + 1
        words[count] = word


@inline
def encode_decision(
    encoder: Encoder, words: Words, contexts: Words, successors: Words, context: int, bit: int
) -> Encoder:
    base, size, pending, count = encoder
    held = int(contexts[np.uint64(context)])
    upper_size, unlikely = held >> 16, (held ^ bit) & 1
    size -= upper_size
    # The less probable symbol has the upper part, unless that is the larger.
    if_upper = -unlikely ^ (size - upper_size) >> 63
    if_adapts = -unlikely | (size - 0x8000) >> 63
    base += size & if_upper
    size ^= (size ^ upper_size) & if_upper
    successor = int(successors[np.uint64((held & 255) << 1 | unlikely)])
    shift = leading_zeros(size) - 48
    contexts[np.uint64(context)] = held ^ (held ^ successor) & if_adapts
    base, size, pending = base << shift, size << shift, pending + shift
    if pending >= 32:
        pending -= 32
        _append(words, count, base >> pending + 16)
        base, count = base & (1 << pending + 16) - 1, count + 1
    return base, size, pending, count


@inline
def _put(stream: Bytes, position: int, byte: int) -> int:
    if position < len(stream):
        stream[position] = byte
    return position + 1


@inline
def _byte(words: Words, index: int) -> int:
    return int(words[np.uint64(index >> 2)]) >> 24 - 8 * (index & 3) & 255


@inline
def finish_stripe(encoder: Encoder, words: Words, stream: Bytes, position: int) -> int:
    """Writes what fits of the stripe and its end marker at `position`, and gives the position after them."""
    base, size, pending, count = encoder
    # The point of the interval that ends in the most zeros, which a decoder supplies for itself.
    point = (base + size - 1) & -0x10000
    if point < base:
        point += 0x8000
    _append(words, count, point >> 15 << 31 - pending)
    length = 4 * (count + 1)
    while length and _byte(words, length - 1) == 0:
        length -= 1
    for index in range(length):
        byte = _byte(words, index)
        position = _put(stream, position, byte)
        if byte == _ESCAPE:
            position = _put(stream, position, 0)
    return _put(stream, _put(stream, position, _ESCAPE), _END_OF_STRIPE)
