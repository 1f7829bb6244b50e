"""The lossy step before coding: a plain frame is cut off, and the rest shrunk and normalised."""

import math

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Image

_SAMPLES_A_ROW = 256
_NESTED_FRAMES = 2
_EDGE_COVER = 0.5
_PLAIN = 2.0
"""The mean distance from the frame's grey, in levels, below which a row or column is part of the frame."""
_WIDEST_FRAME = 0.3
_LONGEST_ASPECT = 4.0
_TONE_POWER = 0.4
_BLACK = 0.1
"""Added to each grey, as a fraction of the mean, so that the tone curve does not magnify noise in black."""
_GAIN = 75.0
_CONTRAST = 10.0, 48.0
"""The least and greatest standard deviation of a thumbnail, in levels."""
_GREATEST_STRETCH = 4.0


def without_frame(image: Image) -> Image:
    """The image less any frame of one grey, cut equally from opposite sides so that a plain sky stays."""
    for _ in range(_NESTED_FRAMES):
        top, left = _margin(image), _margin(image.T)
        if not (top or left):
            break
        image = image[top : image.shape[0] - top, left : image.shape[1] - left]
    return image


def _margin(image: Image) -> int:
    """How many rows are frame at both the top and the bottom."""
    deepest = int(len(image) * _WIDEST_FRAME) + 1
    sampled = image[:, :: max(1, image.shape[1] // _SAMPLES_A_ROW)]
    sides = np.array([sampled[:deepest], sampled[::-1][:deepest]], np.float32)
    distance = np.abs(sides - np.median(sides[:, 0]))
    margin = int((distance.mean(axis=2).max(axis=0) < _PLAIN).argmin())
    # A frame ends in a straight edge. A backdrop does not, and cutting it would depend on every speck.
    inside = distance[:, min(margin + 1 + len(image) // 100, deepest - 1)]
    return margin if (inside > 4 * _PLAIN).mean(axis=1).max() > _EDGE_COVER else 0


def thumbnail(image: Image, size: int) -> Image:
    """About `size` squared pixels in the image's proportions, whatever its exposure."""
    height, width = image.shape
    stretch = math.sqrt(min(max(width / height, 1 / _LONGEST_ASPECT), _LONGEST_ASPECT))
    grey = _resized(image, round(size / stretch), round(size * stretch))
    tone = _GAIN * (grey / (grey.mean() + 1) + _BLACK) ** _TONE_POWER
    tone -= tone.mean()
    if contrast := tone.std():
        tone *= min(np.clip(contrast, *_CONTRAST) / contrast, _GREATEST_STRETCH)
    return np.asarray(np.clip(np.rint(128 + tone), 0, 255), np.uint8)


def _resized(image: Image, height: int, width: int) -> NDArray[np.float64]:
    picture = PIL.Image.fromarray(image)
    across, down = max(1, picture.width // (6 * width)), max(1, picture.height // (6 * height))
    box = 0, 0, picture.width / across, picture.height / down
    # Whole-number reduction is much the quicker; floats then keep the detail of a dim picture.
    reduced = picture.reduce((across, down)).convert("F")
    return np.asarray(reduced.resize((width, height), PIL.Image.Resampling.BILINEAR, box), np.float64)
