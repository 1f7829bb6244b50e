"""A T.82 bi-level image entity: one layer, the three-line template, and typical prediction."""

import struct

import numpy as np

from ncdbench.api import Image
from ncdbench_plugins.compressors.arithmetic_kernel import Bytes, written
from ncdbench_plugins.compressors.jbig_qm_kernel import (
    NEW_CONTEXT,
    Words,
    encode_decision,
    finish_stripe,
    start_stripe,
)
from ncdbench_plugins.compressors.jit import inline, lean_kernel

_PLANES = 8
_HEADER = struct.Struct(">BBBxIIIBBBB")
_STRIPES_THEN_PLANES = 0x03
_PREDICTIONS = 0x1C
"""TPBON, with TPDON and DPON, which are usual and mean nothing in a single layer."""

# A context is three pixels from two rows up, five from the row above and two from the left, in that order.
_STILL_IN_TEMPLATE = 0b110_11110_10
_TYPICAL_CONTEXT = 0b001_11001_01


def size(image: Image) -> int:
    return _HEADER.size + _write_stripes(image, np.empty(0, np.uint8))


def encode(image: Image) -> bytes:
    height, width = image.shape
    header = _HEADER.pack(
        0, 0, _PLANES, width, height, _stripe_rows(height), 0, 0, _STRIPES_THEN_PLANES, _PREDICTIONS
    )
    return header + written(lambda stream: _write_stripes(image, stream), image.size * 5 // 4 + 1024)


def _stripe_rows(height: int) -> int:
    """About 35 stripes, as `pbmtojbg` makes."""
    return min(max(height // 35, 2), 128)


def _write_stripes(image: Image, stream: Bytes) -> int:
    height, width = image.shape
    gray = np.right_shift(image, 1, order="C")
    gray ^= image
    rows = _stripe_rows(height)
    # A decision takes at most 15 bits.
    words = np.empty(min(rows, height) * (width + 1) // 2 + 2, np.uint32)
    contexts = np.full((_PLANES, 1024), NEW_CONTEXT, np.uint32)
    return _encode(gray, rows, contexts, np.zeros(_PLANES, np.bool_), words, stream)


@inline
def _pixel(gray: Image, row: int, column: int, shift: int) -> int:
    inside = row >= 0 and column < gray.shape[1]
    return gray[np.uint64(row), np.uint64(column)] >> shift & 1 if inside else 0


@inline
def _repeats_above(gray: Image, row: int, shift: int) -> bool:
    column = 0
    while column < gray.shape[1] and _pixel(gray, row, column, shift) == _pixel(gray, row - 1, column, shift):
        column += 1
    return column == gray.shape[1]


@lean_kernel
def _encode(
    gray: Image, rows: int, all_contexts: Words, was_typical: Bytes, words: Words, stream: Bytes
) -> int:
    height, width = gray.shape
    position = 0
    for top in range(0, height, rows):
        for plane in range(_PLANES):
            contexts, shift = all_contexts[plane], _PLANES - 1 - plane
            encoder = start_stripe()
            for row in range(top, min(top + rows, height)):
                typical = _repeats_above(gray, row, shift)
                encoder = encode_decision(
                    encoder, words, contexts, _TYPICAL_CONTEXT, int(typical == was_typical[plane])
                )
                was_typical[plane] = typical
                if typical:
                    continue
                context = (
                    _pixel(gray, row - 2, 0, shift) << 7
                    | _pixel(gray, row - 1, 0, shift) << 3
                    | _pixel(gray, row - 1, 1, shift) << 2
                )
                bit = 0
                for column in range(width):
                    entering = (
                        _pixel(gray, row - 2, column + 1, shift) << 7
                        | _pixel(gray, row - 1, column + 2, shift) << 2
                        | bit
                    )
                    context = context << 1 & _STILL_IN_TEMPLATE | entering
                    bit = _pixel(gray, row, column, shift)
                    encoder = encode_decision(encoder, words, contexts, context, bit)
            position = finish_stripe(encoder, words, stream, position)
    return position
