"""The lossy step: each site becomes a row of patterns, and a pattern is a few coarsely graded traits.

Every trait is a ratio of samples in a frame that turns with the image, so neither turning nor exposure
changes it. A trait's range is about its 5th to 95th percentile on the tuning images of docs/texture.md.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image
from ncdbench_plugins.compressors.texture.sample_kernel import Floats
from ncdbench_plugins.compressors.texture.sites import (
    AHEAD,
    AROUND,
    BEHIND,
    BLACK,
    CENTRE,
    INNER,
    LEVELS_A_BAND,
    OUTER,
    RINGS,
    SITES,
    Band,
    read_bands,
)

Grades = NDArray[np.uint8]

_GRADES, _CONTRASTS = 6, 12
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
_BANDS = len(LEVELS_A_BAND)
COLUMNS = _BANDS * len(_TRIPLES) + 3
"""Each band's triples; then the change of colour in two bands; then contrast and tint."""

_FLOOR = 1
"""Keeps a flat area's ratios finite. It is under a hundredth of a grey level."""


def patterns(image: Image, size: int) -> Image:
    """A row for each site."""
    shapes, changes, overall = [], [], np.empty(SITES, np.uint8)
    for number, band in enumerate(read_bands(image, size)):
        steepness = np.sqrt(band.uphill**2 + band.sideways**2) + _FLOOR
        typical = _mean(steepness[RINGS])
        traits = _tone_traits(band.tone, typical) | _slope_traits(band, steepness, typical)
        shapes += [(traits[a] * _GRADES + traits[b]) * _GRADES + traits[c] for a, b, c in _TRIPLES]
        if number > 0:
            changes.append(_colour_change(band.colour))
        # Lighting moves contrast and tint most, so they share one column and count for little.
        if number < _BANDS - 1:
            # Resampling overshoots at a hard edge, to below black.
            whole = _graded(np.log(typical / np.maximum(band.tone[CENTRE], BLACK)), -5.5, -1.5, _CONTRASTS)
        else:
            whole = _CONTRASTS + _tint(band.colour)
        overall[number::_BANDS] = whole[::_BANDS]
    return np.stack(np.broadcast_arrays(*shapes, *changes, overall), axis=1)


def _tone_traits(tone: Floats, typical: Floats) -> dict[str, Grades]:
    """From the heights of the two rings above the centre."""
    inner, outer = tone[INNER] - tone[CENTRE], tone[OUTER] - tone[CENTRE]
    near, far = _mean(abs(inner)) + _FLOOR, _mean(abs(outer)) + _FLOOR
    return {
        "rise": _graded(inner[AHEAD] / near, -1, 2.7),
        "fall": _graded(inner[BEHIND] / near, -2.8, 1),
        "lopsided": _graded(_mean(abs(inner[:BEHIND] - inner[BEHIND:])) / near, 0.5, 1.99),
        "hollow": _graded(_mean(outer) / far, -0.995, 0.995),
        "tilt": _graded((outer[1] + outer[7] - outer[3] - outer[5]) / far, -3.2, 4.8),
        "rough": _graded(_mean(abs(outer - np.roll(outer, 1, axis=0))) / far, 0.5, 1.7),
        "relief": _graded(_balance(near, typical), -0.4, 0.35),
    }


def _slope_traits(band: Band, steepness: Floats, typical: Floats) -> dict[str, Grades]:
    """From the slopes on the two rings: where they point, and how steep they are."""
    uphill, sideways, steep = band.uphill[RINGS], band.sideways[RINGS], steepness[RINGS]
    near, far = _mean(steep[INNER]), _mean(steep[OUTER])
    cosine = uphill / steep
    # With its angle doubled, a slope adds to its opposite: the two sides of a stripe.
    doubled_along, doubled_across = 2 * _mean(uphill * cosine) - typical, 2 * _mean(sideways * cosine)
    outward = _mean(uphill[OUTER] * AROUND.real[:, None] + sideways[OUTER] * AROUND.imag[:, None])
    return {
        "behind": _graded(cosine[INNER][BEHIND], -0.99, 0.99),
        "behind_far": _graded(cosine[OUTER][BEHIND], -0.99, 0.99),
        "agreement": _graded(_mean(uphill[INNER]) / near, -0.4, 0.96),
        "parallel": _graded(_mean(cosine[OUTER] ** 2), 0.28, 0.86),
        "coherence": _graded(np.sqrt(doubled_along**2 + doubled_across**2) / typical, 0.1, 0.9),
        "outward": _graded(outward / far, -0.65, 0.65),
        "even": _graded(typical / steep.max(axis=0), 0.25, 0.6),
        "steeper_inside": _graded(_balance(near, far), -0.45, 0.3),
        "steeper_ahead": _graded(_balance(steep[OUTER][AHEAD], steepness[CENTRE]), -0.8, 0.8),
        "busy": _graded(_balance(typical, _mean(typical)), -0.55, 0.3),
    }


def _colour_change(colour: Floats) -> Grades:
    """How much redder and yellower it gets as it gets lighter."""
    change = _opponents(colour[:, 0] - colour[:, 1])
    redder, yellower = _graded(change[:2] / (abs(change).sum(axis=0) + _FLOOR), -0.3, 0.3, 8)
    amount = abs(change[:2]).sum(axis=0) + _FLOOR
    strength = _graded(_balance(amount, _mean(amount)), -0.3, 0.2, 3)
    return np.asarray((redder * 8 + yellower) * 3 + strength)


def _tint(colour: Floats) -> Grades:
    opponents = _opponents(colour[:, 2])
    tint = opponents[:2] / opponents[2]
    # Most colours are pale, so the grades are finest near grey.
    redness, yellowness = _graded(np.sign(tint) * np.sqrt(abs(tint)), -0.4, 0.4, 14)
    return np.asarray(redness * 14 + yellowness)


def _opponents(colour: Floats) -> Floats:
    red, green, blue = colour
    return np.array([red - green, (red + green) / 2 - blue, (red + green + blue) / 3])


def _mean(rows: Floats) -> Any:
    """On arrays this small, `np.mean` spends as long checking as adding."""
    return np.add.reduce(rows) / len(rows)


def _balance(first: Floats, second: Any) -> Floats:
    """From -1 to 1, as the first is much less or much more than the second."""
    return np.asarray((first - second) / (first + second))


def _graded(values: Floats, low: float, high: float, grades: int = _GRADES) -> Grades:
    """The first grade is below `low`, the last is above `high`, and the rest are equal steps between."""
    steps = (values - low) * ((grades - 2) / (high - low)) + 1
    return np.asarray(np.minimum(np.maximum(steps, 0), grades - 1), np.uint8)
