"""Small steps on pixels."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Shape

Plane = NDArray[Any]

CELL = 6
_GRAIN = 3.0


def grey_of(image: Plane) -> Plane:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image


def resized(plane: Plane, shape: Shape) -> Plane:
    if plane.shape[:2] == shape:
        return plane
    # Halving is many times quicker than any other shrinking.
    while plane.shape[0] > 3 * shape[0] and plane.shape[1] > 3 * shape[1]:
        plane = cv2.resize(plane, (plane.shape[1] // 2, plane.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    shrinks = shape[0] * shape[1] < plane.shape[0] * plane.shape[1]
    return cv2.resize(plane, shape[::-1], interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


def scaled_shape(shape: Shape, factor: float) -> Shape:
    return max(1, round(shape[0] * factor)), max(1, round(shape[1] * factor))


def with_pixels(plane: Plane, pixels: float) -> Plane:
    return resized(plane, scaled_shape(plane.shape, (pixels / (plane.shape[0] * plane.shape[1])) ** 0.5))


def within(plane: Plane, pixels: float) -> Plane:
    return with_pixels(plane, min(pixels, plane.shape[0] * plane.shape[1]))


def stretched(grey: Plane) -> Plane:
    """From black to white, whatever the exposure."""
    return cv2.normalize(grey, np.empty_like(grey), 0, 255, cv2.NORM_MINMAX)


def blurred(plane: Plane, sigma: float) -> Plane:
    side = 2 * round(2.5 * sigma) + 1
    return cv2.GaussianBlur(plane, (side, side), sigma)


def local_mean(plane: Plane, side: int) -> Plane:
    return cv2.blur(plane, (side, side))


def local_range(plane: Plane, side: int) -> tuple[Plane, Plane]:
    """The least and the greatest value around each pixel."""
    square = np.ones((side, side), np.uint8)
    return cv2.erode(plane, square), cv2.dilate(plane, square)


def detail_of(grey: Plane, grain: float = _GRAIN) -> Plane:
    """Fine structure, at a strength of about 1 whatever its contrast, unless it is as faint as grain."""
    band = blurred(grey.astype(np.float32), 0.8)
    band -= local_mean(band, 7)
    return np.asarray(band / cv2.sqrt(local_mean(band * band, 7) + grain**2))


def cells(plane: Plane) -> Plane:
    """The mean of each small square."""
    return resized(plane.astype(np.float32, copy=False), scaled_shape(plane.shape, 1 / CELL))


def correlation(first: Plane, second: Plane) -> float:
    """Of two planes with means of about 0."""
    return float(np.vdot(first, second) / (cv2.norm(first) * cv2.norm(second) + 1e-9))
