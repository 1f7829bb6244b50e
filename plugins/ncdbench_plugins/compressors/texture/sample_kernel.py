"""Reads a picture between its pixels."""

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.jit import inline, kernel

Floats = NDArray[np.float32]
Points = NDArray[np.complex64]

CHANNELS = 3


@inline
def _mirrored(position: np.float32, length: int) -> tuple[np.int32, np.float32]:
    """The pixel before a position, and how far past it that is. The picture is mirrored at its edges."""
    last = np.float32(length - 1)
    inside = max(np.float32(0), last - abs(last - abs(position)))
    pixel = min(np.int32(inside), np.int32(length - 2))
    return pixel, inside - np.float32(pixel)


@kernel
def sample(picture: Floats, sites: Points, turns: Points, offsets: Points) -> Floats:
    """Bilinear values at `site + turn * offset`, by channel, offset and site. Points are x + iy."""
    height, width, _ = picture.shape
    flat, right, below = picture.ravel(), np.uint64(CHANNELS), np.uint64(CHANNELS * width)
    values = np.empty((CHANNELS, len(offsets), len(sites)), np.float32)
    corners = np.empty(len(sites), np.uint64)
    across, down = np.empty(len(sites), np.float32), np.empty(len(sites), np.float32)
    for number, offset in enumerate(offsets):
        # Apart from the reads, this loop is compiled to vector instructions.
        for site in range(len(sites)):
            point = sites[site] + turns[site] * offset
            x, across[site] = _mirrored(point.real, width)
            y, down[site] = _mirrored(point.imag, height)
            corners[site] = CHANNELS * (y * width + x)
        for site in range(len(sites)):
            corner, rightward, downward = corners[site], across[site], down[site]
            for channel in range(CHANNELS):
                at = corner + np.uint64(channel)
                upper = flat[at] + rightward * (flat[at + right] - flat[at])
                lower = flat[at + below] + rightward * (flat[at + below + right] - flat[at + below])
                values[channel, number, site] = upper + downward * (lower - upper)
    return values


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
