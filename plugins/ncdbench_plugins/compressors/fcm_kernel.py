"""The finite-context mixture. Equation numbers are those of Pinho and Ferreira (2011).

A model's weight is kept as its logarithm, the score, which turns equation 6 into a running sum.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image, NcdbenchError, Shape, require
from ncdbench_plugins.compressors.arithmetic_kernel import (
    Bytes,
    decode_bit,
    encode_bit,
    finish_encoder,
    overran,
    start_decoder,
    start_encoder,
    written,
)
from ncdbench_plugins.compressors.fcm_math_kernel import exp2, log2
from ncdbench_plugins.compressors.jit import inline, kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int32]
Counters = NDArray[np.uint32]

_BLOCK = 256


def _template(reach: int = 4) -> Integers:
    """Rows up and columns right of the pixels already coded, nearest first: W, N, NW, NE, WW, NN, ..."""
    earlier = [(up, right) for up in range(reach + 1) for right in range(-reach, reach + 1 if up else 0)]
    return np.array(sorted(earlier, key=lambda step: (step[0] ** 2 + step[1] ** 2, step)), np.int32)


_TEMPLATE = _template()


class Mixture(NamedTuple):
    """The models, by rising order, and all that they have learnt."""

    orders: Integers
    levels: int
    alpha: float
    gamma: float
    starts: Integers
    """Where each model's counters start. Each context has one for each level, then their total."""
    counters: Counters
    scores: Floats

    @staticmethod
    def untrained(orders: Sequence[int], levels: int, alpha: float, gamma: float) -> "Mixture":
        rising = sorted(orders)
        starts = np.cumsum([0, *(levels**order * (levels + 1) for order in rising)], dtype=np.int32)
        counters, scores = np.zeros(starts[-1], np.uint32), np.zeros(len(rising))
        return Mixture(
            np.array(rising, np.int32), int(levels), float(alpha), float(gamma), starts, counters, scores
        )

    def copy(self) -> "Mixture":
        return self._replace(counters=self.counters.copy(), scores=self.scores.copy())

    def measure(self, image: Image) -> float:
        """The image's bits. The models learn from it."""
        pixels = self._pixels(image)
        pixels.flags.writeable = False  # One array type, so one compilation.
        shape = len(self.orders), _BLOCK
        bits = np.zeros(_BLOCK)
        _measure(
            *self,
            pixels,
            image.shape[1],
            np.empty((3, _BLOCK), np.int32),
            np.empty(shape),
            np.empty(shape),
            np.empty((4, _BLOCK)),
            bits,
        )
        return float(bits.sum())

    def encode(self, image: Image) -> bytes:
        pixels = self._pixels(image).copy()
        return written(
            lambda stream: _code(*self.copy(), pixels, image.shape[1], stream, False), image.size + 16
        )

    def decode(self, data: bytes, shape: Shape) -> Image:
        image = np.zeros(shape, np.uint8)
        if _code(
            *self.copy(), image.ravel(), shape[1], np.frombuffer(bytearray(data), np.uint8), True
        ) != len(data):
            raise NcdbenchError("the fcm stream is damaged, or is of another shape or other parameters")
        return image

    def _pixels(self, image: Image) -> Bytes:
        highest = image.max(initial=0)
        require(
            highest < self.levels,
            f"fcm has {self.levels} levels but was given the value {highest}: call `prepare` on each image first",
        )
        return image.ravel()


@inline
def _estimate(count: float, total: float, levels: int, alpha: float) -> float:
    """Equation 2."""
    return (count + alpha) / (total + alpha * levels)


@inline
def _rescore(score: float, log_estimate: float, gamma: float) -> float:
    """Equation 6, less the normalisation, which waits until the weights are used."""
    return gamma * score + log_estimate


@inline
def _add_neighbour(
    contexts: Integers, columns: Integers, pixels: Bytes, start: int, width: int, neighbour: int, levels: int
) -> None:
    """Extends the contexts of the pixels from `start` on by one neighbour, which is 0 outside the image."""
    up, right = _TEMPLATE[neighbour, 0], _TEMPLATE[neighbour, 1]
    first = start - up * width + right
    for i in range(len(contexts)):
        contexts[i] *= levels
    if abs(right) < width:
        for i in range(max(0, -first), len(contexts)):
            at = np.uint64(i)
            value = pixels[np.uint64(first + i)]
            contexts[at] += value * (np.uint32(columns[at] + right) < np.uint32(width))


@kernel
def _measure(
    orders: Integers,
    levels: int,
    alpha: float,
    gamma: float,
    starts: Integers,
    counters: Counters,
    scores: Floats,
    pixels: Bytes,
    width: int,
    integers: Integers,
    estimates: Floats,
    past_scores: Floats,
    floats: Floats,
    bits: Floats,
) -> None:
    """Works on a block of pixels at a time, in passes, so that all but the counting and scoring vectorise."""
    columns, counts, totals = integers[0], integers[1], integers[2]
    best, weights, mixed = floats[0], floats[1], floats[2]
    all_contexts = np.empty(_BLOCK, np.int32)
    column = 0
    for start in range(0, len(pixels), _BLOCK):
        block = pixels[start : start + _BLOCK]
        size = len(block)
        contexts = all_contexts[:size]
        for i in range(size):
            columns[i], contexts[i], best[i], weights[i], mixed[i] = column, 0, -np.inf, 0, 0
            column = column + 1 if column + 1 < width else 0
        for model in range(len(orders)):
            for neighbour in range(orders[model - 1] if model else 0, orders[model]):
                _add_neighbour(contexts, columns, pixels, start, width, neighbour, levels)
            own, estimate, past = counters[starts[model] :], estimates[model], past_scores[model]
            for i in range(size):
                row = contexts[i] * (levels + 1)
                symbol_at, total_at = np.uint64(row + block[i]), np.uint64(row + levels)
                count, total = own[symbol_at], own[total_at]
                own[symbol_at], own[total_at] = count + 1, total + 1
                counts[i], totals[i] = count, total
            for i in range(size):
                estimate[i] = _estimate(counts[i], totals[i], levels, alpha)
                past[i] = log2(estimate[i])
            score = scores[model]
            for i in range(size):
                past[i], score = score, _rescore(score, past[i], gamma)
            scores[model] = score
            for i in range(size):
                best[i] = max(best[i], past[i])
        for model in range(len(orders)):
            estimate, past = estimates[model], past_scores[model]
            for i in range(size):
                weight = exp2(past[i] - best[i])
                weights[i] += weight
                mixed[i] += weight * estimate[i]
        for i in range(size):
            bits[i] -= log2(mixed[i] / weights[i])


@kernel
def _code(
    orders: Integers,
    levels: int,
    alpha: float,
    gamma: float,
    starts: Integers,
    counters: Counters,
    scores: Floats,
    pixels: Bytes,
    width: int,
    stream: Bytes,
    decoding: bool,
) -> int:
    """Encodes `pixels` to `stream`, or decodes the other way, and gives the bytes used."""
    coder = start_decoder(stream) if decoding else start_encoder()
    context, column = np.empty(1, np.int32), np.empty(1, np.int32)
    rows = np.empty(len(orders), np.int64)
    below = np.empty(levels + 1)
    for position in range(len(pixels)):
        context[0], column[0] = 0, position % width
        best = -np.inf
        for model in range(len(orders)):
            for neighbour in range(orders[model - 1] if model else 0, orders[model]):
                _add_neighbour(context, column, pixels, position, width, neighbour, levels)
            rows[model] = starts[model] + context[0] * (levels + 1)
            best = max(best, scores[model])
        below[:] = 0
        for model, row in enumerate(rows):
            weight, running = exp2(scores[model] - best), 0.0
            for level in range(levels):
                running += _estimate(counters[row + level], counters[row + levels], levels, alpha)
                below[level + 1] += weight * running
        # Each binary decision halves the range of levels that the pixel can have.
        lowest, beyond = 0, levels
        while beyond - lowest > 1:
            middle = (lowest + beyond) // 2
            share = (below[beyond] - below[middle]) / (below[beyond] - below[lowest])
            probability = min(int(share * 65536), 65535) if share > 1 / 65536 else 1
            if decoding:
                coder, bit = decode_bit(coder, stream, probability)
            else:
                bit = int(pixels[position] >= middle)
                coder = encode_bit(coder, stream, bit, probability)
            lowest, beyond = (middle, beyond) if bit else (lowest, middle)
        if decoding and overran(coder, stream):
            return -1
        pixels[position] = lowest
        for model, row in enumerate(rows):
            estimate = _estimate(counters[row + lowest], counters[row + levels], levels, alpha)
            scores[model] = _rescore(scores[model], log2(estimate), gamma)
            counters[row + lowest] += 1
            counters[row + levels] += 1
    return finish_encoder(coder, stream[:0] if decoding else stream)
