"""The code: each column of patterns has a Krichevsky-Trofimov (1981) estimator of its own.

A pattern seen n times among a column's first t is given the chance (n + 1/2) / (t + ALPHABET / 2).
The product of those chances is the same in any order, so sizes follow from counts alone.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image, NcdbenchError, Shape
from ncdbench_plugins.compressors.native import range_kernel
from ncdbench_plugins.compressors.texture import count_kernel
from ncdbench_plugins.compressors.texture.patterns import ALPHABET, COLUMNS
from ncdbench_plugins.compressors.texture.sites import SITES

Counts = NDArray[np.uint16]

_MOST_ROWS = 4 * SITES
_UNITS_A_BIT = 2**24
"""Sizes are summed as whole numbers, so that no order of adding can change them."""


def count(patterns: Image) -> Counts:
    """How often each column holds each pattern."""
    counts = np.zeros((COLUMNS, ALPHABET), np.uint16)
    count_kernel.count(_rows(patterns), counts)
    return counts


def joint_bits(firsts: Counts, seconds: Counts) -> NDArray[np.float64]:
    """The size of each first image followed by each second, from stacks of their counts."""
    rows = np.add.outer(firsts[:, 0].sum(axis=1), seconds[:, 0].sum(axis=1))
    numerators = np.empty(rows.shape, np.int64)
    firsts, seconds = firsts.reshape(len(firsts), -1), seconds.reshape(len(seconds), -1)
    count_kernel.sum_over_pairs(firsts, seconds, _log_rising(1 / 2), numerators)
    return np.asarray((COLUMNS * _log_rising(ALPHABET / 2)[rows] - numerators) / _UNITS_A_BIT)


def encode(patterns: Image) -> bytes:
    state = range_kernel.start(range_kernel.WRITE)
    stream = np.empty(patterns.size * range_kernel.PRECISION // 8 + 1, np.uint8)
    count_kernel.code(state, stream, _rows(patterns), ALPHABET)
    return range_kernel.finish(state, stream)


def decode(data: bytes, shape: Shape) -> Image:
    state, stream = range_kernel.start(range_kernel.READ, data), np.frombuffer(data, np.uint8).copy()
    rows = _rows(np.zeros(shape, np.uint8))
    count_kernel.code(state, stream, rows, ALPHABET)
    if range_kernel.overran(state, stream):
        raise NcdbenchError("the texture stream is damaged: it ends too soon")
    return rows.reshape(shape)


def _rows(patterns: Image) -> Image:
    """A copy with one row a site, which undoes any layout that joined two prepared images."""
    rows, left_over = divmod(math.prod(patterns.shape), COLUMNS)
    if left_over or not 0 < rows <= _MOST_ROWS or patterns.max() >= ALPHABET:
        raise NcdbenchError("texture codes patterns, not pixels: give it the output of its `prepare`")
    return np.array(patterns, np.uint8, order="C").reshape(rows, COLUMNS)


@cache
def _log_rising(start: float) -> NDArray[np.int64]:
    """log2 of start * (start + 1) * ..., to n factors, for every n that two tables can add up to."""
    logs = np.cumsum(np.log2(start + np.arange(2 * _MOST_ROWS)))
    return np.asarray(np.rint(np.append(0, logs) * _UNITS_A_BIT), np.int64)
