"""What an image holds around a fixed number of sites, in each band of scales, turned to face uphill."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Image
from ncdbench_plugins.compressors.texture.sample_kernel import Floats, Points, sample, with_slopes

SITES = 3072
BANDS = (0,), (1, 2, 3), (4, 5, 6)
"""The pyramid levels that share each band's sites. Each level has half the pixels of the one before."""
_COLOUR_LEVELS = 2, 4
"""For the last two bands. Cameras and JPEG keep little colour at the finest scale."""

INNER, OUTER, RINGS, CENTRE = slice(0, 8), slice(8, 16), slice(0, 16), 16
"""Where a site's samples are. Each ring starts uphill, and goes round by `AROUND`."""
AROUND = np.exp(2j * np.pi * np.arange(8) / 8).astype(np.complex64)
_OFFSETS = np.concatenate([1.7 * AROUND, 4 * AROUND, [0]]).astype(np.complex64)
_COLOUR_OFFSETS = _OFFSETS[[0, 4, CENTRE]]

_TONES = np.rint(4096 * np.sqrt(np.arange(256) + 4)).astype(np.int32)
"""A square root evens out contrast between light and shade. Whole numbers keep a flat area exactly flat."""
_LONGEST_ASPECT = 16

# A golden-ratio lattice on the unit square is even, but has no period for a weave to fall in step with.
_ACROSS = (np.arange(SITES) * (math.sqrt(5) - 1) / 2 % 1).astype(np.float32)
_DOWN = ((np.arange(SITES) + 0.5) / SITES).astype(np.float32)


class Band(NamedTuple):
    """Each array has a row for each sample, and a column for each site."""

    tone: Floats
    uphill: Floats
    """The slope at a sample, in the direction of the slope at the centre."""
    sideways: Floats
    colour: Floats | None
    """Red, green and blue, each uphill, downhill and at the centre."""


def read_bands(image: Image, size: int) -> Iterator[Band]:
    picture = PIL.Image.fromarray(image)
    shapes = _level_shapes(picture, size)
    tones = _TONES.take(np.asarray(_roughly(picture, shapes[0]).convert("L")))
    greys = [with_slopes(level) for level in _pyramid(PIL.Image.fromarray(tones), shapes)]
    colours: list[Floats | None] = [None] * len(BANDS)
    if image.ndim == 3:
        shapes = [shapes[level] for level in _COLOUR_LEVELS]
        pyramid = _pyramid(_roughly(picture, shapes[0]), shapes)
        colours[-len(shapes) :] = [_TONES.take(level).astype(np.float32) for level in pyramid]
    for levels, colour in zip(BANDS, colours, strict=True):
        yield _band([greys[level] for level in levels], colour)


def _band(greys: Sequence[Floats], colour: Floats | None) -> Band:
    samples = np.empty((3, len(_OFFSETS), SITES), np.float32)
    turns = np.ones(SITES, np.complex64)
    for number, grey in enumerate(greys):
        share = slice(number, None, len(greys))
        sites = _sites(grey, share)
        _, (across,), (down,) = sample(grey, sites, sites, _OFFSETS[CENTRE:])
        slope = across + 1j * down
        np.divide(slope, abs(slope), out=turns[share], where=slope != 0)
        samples[..., share] = sample(grey, sites, turns[share].copy(), _OFFSETS)
    tone, across, down = samples
    cos, sin = turns.real.copy(), turns.imag.copy()
    if colour is not None:
        colour = sample(colour, _sites(colour, slice(None)), turns, _COLOUR_OFFSETS)
    return Band(tone, across * cos + down * sin, down * cos - across * sin, colour)


def _sites(level: Floats, share: slice) -> Points:
    height, width, _ = level.shape
    return np.asarray(_ACROSS[share] * (width - 1) + 1j * _DOWN[share] * (height - 1), np.complex64)


def _level_shapes(picture: PIL.Image.Image, size: int) -> list[tuple[int, int]]:
    """Widths and heights, from about `size` squared pixels in the picture's proportions."""
    stretch = math.sqrt(min(max(picture.width / picture.height, 1 / _LONGEST_ASPECT), _LONGEST_ASPECT))
    width, height = (size * stretch, size / stretch) if size else picture.size
    scales = (2 ** (-level / 2) for level in range(BANDS[-1][-1] + 1))
    return [(max(2, round(width * scale)), max(2, round(height * scale))) for scale in scales]


def _roughly(picture: PIL.Image.Image, shape: tuple[int, int]) -> PIL.Image.Image:
    """No less than twice this shape, by averaging whole blocks: quick on a camera's photograph."""
    width, height = shape
    return picture.reduce((max(1, picture.width // (2 * width)), max(1, picture.height // (2 * height))))


def _pyramid(picture: PIL.Image.Image, shapes: Sequence[tuple[int, int]]) -> Iterator[NDArray[Any]]:
    for shape in shapes:
        picture = picture.resize(shape, PIL.Image.Resampling.BICUBIC)
        yield np.asarray(picture)
