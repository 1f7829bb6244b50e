"""The carryless binary arithmetic coder of the FPAQ0f format, for any model.

A probability is the chance of a 1 in 65536ths, from 0 to 65535; either bit can be coded at any of them.
A coder is a tuple that each step takes and returns, so that it stays in registers. Encoders and decoders
have the same type, so one kernel can serve as both.

An encoder counts every byte and writes those that fit: give it the stream `NOWHERE` for the size alone.
A decoder reads zeros past the end of its stream.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.jit import inline

Bytes = NDArray[np.uint8]
Coder = tuple[int, int, int, int]
"""The interval's low end, its high end less its low end, bytes so far, and a decoder's next four bytes."""

_FULL = 2**32 - 1
_TOP_BYTE = 2**24

NEW_ENCODER: Coder = 0, _FULL, 0, 0
NOWHERE = np.empty(0, np.uint8)


@intrinsic  # type: ignore[untyped-decorator]
def _high_product(typing: Any, first: Any, second: Any) -> Any:
    """The upper half of the unsigned product of two 64-bit words."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(argument, wide) for argument in arguments))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.int64(types.int64, types.int64), generate


@inline
def _narrow(low: int, span: int, bit: int, probability: int) -> tuple[int, int]:
    """A 1 keeps `low` to `mid = low + (span * probability >> 16)`, and a 0 keeps the rest.

    Complementing the 64-bit fraction gives exactly the rest, so one product is all that the next bit awaits.
    """
    if_zero = np.int64(bit) - 1
    kept = _high_product(span, (np.int64(probability) << 48) ^ if_zero)
    return low + ((span - kept) & if_zero), kept


@inline
def _byte_at(stream: Bytes, position: int) -> int:
    return int(stream[np.uint64(position)]) if position < len(stream) else 0


@inline
def start_encoder() -> Coder:
    return NEW_ENCODER


@inline
def encode_bit(coder: Coder, stream: Bytes, bit: int, probability: int) -> Coder:
    low, span, size, window = coder
    low, span = _narrow(low, span, bit, probability)
    while low ^ (low + span) < _TOP_BYTE:
        if size < len(stream):
            stream[np.uint64(size)] = low >> 24
        low, span, size = (low << 8) & _FULL, span << 8 | 255, size + 1
    return low, span, size, window


@inline
def finish_encoder(coder: Coder, stream: Bytes) -> int:
    """Ends the stream, and gives its size in bytes."""
    low, span, size, _ = coder
    if size < len(stream):
        stream[size] = (low + span) >> 24
    return size + 1


@inline
def start_decoder(stream: Bytes) -> Coder:
    window = 0
    for position in range(4):
        window = window << 8 | _byte_at(stream, position)
    return 0, _FULL, 0, window


@inline
def decode_bit(coder: Coder, stream: Bytes, probability: int) -> tuple[Coder, int]:
    low, span, size, window = coder
    bit = 1 if window <= low + (span * np.int64(probability) >> 16) else 0
    low, span = _narrow(low, span, bit, probability)
    while low ^ (low + span) < _TOP_BYTE:
        window = (window << 8) & _FULL | _byte_at(stream, size + 4)
        low, span, size = (low << 8) & _FULL, span << 8 | 255, size + 1
    return (low, span, size, window), bit


@inline
def overran(coder: Coder, stream: Bytes) -> bool:
    """Whether a decoder has used more bytes than the stream holds, which only a damaged stream causes."""
    return coder[2] >= len(stream)


def written(encode: Callable[[Bytes], int], capacity: int) -> bytes:
    """The output of `encode(stream) -> size`, which runs again if the guess at its size was too small."""
    stream = np.empty(capacity, np.uint8)
    size = encode(stream)
    return stream[:size].tobytes() if size <= capacity else written(encode, size)
