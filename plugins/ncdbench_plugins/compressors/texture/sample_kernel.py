"""Reads a picture between its pixels."""

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.jit import inline, kernel

Floats = NDArray[np.float32]
Points = NDArray[np.complex64]
"""Each is x + iy. Sites are in the unit square, and turns on the unit circle."""

CHANNELS = 3


@inline
def _mirrored(fraction: np.float32, move: np.float32, length: int) -> tuple[np.int32, np.float32]:
    """The pixel before a position, and how far past it that is. The picture is mirrored at its edges."""
    last = np.float32(length - 1)
    inside = max(np.float32(0), last - abs(last - abs(fraction * last + move)))
    pixel = min(np.int32(inside), np.int32(length - 2))
    return pixel, inside - np.float32(pixel)


@kernel
def sample(
    picture: Floats, sites: Points, turns: Points, offsets: Points, start: int, end: int, values: Floats
) -> None:
    """Fills `values[channel, offset, start:end]`, bilinearly, at `turn * offset` pixels from each site."""
    height, width, _ = picture.shape
    flat, right, below = picture.ravel(), np.uint64(CHANNELS), np.uint64(CHANNELS * width)
    sites, turns = sites[start:end], turns[start:end]
    corners = np.empty(len(sites), np.uint64)
    across, down = np.empty(len(sites), np.float32), np.empty(len(sites), np.float32)
    for number, offset in enumerate(offsets):
        # Apart from the reads, this loop is compiled to vector instructions.
        for site in range(len(sites)):
            move = turns[site] * offset
            x, across[site] = _mirrored(sites[site].real, move.real, width)
            y, down[site] = _mirrored(sites[site].imag, move.imag, height)
            corners[site] = CHANNELS * (y * width + x)
        for site in range(len(sites)):
            corner, rightward, downward = corners[site], across[site], down[site]
            for channel in range(CHANNELS):
                at = corner + np.uint64(channel)
                upper = flat[at] + rightward * (flat[at + right] - flat[at])
                lower = flat[at + below] + rightward * (flat[at + below + right] - flat[at + below])
                values[channel, number, np.uint64(start + site)] = upper + downward * (lower - upper)


@kernel
def sample_facing_uphill(
    picture: Floats, sites: Points, turns: Points, offsets: Points, start: int, end: int, values: Floats
) -> None:
    """`sample` of a picture `with_slopes`. It sets `turns` to face uphill, and gives slopes in that frame."""
    sample(picture, sites, turns, np.zeros(1, np.complex64), start, end, values)
    for site in range(start, end):
        slope = complex(values[1, 0, site], values[2, 0, site])
        turns[site] = slope / abs(slope) if slope else 1
    sample(picture, sites, turns, offsets, start, end, values)
    for number in range(len(offsets)):
        across, down = values[1, number, start:end], values[2, number, start:end]
        for site, turn in enumerate(turns[start:end]):
            x, y = across[site], down[site]
            across[site], down[site] = x * turn.real + y * turn.imag, y * turn.real - x * turn.imag


@kernel
def with_slopes(plane: NDArray[np.int32]) -> Floats:
    """Each pixel, with its slope across and down by Scharr's filter, which favours no direction."""
    height, width = plane.shape
    picture = np.empty((height, width, CHANNELS), np.float32)
    for y in range(height):
        up, here, down = plane[max(y - 1, 0)], plane[y], plane[min(y + 1, height - 1)]
        for x in range(width):
            left, right = np.uint64(max(x - 1, 0)), np.uint64(min(x + 1, width - 1))
            falling, rising = down[right] - up[left], up[right] - down[left]
            picture[y, x, 0] = here[x]
            picture[y, x, 1] = (3 * (falling + rising) + 10 * (here[right] - here[left])) / 32
            picture[y, x, 2] = (3 * (falling - rising) + 10 * (down[x] - up[x])) / 32
    return picture
