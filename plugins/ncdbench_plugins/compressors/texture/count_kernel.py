"""The loops that count patterns, size pairs from their counts, and write or read the stream."""

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image
from ncdbench_plugins.compressors.native.jit import kernel, lean_kernel
from ncdbench_plugins.compressors.native.range_kernel import MODE, READ, TOTAL, Bytes, State, advance, target

Counts = NDArray[np.uint16]


@lean_kernel
def count(rows: Image, counts: Counts) -> None:
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            counts[column, rows[row, column]] += 1


@lean_kernel
def sum_over_pairs(
    firsts: Counts, seconds: Counts, values: NDArray[np.int64], sums: NDArray[np.int64]
) -> None:
    """For each first row and each second, the sum of `values` at the two rows added."""
    last = len(seconds) - 1
    # Four seconds at a time stay in the nearest cache, and share each count read from a first.
    for a in range(0, len(seconds), 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        for first in range(len(firsts)):
            with_a = with_b = with_c = with_d = 0
            for cell in range(firsts.shape[1]):
                seen = firsts[first, cell]
                with_a += values[seen + seconds[a, cell]]
                with_b += values[seen + seconds[b, cell]]
                with_c += values[seen + seconds[c, cell]]
                with_d += values[seen + seconds[d, cell]]
            sums[first, a], sums[first, b], sums[first, c], sums[first, d] = with_a, with_b, with_c, with_d


@kernel
def code(state: State, stream: Bytes, rows: Image, alphabet: int) -> None:
    """Writes the patterns, or reads them into `rows`."""
    # Twice the count, plus one.
    weights = np.ones((rows.shape[1], alphabet), np.int64)
    for row in range(len(rows)):
        total = 2 * row + alphabet
        for column in range(rows.shape[1]):
            weight = weights[column]
            if state[MODE] == READ:
                pattern, reached, point = 0, weight[0], target(state)
                while reached * TOTAL // total <= point:
                    pattern += 1
                    reached += weight[pattern]
                rows[row, column] = pattern
            pattern = rows[row, column]
            below = weight[:pattern].sum()
            advance(state, stream, below * TOTAL // total, (below + weight[pattern]) * TOTAL // total)
            weight[pattern] += 2
