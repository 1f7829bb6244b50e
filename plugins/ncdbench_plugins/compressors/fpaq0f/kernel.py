"""FPAQ0f's encoder and decoder."""

import numpy as np

from ncdbench.api import NcdbenchError
from ncdbench_plugins.compressors.fpaq0f.model import FLAG, NODES, Model, adapted, untrained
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

_adapted = inline(adapted)


def compress(data: bytes) -> bytes:
    source = np.frombuffer(data, np.uint8)
    return written(lambda stream: _encode(untrained().copy(), source, stream), len(data) * 9 // 8 + 16)


def decompress(stream: bytes) -> bytes:
    data, size = _decode(untrained().copy(), np.frombuffer(stream, np.uint8))
    if size != len(stream):
        raise NcdbenchError("the fpaq0f stream is damaged or cut short")
    return data.tobytes()


@inline
def _predict(model: Model, node: int) -> int:
    return int(model[model[node] + node]) >> 16


@inline
def _learn(model: Model, node: int, bit: int) -> None:
    row = model[node]
    model[row + node] = _adapted(np.int64(model[row + node]), bit)
    model[node] = model[row + NODES + bit]


@lean_kernel
def _encode(model: Model, data: Bytes, stream: Bytes) -> int:
    coder = start_encoder()
    for byte in data:
        path = NODES + int(byte)
        for shift in range(8, -1, -1):
            node, bit = path >> shift + 1, path >> shift & 1
            coder = encode_bit(coder, stream, bit, _predict(model, node))
            _learn(model, node, bit)
    return finish_encoder(encode_bit(coder, stream, 0, _predict(model, FLAG)), stream)


@kernel
def _decode(model: Model, stream: Bytes) -> tuple[Bytes, int]:
    """The data, and the size of the stream that encodes it."""
    data = []
    coder, node = start_decoder(stream), FLAG
    while not overran(coder, stream):
        coder, bit = decode_bit(coder, stream, _predict(model, node))
        if node == FLAG and not bit:
            break
        _learn(model, node, bit)
        node = 2 * node + bit
        if node >= NODES:
            data.append(np.uint8(node - NODES))
            node = FLAG
    return np.array(data), coder[2] + 1
