"""A T.82 bi-level image entity: one layer, the three-line template, and typical prediction."""

import struct

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image
from ncdbench_plugins.compressors.jbig.qm_kernel import (
    NEW_CONTEXT,
    SUCCESSORS,
    Words,
    encode_decision,
    finish_stripe,
    start_stripe,
)
from ncdbench_plugins.compressors.native.arithmetic_kernel import NOWHERE, Bytes, written
from ncdbench_plugins.compressors.native.jit import inline, lean_kernel

Decisions = NDArray[np.uint16]

_PLANES = 8
_HEADER = struct.Struct(">BBBxIIIBBBB")
_STRIPES_THEN_PLANES = 0x03
_PREDICTIONS = 0x1C
"""TPBON, with TPDON and DPON, which are usual and mean nothing in a single layer."""

# A context is three pixels from two rows up, five from the row above and two from the left, in that order.
_TYPICAL_CONTEXT = 0b001_11001_01
_MARGIN = 2
_BLOCK = 2048


def size(image: Image) -> int:
    return _HEADER.size + _write_stripes(image, NOWHERE)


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
    lines, decisions = np.empty((3, _BLOCK + 2 * _MARGIN), np.uint8), np.empty(_BLOCK, np.uint16)
    return _encode(
        gray, rows, contexts, SUCCESSORS, np.zeros(_PLANES, np.bool_), lines, decisions, words, stream
    )


@inline
def _repeats_above(gray: Image, row: int, shift: int) -> bool:
    for column in range(gray.shape[1]):
        above = gray[row - 1, column] if row else 0
        if (gray[row, column] ^ above) >> shift & 1:
            return False
    return True


@inline
def _find_contexts(
    gray: Image, row: int, start: int, count: int, shift: int, lines: Bytes, decisions: Decisions
) -> None:
    """For `count` pixels from column `start`: each one's context, above its own bit."""
    first, stop = max(start - _MARGIN, 0), min(start + count + _MARGIN, gray.shape[1])
    for up in range(3):
        line = lines[up]
        for i in range(count + 2 * _MARGIN):
            line[i] = 0
        for i in range(stop - first if row >= up else 0):
            line[np.uint64(first - start + _MARGIN + i)] = (
                gray[np.uint64(row - up), np.uint64(first + i)] >> shift & 1
            )
    here, above, top = lines[0], lines[1], lines[2]
    for i in range(count):
        decisions[i] = (
            top[i + 1] << 10 | top[i + 2] << 9 | top[i + 3] << 8
            | above[i] << 7 | above[i + 1] << 6 | above[i + 2] << 5 | above[i + 3] << 4 | above[i + 4] << 3
            | here[i] << 2 | here[i + 1] << 1 | here[i + 2]
        )  # fmt: skip


@lean_kernel
def _encode(
    gray: Image,
    rows: int,
    contexts: Words,
    successors: Words,
    was_typical: NDArray[np.bool_],
    lines: Bytes,
    decisions: Decisions,
    words: Words,
    stream: Bytes,
) -> int:
    height, width = gray.shape
    position = 0
    for top in range(0, height, rows):
        for plane in range(_PLANES):
            states, shift = contexts[plane], _PLANES - 1 - plane
            encoder = start_stripe()
            for row in range(top, min(top + rows, height)):
                typical = _repeats_above(gray, row, shift)
                unchanged = int(typical == was_typical[plane])
                encoder = encode_decision(encoder, words, states, successors, _TYPICAL_CONTEXT, unchanged)
                was_typical[plane] = typical
                for start in range(0, 0 if typical else width, _BLOCK):
                    count = min(_BLOCK, width - start)
                    _find_contexts(gray, row, start, count, shift, lines, decisions)
                    for i in range(count):
                        decision = int(decisions[i])
                        encoder = encode_decision(encoder, words, states, successors, decision >> 1, decision)
            position = finish_stripe(encoder, words, stream, position)
    return position
