"""FPAQ0f's model: each node of a byte's bit tree maps its bit history to an adaptive probability."""

from collections.abc import Sequence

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
from ncdbench_plugins.compressors.fpaq0f_histories import histories
from ncdbench_plugins.compressors.jit import inline, kernel

Model = tuple[Bytes, NDArray[np.uint32]]

_NEXT = histories()[1].ravel()
_RATE = 32768 // (2 * np.arange(128) + 5)
_NOWHERE = np.empty(0, np.uint8)


def _new_model() -> Model:
    return np.zeros(256, np.uint8), np.full(1 << 16, 1 << 31, np.uint32)


@inline
def _predict(history, cells, node):
    return np.int64(cells[np.uint64(node << 8 | history[np.uint64(node)])] >> 16)


@inline
def _learn(history, cells, node, bit):
    seen = np.int64(history[np.uint64(node)])
    place = np.uint64(node << 8 | seen)
    cell = np.int64(cells[place])
    count = cell & 127
    cells[place] = cell + (((bit << 18) - (cell >> 14)) * _RATE[count] & -512) + (count < 127)
    history[np.uint64(node)] = _NEXT[np.uint64(2 * seen + bit)]


@kernel
def _encode(history, cells, coder, data, stream):
    for byte in data:
        path = np.int64(byte) | 256
        for shift in range(8, -1, -1):
            node, bit = path >> shift + 1, path >> shift & 1
            coder = encode_bit(coder, stream, bit, _predict(history, cells, node))
            _learn(history, cells, node, bit)
    return coder, finish_encoder(encode_bit(coder, stream, 0, _predict(history, cells, 0)), stream)


@kernel
def _decode(history, cells, stream):
    data = []
    coder = start_decoder(stream)
    node = 0
    while not overran(coder, stream):
        coder, bit = decode_bit(coder, stream, _predict(history, cells, node))
        if node == bit == 0:
            return np.array(data), True
        _learn(history, cells, node, bit)
        node = 2 * node + bit
        if node >= 256:
            data.append(np.uint8(node))
            node = 0
    return np.array(data), False


def sizes(prefix: bytes, streams: Sequence[bytes]) -> list[int]:
    history, cells = _new_model()
    coder, _ = _encode(history, cells, start_encoder.py_func(), np.frombuffer(prefix, np.uint8), _NOWHERE)
    return [
        _encode(history.copy(), cells.copy(), coder, np.frombuffer(data, np.uint8), _NOWHERE)[1]
        for data in streams
    ]


def compress(data: bytes) -> bytes:
    return written(
        lambda stream: _encode(*_new_model(), start_encoder.py_func(), np.frombuffer(data, np.uint8), stream)[
            1
        ],
        len(data) * 9 // 8 + 16,
    )


def decompress(stream: bytes) -> bytes:
    data, ended = _decode(*_new_model(), np.frombuffer(stream, np.uint8))
    if not ended:
        raise NcdbenchError("the fpaq0f stream is damaged or cut short")
    return data.tobytes()
