"""The pixel model: three predictions, each with its own spread, mixed by how well they did nearby.

- *own* is the image's own earlier pixels;
- *rigid* adds the aligned reference's prediction error, times a local gain;
- *elastic* adds a blend of the reference's details from the displacements that fitted best above.

Only +, -, *, / and square roots decide a probability, so every machine decodes a stream alike.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.jit import inline, kernel
from ncdbench_plugins.compressors.patch.motion_kernel import REACH, SIDE, blend_row
from ncdbench_plugins.compressors.patch.plane_kernel import MID_GREY, Plane, predict
from ncdbench_plugins.compressors.patch.range_kernel import (
    MEASURE,
    MODE,
    PRECISION,
    READ,
    TOTAL,
    Bytes,
    State,
    advance,
    target,
)

Triple = tuple[float, float, float]

_OWN, _RIGID, _ELASTIC, _OWN_SHARE, _RIGID_SHARE, _ELASTIC_SHARE, _PRODUCT, _SQUARE = range(8)
"""What is remembered around each pixel: three mean errors, three shares, and the sums behind the gain."""
_FIRST_MEMORY = 3.0, 0.0, 3.0, 1 / 3, 1 / 3, 1 / 3, 0.0, 0.0

_ERROR_RATE = 0.2
_GAIN_RATE = 0.06
_HABIT_RATE = 0.01
_HABIT_FLOOR = 0.01
_HABIT_PULL = 0.02
_WIDTH_PER_ERROR = 1.9
_LEAST_WIDTH = 0.03
_LEAK = 0.94
"""Below 1, a detail keeps some of its pixel's brightness, so that regions must agree in tone as well."""
_ELASTIC_GAIN = 0.9
_ELASTIC_PER_ERROR = 0.9
_ELASTIC_PER_DOUBT = 0.8
_ELASTIC_LEAST_WIDTH = 0.5


@inline
def _detail(grey: float, predicted: float) -> float:
    return grey - MID_GREY - _LEAK * (predicted - MID_GREY)


@kernel
def _describe(reference: Plane, taps: Plane, surprise: Plane, detail: Plane) -> None:
    height, width = reference.shape
    for row in range(height):
        for column in range(width):
            predicted = predict(reference, row, column, taps)
            surprise[row, column] = reference[row, column] - predicted
            detail[row + REACH, column + REACH] = _detail(reference[row, column], predicted)
    for row in range(height + 2 * REACH):
        for column in range(width + 2 * REACH):
            inside = min(max(row, REACH), height + REACH - 1), min(max(column, REACH), width + REACH - 1)
            detail[row, column] = detail[inside]


@inline
def _student(offset: float, width: float) -> float:
    """The distribution function of Student's t with four degrees of freedom."""
    z = offset / math.sqrt(offset * offset + width * width)
    return 0.5 + z * (0.75 - 0.25 * z * z)


@kernel
def _below(grey: int, means: Triple, widths: Triple, shares: Triple) -> tuple[int, Triple]:
    """Where a grey's slice starts, and each prediction's weighted chance of a darker pixel."""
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
def _around(memory: NDArray[np.float64], column: int, field: int) -> float:
    """Mostly W and NE, and some N: each column holds its latest pixel, one place to the right."""
    at = np.uint64(column)
    west, north, east = memory[at, field], memory[at + np.uint64(1), field], memory[at + np.uint64(2), field]
    return float(0.4 * west + (0.4 * east + 0.2 * north))


@kernel
def _code_rows(
    state: State,
    stream: Bytes,
    image: Plane,
    taps: Plane,
    surprise: Plane,
    detail: Plane,
    memory: NDArray[np.float64],
    errors: Plane,
    moments: Plane,
) -> float:
    height, width = image.shape
    mode, paired, details = state[MODE], len(surprise) > 0, moments[3]
    own_habit = rigid_habit = elastic_habit = 1 / 3
    bits, chance = 0.0, 1.0
    for row in range(height):
        if paired:
            blend_row(detail, details, row, errors, moments)
        for field in range(memory.shape[1]):
            memory[0, field], memory[width + 1, field] = memory[1, field], memory[width, field]
        for column in range(width):
            predicted, own_error = predict(image, row, column, taps), _around(memory, column, _OWN)
            own_width = _WIDTH_PER_ERROR * own_error + _LEAST_WIDTH
            means, widths, shares = (predicted, 0.0, 0.0), (own_width, 0.0, 0.0), (1.0, 0.0, 0.0)
            rigid_error = elastic_error = product = square = hint = 0.0
            if paired:
                rigid_error, elastic_error = (
                    _around(memory, column, _RIGID),
                    _around(memory, column, _ELASTIC),
                )
                product, square = _around(memory, column, _PRODUCT), _around(memory, column, _SQUARE)
                hint = surprise[row, column]
                blend = moments[1, column] / moments[0, column]
                doubt = math.sqrt(max(0.0, moments[2, column] / moments[0, column] - blend * blend))
                means = (
                    predicted,
                    predicted + hint * max(0.0, (product + 1) / (square + 1)),
                    _ELASTIC_GAIN * blend - _detail(0.0, predicted),
                )
                widths = (
                    own_width,
                    _WIDTH_PER_ERROR * rigid_error + _LEAST_WIDTH,
                    _ELASTIC_PER_ERROR * elastic_error + _ELASTIC_PER_DOUBT * doubt + _ELASTIC_LEAST_WIDTH,
                )
                shares = (
                    (1 - _HABIT_PULL) * _around(memory, column, _OWN_SHARE) + _HABIT_PULL * own_habit,
                    (1 - _HABIT_PULL) * _around(memory, column, _RIGID_SHARE) + _HABIT_PULL * rigid_habit,
                    (1 - _HABIT_PULL) * _around(memory, column, _ELASTIC_SHARE) + _HABIT_PULL * elastic_habit,
                )

            if mode == READ:
                point, grey = target(state), np.int64(0)
                for bit in range(7, -1, -1):
                    if _below(grey + (1 << bit), means, widths, shares)[0] <= point:
                        grey += 1 << bit
                image[row, column] = grey
            grey = np.int64(image[row, column])
            start, darker = _below(grey, means, widths, shares)
            end, no_lighter = _below(grey + 1, means, widths, shares)
            if mode != MEASURE:
                advance(state, stream, start, end)
            chance *= (end - start) / TOTAL
            if chance < 2.0 ** (-40 * PRECISION):
                bits, chance = bits - math.log2(chance), 1.0

            here = column + 1
            memory[here, _OWN] = own_error + _ERROR_RATE * (abs(grey - predicted) - own_error) + 1e-9
            if paired:
                details[column] = _detail(grey, predicted)
                memory[here, _RIGID] = rigid_error + _ERROR_RATE * (abs(grey - means[1]) - rigid_error) + 1e-9
                memory[here, _ELASTIC] = (
                    elastic_error + _ERROR_RATE * (abs(grey - means[2]) - elastic_error) + 1e-9
                )
                memory[here, _PRODUCT] = product + _GAIN_RATE * (hint * (grey - predicted) - product) + 1e-9
                memory[here, _SQUARE] = square + _GAIN_RATE * (hint * hint - square) + 1e-9
                own = no_lighter[0] - darker[0] + 1e-12
                rigid = no_lighter[1] - darker[1] + 1e-12
                elastic = no_lighter[2] - darker[2] + 1e-12
                scale = 1 / (own + rigid + elastic)
                own, rigid, elastic = own * scale, rigid * scale, elastic * scale
                memory[here, _OWN_SHARE], memory[here, _RIGID_SHARE] = own, rigid
                memory[here, _ELASTIC_SHARE] = elastic
                own_habit = _habit(own_habit, own)
                rigid_habit = _habit(rigid_habit, rigid)
                elastic_habit = _habit(elastic_habit, elastic)
    return bits - math.log2(chance)


@inline
def _habit(habit: float, share: float) -> float:
    """A prediction's long-run share, kept above zero so that it can always come back."""
    return habit + _HABIT_RATE * (_HABIT_FLOOR + (1 - 3 * _HABIT_FLOOR) * share - habit)


_NOTHING = np.zeros((0, 0), np.float32)


def code_pixels(state: State, stream: Bytes, image: Plane, taps: Plane, reference: Plane | None) -> float:
    """Measures, writes or reads `image`, and gives its bits. A reference is already aligned with it."""
    height, width = image.shape
    surprise = detail = errors = _NOTHING
    if reference is not None:
        surprise = np.empty_like(reference)
        detail = np.empty((height + 2 * REACH, width + 2 * REACH), np.float32)
        errors = np.zeros((SIDE * SIDE + 1, width + 2), np.float32)
        _describe(reference, taps, surprise, detail)
    memory = np.empty((width + 2, len(_FIRST_MEMORY)))
    memory[:] = _FIRST_MEMORY
    moments = np.zeros((4, width), np.float32)
    return _code_rows(state, stream, image, taps, surprise, detail, memory, errors, moments)
