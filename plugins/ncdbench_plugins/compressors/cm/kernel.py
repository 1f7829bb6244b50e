"""The stream of `cm`: the data's length in four bytes, then its bits, arithmetic coded."""

from collections.abc import Sequence

import numpy as np

from ncdbench.api import NcdbenchError
from ncdbench_plugins.compressors.cm.match_kernel import NO_MATCH, Match, follow
from ncdbench_plugins.compressors.cm.model_kernel import Model, learn, predict, start_half_byte, trust_in
from ncdbench_plugins.compressors.native.arithmetic_kernel import (
    NEW_ENCODER,
    NOWHERE,
    Bytes,
    Coder,
    decode_bit,
    encode_bit,
    finish_encoder,
    overran,
    start_decoder,
    written,
)
from ncdbench_plugins.compressors.native.jit import lean_kernel

Progress = tuple[Coder, Match, int]
"""All the state but the model's tables. Its last part is the latest eight bytes."""

_START: Progress = NEW_ENCODER, NO_MATCH, 0
_HEADER = 4
_BEST_RATIO = 1 << 16
"""No probability is close enough to 1 for a stream to stand for more than this many times its size."""


def sizes(prefix: bytes, streams: Sequence[bytes]) -> list[int]:
    """The compressed bytes of `prefix + stream`, for each stream."""
    trained = Model.untrained()
    progress, _ = _code(trained, _START, _writable(prefix), 0, NOWHERE, False)
    spare = Model(*map(np.empty_like, trained))
    found = []
    for number, stream in enumerate(streams, 1):
        model = trained if number == len(streams) else _copy(trained, spare)
        _, size = _code(model, progress, _writable(prefix, stream), len(prefix), NOWHERE, False)
        found.append(_HEADER + size)
    return found


def compress(data: bytes) -> bytes:
    def encode(stream: Bytes) -> int:
        return _code(Model.untrained(), _START, _writable(data), 0, stream, False)[1]

    return len(data).to_bytes(_HEADER) + written(encode, len(data) * 9 // 8 + 16)


def decompress(stream: bytes) -> bytes:
    length, body = int.from_bytes(stream[:_HEADER]), _writable(stream[_HEADER:])
    if length <= _BEST_RATIO * len(body):
        data = np.zeros(length, np.uint8)
        if _code(Model.untrained(), _START, data, 0, body, True)[1] == len(body):
            return data.tobytes()
    raise NcdbenchError("the cm stream is damaged or cut short")


def _writable(*parts: bytes) -> Bytes:
    """One array type for data and streams, in either direction, so that there is one compilation."""
    return np.frombuffer(bytearray().join(parts), np.uint8)


def _copy(source: Model, target: Model) -> Model:
    # Fresh megabytes for each stream would take nearly as long as coding a face.
    for name in Model._fields:
        np.copyto(getattr(target, name), getattr(source, name))
    return target


@lean_kernel
def _code(
    model: Model, progress: Progress, data: Bytes, start: int, stream: Bytes, decoding: bool
) -> tuple[Progress, int]:
    """Encodes `data[start:]` to `stream`, or decodes. The size is that of a stream ended there."""
    coder, match, recent = progress
    if decoding:
        coder = start_decoder(stream)
    for position in range(start, len(data)):
        place, length, _ = match
        byte, expected = int(data[position]), int(data[place])
        trust = trust_in(length) if place else 0
        path = node = 1
        for depth in range(8):
            if depth % 4 == 0:
                start_half_byte(model, recent, path)
                node = 1
            expected_bit = expected >> 7 - depth & 1
            probability = predict(model, depth, node, trust, expected_bit)
            if decoding:
                coder, bit = decode_bit(coder, stream, probability)
            else:
                bit = byte >> 7 - depth & 1
                coder = encode_bit(coder, stream, bit, probability)
            learn(model, depth, node, trust, probability, bit)
            path, node, trust = path << 1 | bit, node << 1 | bit, trust * (bit == expected_bit)
        if decoding and overran(coder, stream):
            break
        data[position] = path & 255
        recent = recent << 8 | path & 255
        match = follow(match, model.places, data, position + 1, recent)
    return (coder, match, recent), finish_encoder(coder, stream[:0] if decoding else stream)
