"""The finite-context mixture. Equation numbers are those of Pinho and Ferreira (2011).

A model's weight is kept as its logarithm, the score, which turns equation 6 into a running sum.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image, NcdbenchError, Shape, require
from ncdbench_plugins.compressors.fcm.math_kernel import exp2, log2
from ncdbench_plugins.compressors.native.arithmetic_kernel import (
    Bytes,
    decode_bit,
    encode_bit,
    finish_encoder,
    overran,
    start_decoder,
    start_encoder,
    written,
)
from ncdbench_plugins.compressors.native.jit import inline, kernel, lean_kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int32]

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
    counters: NDArray[np.uint32]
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
        block = _Block(
            *np.empty((4, _BLOCK), np.int32), *np.empty((2, len(self.orders), _BLOCK)), *np.zeros((4, _BLOCK))
        )
        _measure(self, pixels, image.shape[1], block)
        return float(block.bits.sum())

    def encode(self, image: Image) -> bytes:
        pixels, width = self._pixels(image).copy(), image.shape[1]
        return written(lambda stream: _code(self.copy(), pixels, width, stream, False), image.size + 16)

    def decode(self, data: bytes, shape: Shape) -> Image:
        image, stream = np.zeros(shape, np.uint8), np.frombuffer(bytearray(data), np.uint8)
        if _code(self.copy(), image.ravel(), shape[1], stream, True) != len(data):
            raise NcdbenchError("the fcm stream is damaged, or is of another shape or other parameters")
        return image

    def _pixels(self, image: Image) -> Bytes:
        highest = image.max(initial=0)
        require(
            highest < self.levels,
            f"fcm has {self.levels} levels but was given the value {highest}: `prepare` each image first",
        )
        return image.ravel()


class _Block(NamedTuple):
    """Room for one value for each pixel of a block, or one for each model and pixel."""

    columns: Integers
    contexts: Integers
    counts: Integers
    totals: Integers
    estimates: Floats
    scores: Floats
    best_scores: Floats
    weights: Floats
    mixed: Floats
    bits: Floats
    """Summed over all the blocks."""


@inline
def _estimate(count: float, total: float, levels: int, alpha: float) -> float:
    """Equation 2."""
    return (count + alpha) / (total + alpha * levels)


@inline
def _rescore(score: float, log_estimate: float, gamma: float) -> float:
    """Equation 6, less the normalisation, which waits until the weights are used."""
    return gamma * score + log_estimate


@inline
def _extend_contexts(
    mixture: Mixture, model: int, contexts: Integers, columns: Integers, pixels: Bytes, start: int, width: int
) -> None:
    """Turns the previous model's contexts, of the pixels from `start` on, into this model's."""
    for neighbour in range(mixture.orders[model - 1] if model else 0, mixture.orders[model]):
        up, right = _TEMPLATE[neighbour, 0], _TEMPLATE[neighbour, 1]
        first, place_value = start - up * width + right, np.int32(mixture.levels**neighbour)
        # A neighbour outside the image is 0.
        for i in range(max(0, -first), len(contexts) if abs(right) < width else 0):
            inside = np.uint32(columns[np.uint64(i)] + right) < np.uint32(width)
            contexts[np.uint64(i)] += pixels[np.uint64(first + i)] * place_value * inside


@inline
def _count(mixture: Mixture, model: int, pixels: Bytes, block: _Block) -> None:
    """Counts each pixel in its context, and notes the counts that it found there."""
    counters, levels = mixture.counters[mixture.starts[model] :], mixture.levels
    for i in range(len(pixels)):
        row = block.contexts[i] * (levels + 1)
        count_at, total_at = np.uint64(row + pixels[i]), np.uint64(row + levels)
        count, total = counters[count_at], counters[total_at]
        counters[count_at], counters[total_at] = count + 1, total + 1
        block.counts[i], block.totals[i] = count, total


@inline
def _score(mixture: Mixture, model: int, size: int, block: _Block) -> None:
    """The model's estimate for each pixel, and its score just before it."""
    estimates, scores, score = block.estimates[model], block.scores[model], mixture.scores[model]
    for i in range(size):
        estimates[i] = _estimate(block.counts[i], block.totals[i], mixture.levels, mixture.alpha)
        scores[i] = log2(estimates[i])
    for i in range(size):
        scores[i], score = score, _rescore(score, scores[i], mixture.gamma)
    mixture.scores[model] = score
    for i in range(size):
        block.best_scores[i] = max(block.best_scores[i], scores[i])


@inline
def _mix(size: int, block: _Block) -> None:
    """Equations 5 and 7."""
    for model in range(len(block.scores)):
        estimates, scores = block.estimates[model], block.scores[model]
        for i in range(size):
            weight = exp2(scores[i] - block.best_scores[i])
            block.weights[i] += weight
            block.mixed[i] += weight * estimates[i]
    for i in range(size):
        block.bits[i] -= log2(block.mixed[i] / block.weights[i])


@lean_kernel
def _measure(mixture: Mixture, pixels: Bytes, width: int, block: _Block) -> None:
    """Takes each block of pixels in passes, so that all but the counting and the running sum vectorise."""
    for start in range(0, len(pixels), _BLOCK):
        size = min(_BLOCK, len(pixels) - start)
        for row_start in range(-(start % width), size, width):
            for i in range(max(row_start, 0), min(row_start + width, size)):
                block.columns[np.uint64(i)] = i - row_start
        for i in range(size):
            block.contexts[i], block.best_scores[i], block.weights[i], block.mixed[i] = 0, -np.inf, 0, 0
        for model in range(len(mixture.orders)):
            _extend_contexts(mixture, model, block.contexts[:size], block.columns, pixels, start, width)
            _count(mixture, model, pixels[start : start + size], block)
            _score(mixture, model, size, block)
        _mix(size, block)


@inline
def _distribute(mixture: Mixture, rows: Integers, below: Floats) -> None:
    """Equation 5 for every level at once: the weight of all the levels below each."""
    counters, levels, best = mixture.counters, mixture.levels, mixture.scores.max()
    below[:] = 0
    for model, row in enumerate(rows):
        weight, running = exp2(mixture.scores[model] - best), 0.0
        for level in range(levels):
            running += _estimate(counters[row + level], counters[row + levels], levels, mixture.alpha)
            below[level + 1] += weight * running


@inline
def _learn(mixture: Mixture, rows: Integers, level: int) -> None:
    counters, levels = mixture.counters, mixture.levels
    for model, row in enumerate(rows):
        estimate = _estimate(counters[row + level], counters[row + levels], levels, mixture.alpha)
        mixture.scores[model] = _rescore(mixture.scores[model], log2(estimate), mixture.gamma)
        counters[row + level] += 1
        counters[row + levels] += 1


@kernel
def _code(mixture: Mixture, pixels: Bytes, width: int, stream: Bytes, decoding: bool) -> int:
    """Encodes `pixels` to `stream`, or decodes the other way, and gives the bytes used."""
    coder = start_decoder(stream) if decoding else start_encoder()
    context, column = np.empty(1, np.int32), np.empty(1, np.int32)
    rows, below = np.empty(len(mixture.orders), np.int32), np.empty(mixture.levels + 1)
    for position in range(len(pixels)):
        context[0], column[0] = 0, position % width
        for model in range(len(rows)):
            _extend_contexts(mixture, model, context, column, pixels, position, width)
            rows[model] = mixture.starts[model] + context[0] * (mixture.levels + 1)
        _distribute(mixture, rows, below)
        # Each binary decision halves the range of levels that the pixel can have.
        lowest, beyond = 0, mixture.levels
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
            break
        pixels[position] = lowest
        _learn(mixture, rows, lowest)
    return finish_encoder(coder, stream[:0] if decoding else stream)
