"""The pixel model: three forecasts, each with its own width, mixed by how well they did nearby.

- *own* predicts from the image's earlier pixels;
- *rigid* adds what the same prediction missed in the aligned reference, times a local gain;
- *elastic* adds a blend of the reference's details from the displacements that fitted best above.

Only +, -, *, / and square roots decide a probability, so that machines agree on a stream.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.jit import inline, lean_kernel
from ncdbench_plugins.compressors.native.range_kernel import (
    MEASURE,
    MODE,
    READ,
    TOTAL,
    Bytes,
    State,
    advance,
    start,
    target,
)
from ncdbench_plugins.compressors.patch.motion_kernel import REACH, blend_row, start_motion
from ncdbench_plugins.compressors.patch.plane_kernel import MID_GREY, Plane, clamp, predict

Triple = tuple[float, float, float]
"""One number for each forecast: own, rigid, elastic."""
Mixture = tuple[Triple, Triple, Triple]
"""The forecasts' means, widths and shares."""
Memory = NDArray[np.float64]
"""Running means at each column's latest pixel, with a spare column at either end."""

_OWN, _RIGID, _ELASTIC, _OWN_SHARE, _RIGID_SHARE, _ELASTIC_SHARE, _PRODUCT, _SQUARE = range(8)
"""A memory's fields: three absolute errors, three shares, and the two moments behind the rigid gain."""
_FIRST_MEMORY = 3.0, 0.0, 3.0, 1 / 3, 1 / 3, 1 / 3, 0.0, 0.0

_ERROR_RATE = 0.3
_GAIN_RATE = 0.06
_HABIT_RATE = 0.01
_HABIT_FLOOR = 0.01
_HABIT_PULL = 0.02
_WIDTH_PER_ERROR = 2.0
_LEAST_WIDTH = 0.03
_LEAK = 0.96
"""Below 1, a detail keeps some of its pixel's brightness, so that regions must agree in tone as well."""
_ELASTIC_RATE = 0.2
_ELASTIC_GAIN = 0.95
_ELASTIC_PER_ERROR = 0.9
_ELASTIC_PER_DOUBT = 1.0
_ELASTIC_LEAST_WIDTH = 0.5

_NOTHING = np.zeros((0, 0), np.float32)


def code_pixels(state: State, stream: Bytes, image: Plane, taps: Plane, reference: Plane | None) -> float:
    """Measures, writes or reads `image`, and gives its bits. A reference is already aligned with it."""
    motion = _NOTHING if reference is None else start_motion(image.shape[1])
    return _code(state, stream, image, taps, reference, motion, _NOTHING)


def bits_by_pixel(image: Plane, taps: Plane, reference: Plane | None) -> Plane:
    """What each pixel costs when the reference may not bend, so that only a true copy helps."""
    slices = np.empty_like(image)
    _code(start(MEASURE), np.empty(0, np.uint8), image, taps, reference, _NOTHING, slices)
    return np.asarray(np.log2(TOTAL / slices))


def _code(
    state: State,
    stream: Bytes,
    image: Plane,
    taps: Plane,
    reference: Plane | None,
    motion: Plane,
    slices: Plane,
) -> float:
    height, width = image.shape
    surprise = detail = _NOTHING
    if reference is not None:
        surprise = np.empty_like(reference)
        detail = np.empty((height + 2 * REACH, width + 2 * REACH), np.float32)
        _describe(reference, taps, surprise, detail)
    memory = np.empty((width + 2, len(_FIRST_MEMORY)))
    memory[:] = _FIRST_MEMORY
    rows = np.zeros((3, width), np.float32)
    return _code_rows(state, stream, image, taps, surprise, detail.ravel(), memory, motion, rows, slices)


@inline
def _detail(grey: float, predicted: float) -> float:
    return grey - MID_GREY - _LEAK * (predicted - MID_GREY)


@lean_kernel
def _describe(reference: Plane, taps: Plane, surprise: Plane, detail: Plane) -> None:
    """What the prediction misses at each pixel of the reference, and its details in a repeated margin."""
    height, width = reference.shape
    for row in range(height):
        for column in range(width):
            predicted = predict(reference, row, column, taps)
            surprise[row, column] = reference[row, column] - predicted
            detail[row + REACH, column + REACH] = _detail(reference[row, column], predicted)
    inside = detail[REACH:, REACH:]
    for row in range(height + 2 * REACH):
        for column in range(width + 2 * REACH):
            detail[row, column] = inside[clamp(row - REACH, height), clamp(column - REACH, width)]


@lean_kernel
def _code_rows(
    state: State,
    stream: Bytes,
    image: Plane,
    taps: Plane,
    surprise: Plane,
    detail: Plane,
    memory: Memory,
    motion: Plane,
    rows: Plane,
    slices: Plane,
) -> float:
    height, width = image.shape
    mode, paired = state[MODE], len(surprise) > 0
    details, blends, doubts = rows[0], rows[1], rows[2]
    habits = 1 / 3, 1 / 3, 1 / 3
    bits, chance = 0.0, 1.0
    for row in range(height):
        if len(motion):
            blend_row(detail, details, row, motion, blends, doubts)
        for field in range(len(_FIRST_MEMORY)):
            memory[0, field], memory[width + 1, field] = memory[1, field], memory[width, field]
        for column in range(width):
            west, here = memory[column], memory[column + 1]
            north, north_east = (here, memory[column + 2]) if row else (west, west)
            predicted = predict(image, row, column, taps)
            if paired:
                for field in range(len(_FIRST_MEMORY)):
                    here[field] = _around(west[field], north[field], north_east[field])
                mixture = _mixture(
                    here, habits, predicted, surprise[row, column], blends[column], doubts[column]
                )
            else:
                here[_OWN] = _around(west[_OWN], north[_OWN], north_east[_OWN])
                mixture = (predicted, 0.0, 0.0), (_width(here[_OWN]), 0.0, 0.0), (1.0, 0.0, 0.0)

            if mode == READ:
                image[row, column] = _grey_at(target(state), mixture)
            grey = int(image[row, column])
            begin, darker = _below(grey, mixture)
            end, no_lighter = _below(grey + 1, mixture)
            if mode != MEASURE:
                advance(state, stream, begin, end)
            if len(slices):
                slices[row, column] = end - begin
            # One logarithm serves for as many pixels as a float can hold the chance of.
            chance *= (end - begin) / TOTAL
            if chance < 1e-280:
                bits, chance = bits - math.log2(chance), 1.0

            here[_OWN] = _toward(here[_OWN], abs(grey - predicted), _ERROR_RATE)
            if paired:
                details[column] = _detail(grey, predicted)
                _learn_errors(here, grey, mixture[0], surprise[row, column])
                habits = _learn_shares(here, habits, darker, no_lighter)
    return bits - math.log2(chance)


@inline
def _around(west: float, north: float, north_east: float) -> float:
    return 0.4 * west + (0.2 * north + 0.4 * north_east)


@inline
def _toward(mean: float, value: float, rate: float) -> float:
    # The last term stops a flat region from sinking into subnormal floats, which are very slow.
    return mean + rate * (value - mean) + 1e-9


@inline
def _width(error: float) -> float:
    return _WIDTH_PER_ERROR * error + _LEAST_WIDTH


@inline
def _mixture(
    here: Memory, habits: Triple, predicted: float, surprise: float, blend: float, doubt: float
) -> Mixture:
    gain = max(0.0, (here[_PRODUCT] + 1) / (here[_SQUARE] + 1))
    means = predicted, predicted + gain * surprise, _ELASTIC_GAIN * blend - _detail(0.0, predicted)
    elastic_width = _ELASTIC_PER_ERROR * here[_ELASTIC] + _ELASTIC_PER_DOUBT * doubt + _ELASTIC_LEAST_WIDTH
    shares = (
        here[_OWN_SHARE] + _HABIT_PULL * (habits[0] - here[_OWN_SHARE]),
        here[_RIGID_SHARE] + _HABIT_PULL * (habits[1] - here[_RIGID_SHARE]),
        here[_ELASTIC_SHARE] + _HABIT_PULL * (habits[2] - here[_ELASTIC_SHARE]),
    )
    return means, (_width(here[_OWN]), _width(here[_RIGID]), elastic_width), shares


@inline
def _student(offset: float, width: float) -> float:
    """The distribution function of Student's t with four degrees of freedom and a scale of `width` / 2."""
    z = offset / math.sqrt(offset * offset + width * width)
    return 0.5 + z * (0.75 - 0.25 * z * z)


@lean_kernel
def _below(grey: int, mixture: Mixture) -> tuple[int, Triple]:
    """Where a grey's slice starts, and each forecast's part in the chance of a darker pixel."""
    means, widths, shares = mixture
    if grey == 0:
        return 0, (0.0, 0.0, 0.0)
    if grey == 256:
        return TOTAL, shares
    own, rigid, elastic = shares[0] * _student(grey - 0.5 - means[0], widths[0]), 0.0, 0.0
    if shares[2]:
        rigid = shares[1] * _student(grey - 0.5 - means[1], widths[1])
        elastic = shares[2] * _student(grey - 0.5 - means[2], widths[2])
    # Two counts a grey keep every slice open, whichever way the sum is rounded.
    return int((own + rigid + elastic) * (TOTAL - 512)) + 2 * grey, (own, rigid, elastic)


@inline
def _grey_at(point: int, mixture: Mixture) -> int:
    grey = 0
    for bit in range(7, -1, -1):
        if _below(grey + (1 << bit), mixture)[0] <= point:
            grey += 1 << bit
    return grey


@inline
def _learn_errors(here: Memory, grey: int, means: Triple, surprise: float) -> None:
    here[_RIGID] = _toward(here[_RIGID], abs(grey - means[1]), _ERROR_RATE)
    here[_ELASTIC] = _toward(here[_ELASTIC], abs(grey - means[2]), _ELASTIC_RATE)
    here[_PRODUCT] = _toward(here[_PRODUCT], surprise * (grey - means[0]), _GAIN_RATE)
    here[_SQUARE] = _toward(here[_SQUARE], surprise * surprise, _GAIN_RATE)


@inline
def _learn_shares(here: Memory, habits: Triple, darker: Triple, no_lighter: Triple) -> Triple:
    """Bayes' rule, given each forecast's part in the chance of the pixel. Gives the new habits."""
    own = no_lighter[0] - darker[0] + 1e-12
    rigid = no_lighter[1] - darker[1] + 1e-12
    elastic = no_lighter[2] - darker[2] + 1e-12
    scale = 1 / (own + rigid + elastic)
    own, rigid, elastic = own * scale, rigid * scale, elastic * scale
    here[_OWN_SHARE], here[_RIGID_SHARE], here[_ELASTIC_SHARE] = own, rigid, elastic
    return _habit(habits[0], own), _habit(habits[1], rigid), _habit(habits[2], elastic)


@inline
def _habit(habit: float, share: float) -> float:
    """A forecast's long-run share, kept above zero so that it can always come back."""
    return habit + _HABIT_RATE * (_HABIT_FLOOR + (1 - 3 * _HABIT_FLOOR) * share - habit)
