"""The lossy step: each site becomes a row of patterns, and a pattern is a few coarsely graded traits.

Every trait is a ratio of samples in a frame that turns with the image, so neither turning nor exposure
changes it. A trait's range is about its 5th to 95th percentile on the tuning images of docs/texture.md.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image
from ncdbench_plugins.compressors.texture.sample_kernel import Floats
from ncdbench_plugins.compressors.texture.sites import (
    AROUND,
    LEVELS_A_BAND,
    CENTRE,
    INNER,
    OUTER,
    RINGS,
    SITES,
    Band,
    read_bands,
)

Grades = NDArray[np.uint8]

_GRADES = 6
ALPHABET = _GRADES**3
_TRIPLES = (
    ("hollow", "fall", "behind_far"),
    ("hollow", "steeper_ahead", "relief"),
    ("hollow", "rough", "rise"),
    ("parallel", "tilt", "behind_far"),
    ("parallel", "lopsided", "fall"),
    ("parallel", "lopsided", "behind_far"),
    ("behind", "behind_far", "steeper_ahead"),
    ("even", "steeper_inside", "busy"),
    ("even", "outward", "relief"),
    ("agreement", "coherence", "behind_far"),
)
COLUMNS = len(LEVELS_A_BAND) * len(_TRIPLES) + 4
"""Each band's triples; then contrast, colour, and the change of colour in two bands."""

_FLOOR = 1
"""Keeps a flat area's ratios finite. It is under a hundredth of a grey level."""
_FRONT, _BACK = 0, 4


def patterns(image: Image, size: int) -> Image:
    columns, contrasts, colours = [], [], []
    for number, band in enumerate(read_bands(image, size)):
        steepness = np.sqrt(band.uphill**2 + band.sideways**2) + _FLOOR
        traits = _shape_traits(band, steepness) | _slope_traits(band, steepness)
        columns += [(traits[a] * _GRADES + traits[b]) * _GRADES + traits[c] for a, b, c in _TRIPLES]
        contrasts.append((steepness[RINGS].mean(axis=0) / band.tone[CENTRE])[number :: len(LEVELS_A_BAND)])
        colours.append(band.colour)
    columns.append(_graded(np.log(np.concatenate(contrasts)), -5.5, -1.5, 12))
    return np.stack([*columns, *_colour_patterns(*colours[-2:])], axis=1)


def _shape_traits(band: Band, steepness: Floats) -> dict[str, Grades]:
    """From the heights of the two rings above the centre."""
    inner, outer = band.tone[INNER] - band.tone[CENTRE], band.tone[OUTER] - band.tone[CENTRE]
    near, far = abs(inner).mean(axis=0) + _FLOOR, abs(outer).mean(axis=0) + _FLOOR
    return {
        "rise": _graded(inner[_FRONT] / near, -1, 2.7),
        "fall": _graded(inner[_BACK] / near, -2.8, 1),
        "lopsided": _graded(abs(inner[:_BACK] - inner[_BACK:]).mean(axis=0) / near, 0.5, 1.99),
        "hollow": _graded(outer.mean(axis=0) / far, -0.995, 0.995),
        "tilt": _graded((outer[1] + outer[7] - outer[3] - outer[5]) / far, -3.2, 4.8),
        "rough": _graded(abs(outer - np.roll(outer, 1, axis=0)).mean(axis=0) / far, 0.5, 1.7),
        "relief": _graded(_balance(near, steepness[RINGS].mean(axis=0)), -0.4, 0.35),
    }


def _slope_traits(band: Band, steepness: Floats) -> dict[str, Grades]:
    """From the slopes on the two rings: where they point, and how steep they are."""
    uphill, sideways, steep = band.uphill[RINGS], band.sideways[RINGS], steepness[RINGS]
    near, far = steep[INNER].mean(axis=0), steep[OUTER].mean(axis=0)
    mean = (near + far) / 2
    cosine = uphill / steep
    # With its angle doubled, a slope adds to its opposite: the two sides of a stripe.
    doubled_along = (2 * uphill * cosine - steep).mean(axis=0)
    doubled_across = (2 * sideways * cosine).mean(axis=0)
    outward = (uphill[OUTER] * AROUND.real[:, None] + sideways[OUTER] * AROUND.imag[:, None]).mean(axis=0)
    return {
        "behind": _graded(cosine[INNER][_BACK], -0.99, 0.99),
        "behind_far": _graded(cosine[OUTER][_BACK], -0.99, 0.99),
        "agreement": _graded(uphill[INNER].mean(axis=0) / near, -0.4, 0.96),
        "parallel": _graded((cosine[OUTER] ** 2).mean(axis=0), 0.28, 0.86),
        "coherence": _graded(np.sqrt(doubled_along**2 + doubled_across**2) / mean, 0.1, 0.9),
        "outward": _graded(outward / far, -0.65, 0.65),
        "even": _graded(mean / steep.max(axis=0), 0.25, 0.6),
        "steeper_inside": _graded(_balance(near, far), -0.45, 0.3),
        "steeper_ahead": _graded(_balance(steep[OUTER][_FRONT], steepness[CENTRE]), -0.8, 0.8),
        "busy": _graded(_balance(mean, mean.mean()), -0.55, 0.3),
    }


def _colour_patterns(*bands: Floats | None) -> Iterator[Grades]:
    """How colour changes as the tone rises, in each band; then the colour itself. Grey has neither."""
    for colour in bands:
        red, green, blue = np.ones((3, 3, SITES), np.float32) if colour is None else colour
        opponents = np.array([red - green, (red + green) / 2 - blue, (red + green + blue) / 3])
        ahead, behind, centre = opponents.transpose(1, 0, 2)
        change = ahead - behind
        redder, yellower, _ = change / (abs(change).sum(axis=0) + _FLOOR)
        chroma = abs(change[:2]).sum(axis=0) + _FLOOR
        strength = _graded(_balance(chroma, chroma.mean()), -0.3, 0.2, 3)
        yield (_graded(redder, -0.3, 0.3, 8) * 8 + _graded(yellower, -0.3, 0.3, 8)) * 3 + strength
    tint = centre[:2] / centre[2]
    # Most colours are pale, so the grades are finest near grey.
    redness, yellowness = _graded(np.sign(tint) * np.sqrt(abs(tint)), -0.4, 0.4, 14)
    yield redness * 14 + yellowness


def _balance(first: Floats, second: Any) -> Floats:
    """From -1 to 1, as the first is much less or much more than the second."""
    return np.asarray((first - second) / (first + second))


def _graded(values: Floats, low: float, high: float, grades: int = _GRADES) -> Grades:
    """The first grade is below `low`, the last is above `high`, and the rest are equal steps between."""
    return ((values - low) * ((grades - 2) / (high - low)) + 1).clip(0, grades - 1).astype(np.uint8)
