"""What an image holds around a fixed number of sites, in each band of scales, turned to face uphill."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Image
from ncdbench_plugins.compressors.texture.sample_kernel import (
    Floats,
    sample,
    sample_facing_uphill,
    with_slopes,
)

SITES = 3072
LEVELS_A_BAND = 1, 3, 3
"""How many pyramid levels share each band's sites. Each level has half the pixels of the one before."""
_COLOUR_LEVELS = 2, 4
"""For the last two bands. Cameras and JPEG keep little colour at the finest scale."""

INNER, OUTER, RINGS, CENTRE = slice(0, 8), slice(8, 16), slice(0, 16), 16
"""Where a site's samples are. Each ring starts ahead, which is uphill, and goes round by `AROUND`."""
AHEAD, BEHIND = 0, 4
AROUND = np.exp(2j * np.pi * np.arange(8) / 8).astype(np.complex64)
_OFFSETS = np.concatenate([1.7 * AROUND, 4 * AROUND, [0]]).astype(np.complex64)
_COLOUR_OFFSETS = _OFFSETS[[AHEAD, BEHIND, CENTRE]]

_TONES = np.rint(4096 * np.sqrt(np.arange(256) + 4)).astype(int).tolist()
"""A square root evens out contrast between light and shade. Whole numbers keep a flat area exactly flat."""
BLACK = _TONES[0]
_LONGEST_ASPECT = 16

_GOLDEN = (math.sqrt(5) - 1) / 2
_SITES = (np.arange(SITES) * _GOLDEN % 1 + 1j * (np.arange(SITES) + 0.5) / SITES).astype(np.complex64)
"""A golden-ratio lattice on the unit square is even, but has no period for a weave to fall in step with."""


class Band(NamedTuple):
    """Each array has a row for each sample, and a column for each site."""

    tone: Floats
    uphill: Floats
    """The slope at a sample, in the direction of the slope at the centre."""
    sideways: Floats
    colour: Floats
    """Red, green and blue, each ahead, behind and at the centre. Without colour, one grey stands for all."""


def read_bands(image: Image, size: int) -> Iterator[Band]:
    picture = PIL.Image.fromarray(image)
    shapes = _level_shapes(picture, size)
    greys = _pyramid(_roughly(picture, shapes[0]).convert("L").point(_TONES, "I"), shapes)
    colours: list[Image | None] = [None] * len(LEVELS_A_BAND)
    if image.ndim == 3:
        shapes = [shapes[level] for level in _COLOUR_LEVELS]
        colours[-len(shapes) :] = _pyramid(_roughly(picture, shapes[0]), shapes)
    for levels, colour in zip(LEVELS_A_BAND, colours, strict=True):
        yield _band(list(islice(greys, levels)), colour)


def _band(greys: Sequence[NDArray[np.int32]], colour: Image | None) -> Band:
    sites = np.concatenate([_SITES[number :: len(greys)] for number in range(len(greys))])
    samples, turns = np.empty((3, len(_OFFSETS), SITES), np.float32), np.ones(SITES, np.complex64)
    for number, grey in enumerate(greys):
        start, end = (SITES * each // len(greys) for each in (number, number + 1))
        sample_facing_uphill(with_slopes(grey), sites, turns, _OFFSETS, start, end, samples)
    tone, uphill, sideways = samples
    if colour is None:
        return Band(tone, uphill, sideways, np.ones((3, len(_COLOUR_OFFSETS), 1), np.float32))
    colours = np.empty((3, len(_COLOUR_OFFSETS), SITES), np.float32)
    sample(np.array(_TONES, np.float32).take(colour), sites, turns, _COLOUR_OFFSETS, 0, SITES, colours)
    return Band(tone, uphill, sideways, colours)


def _level_shapes(picture: PIL.Image.Image, size: int) -> list[tuple[int, int]]:
    """Widths and heights, from about `size` squared pixels in the picture's proportions."""
    stretch = math.sqrt(min(max(picture.width / picture.height, 1 / _LONGEST_ASPECT), _LONGEST_ASPECT))
    width, height = (size * stretch, size / stretch) if size else picture.size
    scales = (2 ** (-level / 2) for level in range(sum(LEVELS_A_BAND)))
    return [(max(2, round(width * scale)), max(2, round(height * scale))) for scale in scales]


def _roughly(picture: PIL.Image.Image, shape: tuple[int, int]) -> PIL.Image.Image:
    """No less than twice this shape, by averaging whole blocks: quick on a camera's photograph."""
    width, height = shape
    return picture.reduce((max(1, picture.width // (2 * width)), max(1, picture.height // (2 * height))))


def _pyramid(picture: PIL.Image.Image, shapes: Sequence[tuple[int, int]]) -> Iterator[NDArray[Any]]:
    for shape in shapes:
        picture = picture.resize(shape, PIL.Image.Resampling.BICUBIC)
        yield np.asarray(picture)
