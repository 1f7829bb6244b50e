"""The context-mixing coder. All of its arithmetic is on integers, so every machine gives the same bytes.

A logit is ln(p / (1 - p)) in 256ths.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import NcdbenchError
from ncdbench_plugins.compressors.arithmetic_kernel import (
    Bytes,
    Coder,
    decode_bit,
    encode_bit,
    finish_encoder,
    overran,
    start_decoder,
    start_encoder,
    written,
)
from ncdbench_plugins.compressors.cm_match_kernel import (
    LONGEST,
    NO_MATCH,
    Match,
    Places,
    follow,
    new_places,
    scatter,
)
from ncdbench_plugins.compressors.fpaq0f_histories import histories
from ncdbench_plugins.compressors.jit import inline, lean_kernel

Integers = NDArray[np.int32]
Progress = tuple[Coder, Match, int]

_CONTEXTS = np.array([0, 0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xE0F0F8], np.int64)
_MODELS = len(_CONTEXTS)
_MATCH = _MODELS
_INPUTS = _MODELS + 2

_SLOT_BITS = 18
_NEXT = histories()[1].ravel()
_RATE = (65536 / (np.arange(1024) + 1.5)).astype(np.int32)
_LIMIT = 1023
_LR = 14
_W0 = 0.25
_MOST_LOGIT = 12 * 256 - 1
_STRETCH = np.round(256 * np.log((np.arange(4096) + 0.5) / (4095.5 - np.arange(4096)))).astype(np.int16)
_SQUASH = np.clip(
    np.round(65536 / (1 + np.exp(-np.arange(-_MOST_LOGIT, _MOST_LOGIT + 1) / 256))), 1, 65535
).astype(np.uint16)
_LENGTH_CLASS = np.searchsorted(
    [1, 2, 4, 6, 8, 12, 16, 24, 32, 64, LONGEST], np.arange(LONGEST + 1), "right"
).astype(np.uint8)


def _first_cells():
    cells = np.full((_MODELS + 1, 8, 256), 1 << 31, np.uint32)
    for number, history in enumerate(histories()[0]):
        cells[:_MODELS, :, number] = (
            int((history.ones + 0.4) / (history.ones + history.zeros + 0.8) * 2**22) << 10
        )
    return cells


_FIRST_CELLS = _first_cells()


class _Model(NamedTuple):
    slots: Bytes
    cells: NDArray[np.uint32]
    weights: Integers
    places: Places
    scratch: NDArray[np.int64]

    @staticmethod
    def untrained() -> "_Model":
        return _Model(
            np.zeros(16 << _SLOT_BITS, np.uint8),
            _FIRST_CELLS.copy(),
            np.full((16, 8, _INPUTS), int(_W0 * 65536), np.int32),
            new_places(),
            np.zeros((3, _INPUTS), np.int64),
        )

    def copy(self) -> "_Model":
        return _Model(*(table.copy() for table in self))


@inline
def _find_slot(slots, key):
    hashed = scatter(key, _SLOT_BITS + 8)
    check, slot = hashed & 255, hashed >> 8 << 4
    other = slot ^ 16
    if slots[np.uint64(slot)] == check:
        return slot
    if slots[np.uint64(other)] == check:
        return other
    if slots[np.uint64(other + 1)] < slots[np.uint64(slot + 1)]:
        slot = other
    for i in range(16):
        slots[np.uint64(slot + i)] = 0
    slots[np.uint64(slot)] = check
    return slot


@inline
def _adapt(cell, bit):
    count = cell & 1023
    return cell + ((((bit << 22) - bit - (cell >> 10)) * _RATE[count] >> 16) << 10) + (count < _LIMIT)


@lean_kernel
def _code(slots, cells, weights, places, scratch, progress, data, start, stream, decoding):
    coder, match, recent = progress
    found, seen, inputs = scratch[0], scratch[1], scratch[2]
    if decoding:
        coder = start_decoder(stream)
    for position in range(start, len(data)):
        place, length, _ = match
        expected = np.int64(data[place]) | 256 if place else 0
        strength = np.int64(_LENGTH_CLASS[length])
        byte = np.int64(data[position])
        path = node = 1
        for depth in range(8):
            if depth & 3 == 0:
                node = 1
                for model in range(_MODELS):
                    found[model] = _find_slot(slots, ((recent & _CONTEXTS[model]) << 8 | path) << 3 | model)
            for model in range(_MODELS):
                seen[model] = slots[np.uint64(found[model] + node)]
            trust = strength + 1 if expected >> 8 - depth == path else 0
            seen[_MATCH] = trust << 1 | expected >> 7 - depth & 1 if trust else 0
            for model in range(_MODELS + 1):
                inputs[model] = _STRETCH[cells[model, depth, np.uint64(seen[model])] >> 20]
            inputs[_INPUTS - 1] = 256
            chosen = np.uint64(trust)
            logit = 0
            for i in range(_INPUTS):
                logit += inputs[i] * weights[chosen, depth, i]
            probability = np.int64(
                _SQUASH[np.uint64(min(max(logit >> 16, -_MOST_LOGIT), _MOST_LOGIT) + _MOST_LOGIT)]
            )
            if decoding:
                coder, bit = decode_bit(coder, stream, probability)
            else:
                bit = byte >> 7 - depth & 1
                coder = encode_bit(coder, stream, bit, probability)
            error = (bit << 16) - probability
            for i in range(_INPUTS):
                weights[chosen, depth, i] += inputs[i] * error + (1 << _LR) >> _LR + 1
            for model in range(_MODELS + 1):
                at = np.uint64(seen[model])
                cells[model, depth, at] = _adapt(np.int64(cells[model, depth, at]), bit)
            for model in range(_MODELS):
                slots[np.uint64(found[model] + node)] = _NEXT[np.uint64(seen[model] << 1 | bit)]
            path, node = path << 1 | bit, node << 1 | bit
        if decoding and overran(coder, stream):
            break
        data[position] = path
        recent = recent << 8 | path & 255
        match = follow(match, places, data, position + 1, recent)
    return (coder, match, recent), finish_encoder(coder, stream[:0] if decoding else stream)


_START = start_encoder.py_func(), NO_MATCH, 0
_NOWHERE = np.empty(0, np.uint8)


def _writable(data: bytes) -> Bytes:
    return np.frombuffer(bytearray(data), np.uint8)


def sizes(prefix, streams):
    model = _Model.untrained()
    progress, _ = _code(*model, _START, _writable(prefix), 0, _NOWHERE, False)
    return [
        4 + _code(*model.copy(), progress, _writable(prefix + data), len(prefix), _NOWHERE, False)[1]
        for data in streams
    ]


def compress(data):
    return len(data).to_bytes(4) + written(
        lambda stream: _code(*_Model.untrained(), _START, _writable(data), 0, stream, False)[1],
        len(data) * 9 // 8 + 16,
    )


def decompress(stream):
    data = np.zeros(int.from_bytes(stream[:4]), np.uint8)
    if 4 + _code(*_Model.untrained(), _START, data, 0, _writable(stream[4:]), True)[1] != len(stream):
        raise NcdbenchError("the cm stream is damaged or cut short")
    return data.tobytes()
