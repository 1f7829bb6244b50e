"""The predictor of `cm`. Its arithmetic is all on integers, so every machine gives the same bytes.

A logit is ln(p / (1 - p)) in 256ths.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.cm.match_kernel import LONGEST, Places, new_places, scatter
from ncdbench_plugins.compressors.native.arithmetic_kernel import Bytes
from ncdbench_plugins.compressors.native.bit_histories import histories
from ncdbench_plugins.compressors.native.jit import inline

Cells = NDArray[np.uint32]

# Masks over the latest bytes, the last lowest: orders 0 to 4, then three coarse bytes, which suit pixels.
_CONTEXTS = np.array([0, 0xFF, 0xFF_FF, 0xFF_FF_FF, 0xFF_FF_FF_FF, 0xE0_F0_F8], np.int64)
_MATCH = len(_CONTEXTS)
_BIAS = _MATCH + 1
_INPUTS = _BIAS + 1

_SLOT_BITS = 18
_SLOT = 16
"""A check byte, then a bit history for each node of a half-byte's tree."""
_HISTORIES, _NEXT_HISTORY = histories()

# A cell has a 22-bit probability above a 10-bit count, which slows its learning.
_MOST_COUNT = 1023
_RATE = (65536 / (np.arange(_MOST_COUNT + 1) + 1.5)).astype(np.int32)

_MOST_LOGIT = 12 * 256 - 1
_CHANCES = (np.arange(4096) + 0.5) / 4096
_LOGIT = np.round(256 * np.log(_CHANCES / (1 - _CHANCES))).astype(np.int16)
_ODDS_AGAINST = np.exp(np.arange(_MOST_LOGIT, -_MOST_LOGIT - 1, -1) / 256)
_PROBABILITY = np.round(65536 / (1 + _ODDS_AGAINST)).clip(1, 65535).astype(np.uint16)

_TRUST = np.searchsorted([0, 1, 2, 4, 6, 8, 12, 16, 24, 32, 64, LONGEST], np.arange(LONGEST + 1), "right")
"""By a match's length. It is 0 where there is no match, or it has gone wrong within this byte."""
_FIRST_WEIGHT = 1 << 14
_LEARNING_SHIFT = 15


def _first_cells() -> Cells:
    cells = np.full((_MATCH + 1, 8, 256), 1 << 31, np.uint32)
    for number, (zeros, ones, _) in enumerate(_HISTORIES):
        cells[:_MATCH, :, number] = ((5 * ones + 2 << 22) // (5 * (zeros + ones) + 4)) << 10
    return cells


_FIRST_CELLS = _first_cells()


class Model(NamedTuple):
    slots: Bytes
    """One hash table for all the contexts."""
    cells: Cells
    """What each input's state has foretold, by [input, bit of the byte, state]."""
    weights: NDArray[np.int32]
    """In 65536ths, by [trust in the match, bit of the byte, input]."""
    places: Places
    found: NDArray[np.int64]
    """Each context's slot for this half-byte."""
    states: NDArray[np.int64]
    inputs: NDArray[np.int64]

    @staticmethod
    def untrained() -> "Model":
        slots = np.zeros(_SLOT << _SLOT_BITS, np.uint8)
        weights = np.full((_TRUST[-1] + 1, 8, _INPUTS), _FIRST_WEIGHT, np.int32)
        return Model(slots, _FIRST_CELLS.copy(), weights, new_places(), *np.zeros((3, _INPUTS), np.int64))


@inline
def _find_slot(slots: Bytes, hashed: int) -> int:
    """A context's slot, one of two. A new context takes the one whose first history is shorter."""
    check, slot = hashed & 255, (hashed >> 8) * _SLOT
    other = slot ^ _SLOT
    if slots[np.uint64(slot)] == check:
        return slot
    if slots[np.uint64(other)] == check:
        return other
    if slots[np.uint64(other + 1)] < slots[np.uint64(slot + 1)]:
        slot = other
    for i in range(_SLOT):
        slots[np.uint64(slot + i)] = 0
    slots[np.uint64(slot)] = check
    return slot


@inline
def start_half_byte(model: Model, recent: int, path: int) -> None:
    """`recent` is the last eight bytes, and `path` is a 1 followed by this byte's bits so far."""
    for context in range(_MATCH):
        key = ((recent & _CONTEXTS[context]) << 8 | path) << 3 | context
        model.found[context] = scatter(key, _SLOT_BITS + 8)
        # Reading every slot before any branch depends on one lets their cache misses overlap.
        model.states[context] = model.slots[np.uint64((model.found[context] >> 8) * _SLOT)]
    for context in range(_MATCH):
        model.found[context] = _find_slot(model.slots, model.found[context])


@inline
def trust_in(length: int) -> int:
    return int(_TRUST[np.uint64(length)])


@inline
def predict(model: Model, depth: int, node: int, trust: int, expected_bit: int) -> int:
    """The chance in 65536ths that bit `depth` of the byte is 1. `node` is its place in a slot."""
    for context in range(_MATCH):
        model.states[context] = model.slots[np.uint64(model.found[context] + node)]
    model.states[_MATCH] = trust << 1 | expected_bit if trust else 0
    for i in range(_BIAS):
        model.inputs[i] = _LOGIT[model.cells[i, depth, np.uint64(model.states[i])] >> 20]
    model.inputs[_BIAS] = 256
    logit = 0
    for i in range(_INPUTS):
        logit += model.inputs[i] * model.weights[np.uint64(trust), depth, i]
    return int(_PROBABILITY[np.uint64(min(max(logit >> 16, -_MOST_LOGIT), _MOST_LOGIT) + _MOST_LOGIT)])


@inline
def learn(model: Model, depth: int, node: int, trust: int, probability: int, bit: int) -> None:
    """Follows each `predict`."""
    error, half = (bit << 16) - probability, 1 << _LEARNING_SHIFT - 1
    for i in range(_INPUTS):
        model.weights[np.uint64(trust), depth, i] += model.inputs[i] * error + half >> _LEARNING_SHIFT
    for i in range(_BIAS):
        state = np.uint64(model.states[i])
        cell = int(model.cells[i, depth, state])
        count = cell & _MOST_COUNT
        step = ((bit << 22) - bit - (cell >> 10)) * _RATE[count] >> 16
        model.cells[i, depth, state] = cell + (step << 10) + (count < _MOST_COUNT)
    for context in range(_MATCH):
        following = _NEXT_HISTORY[np.uint64(model.states[context]), np.uint64(bit)]
        model.slots[np.uint64(model.found[context] + node)] = following
