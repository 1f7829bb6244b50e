"""Orders in which an image's pixels become a stream of bytes."""

from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Scan = Literal["row", "column", "hilbert"]

# For each of the curve's four orientations: where its quadrants lie, in order, and their own orientations.
_QUADRANT_ROW = np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 0, 0], [1, 0, 0, 1]], np.int32)
_QUADRANT_COLUMN = np.array([[0, 0, 1, 1], [0, 1, 1, 0], [1, 0, 0, 1], [1, 1, 0, 0]], np.int32)
_QUADRANT_ORIENTATION = np.array([[1, 0, 0, 2], [0, 1, 1, 3], [3, 2, 2, 0], [2, 3, 3, 1]], np.uint8)


@lru_cache(maxsize=4)
def _hilbert_order(height: int, width: int) -> NDArray[np.int32]:
    """The Hilbert curve of the enclosing power-of-two square, less the parts outside the image."""
    rows, columns, orientations = np.zeros(1, np.int32), np.zeros(1, np.int32), np.zeros(1, np.uint8)
    for level in reversed(range((max(height, width) - 1).bit_length())):
        rows = rows[:, None] + (_QUADRANT_ROW[orientations] << level)
        columns = columns[:, None] + (_QUADRANT_COLUMN[orientations] << level)
        inside = (rows < height) & (columns < width)
        rows, columns = rows[inside], columns[inside]
        orientations = _QUADRANT_ORIENTATION[orientations][inside]
    return rows * width + columns


def to_stream(image: NDArray[np.uint8], scan: Scan) -> bytes:
    """A colour pixel's three bytes stay together."""
    if scan == "hilbert":
        return image.reshape(-1, *image.shape[2:])[_hilbert_order(*image.shape[:2])].tobytes()
    return (image if scan == "row" else image.swapaxes(0, 1)).tobytes()


def from_stream(data: bytes, shape: tuple[int, ...], scan: Scan) -> NDArray[np.uint8]:
    height, width, *channels = shape
    stream = np.frombuffer(data, np.uint8).reshape(-1, *channels)
    if scan == "hilbert":
        pixels = np.empty_like(stream)
        pixels[_hilbert_order(height, width)] = stream
        return pixels.reshape(shape)
    if scan == "row":
        return stream.reshape(shape).copy()
    return stream.reshape(width, height, *channels).swapaxes(0, 1).copy()
