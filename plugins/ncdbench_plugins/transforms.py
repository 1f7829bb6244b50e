"""The cyclic shifts and the rotation of Coltuc et al., named for what they do."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ncdbench.api import Image, Shape, Transform, hookimpl

_PIXELS_AT_ONCE = 1 << 15


@dataclass(frozen=True)
class _Shift(Transform):
    direction: ClassVar[tuple[int, int]]

    def apply(self, image: Image, step: float) -> Image:
        shifts = [sign * round(step * side) for sign, side in zip(self.direction, image.shape, strict=True)]
        return np.roll(image, shifts, (0, 1))

    def cycle(self, shape: Shape) -> int:
        return max(side for sign, side in zip(self.direction, shape, strict=True) if sign)


@dataclass(frozen=True)
class ShiftX(_Shift):
    """Columns move right and wrap round."""

    name = "shift-x"
    direction = (0, 1)


@dataclass(frozen=True)
class ShiftY(_Shift):
    """Rows move down and wrap round."""

    name = "shift-y"
    direction = (1, 0)


@dataclass(frozen=True)
class ShiftDiag(_Shift):
    """Down and to the right."""

    name = "shift-diag"
    direction = (1, 1)


@dataclass(frozen=True)
class ShiftAntidiag(_Shift):
    """Down and to the left."""

    name = "shift-antidiag"
    direction = (1, -1)


@dataclass(frozen=True)
class Rotate(Transform):
    """Anticlockwise about the centre, nearest neighbour, on the periodically extended image."""

    name = "rotate"

    def apply(self, image: Image, step: float) -> Image:
        # Fixed point picks the same pixels on every machine; bands keep the indices in the CPU's cache.
        cos, sin = (round(wave(math.tau * step) * (1 << 31)) for wave in (math.cos, math.sin))
        height, width = image.shape
        across = 2 * np.arange(width) - (width - 1)
        down = 2 * np.arange(height)[:, None] - (height - 1)
        row_across, column_across = sin * across + (height << 31), cos * across + (width << 31)
        pixels, rotated = image.ravel(), np.empty(image.shape, np.uint8)
        band = max(1, _PIXELS_AT_ONCE // width)
        for top in range(0, height, band):
            rows = ((row_across + cos * down[top : top + band]) >> 32).astype(np.int32)
            columns = ((column_across - sin * down[top : top + band]) >> 32).astype(np.int32)
            # NumPy vectorises division by a constant, but not the remainder.
            rows -= rows // height * height
            columns -= columns // width * width
            rotated[top : top + band] = pixels.take(rows * width + columns)
        return rotated


@hookimpl
def ncdbench_transforms() -> list[type[Transform]]:
    return [ShiftX, ShiftY, ShiftDiag, ShiftAntidiag, Rotate]
