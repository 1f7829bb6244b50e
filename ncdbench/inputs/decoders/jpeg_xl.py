"""JPEG XL. imagecodecs gives bare samples, so their meaning is read from the header (ISO/IEC 18181-1)."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray

from ncdbench.inputs.decoders import Stream
from ncdbench.inputs.picture import ANIMATED, Picture, check_size, span_of, unsupported

_HEADER_BYTES = 2048
_RATIOS = (None, (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))
# Lossy coding rings a little past black and white. Far past them is high dynamic range.
_MOST_RINGING = 1.5


@dataclass
class _Header:
    height: int
    width: int
    animated: bool = False
    bits: int = 8
    other_bands: int = 0
    premultiplied: bool = False


def frames(stream: Stream) -> Iterator[Picture]:
    content = stream.content()
    header = _header(_Bits(_codestream(content)))
    check_size(header.height, header.width)
    if header.other_bands:
        raise unsupported("JPEG XL with bands besides colour and alpha")
    first = imagecodecs.jpegxl_decode(content, 0)
    yield _picture(first, header)
    if header.animated:
        for values in imagecodecs.jpegxl_decode(content).reshape(-1, *first.shape)[1:]:
            yield _picture(values, header)


def _picture(values: NDArray[Any], header: _Header) -> Picture:
    floating = values.dtype.kind == "f"
    return Picture(
        np.clip(values, 0, 1) if floating and values.max() < _MOST_RINGING else values,
        span=(0, 1) if floating else span_of(header.bits),
        premultiplied=header.premultiplied,
        remarks=(ANIMATED,) * header.animated,
    )


def _codestream(content: bytes) -> bytes:
    """Its start, which a container may have cut into parts."""
    if content[0]:
        return content[:_HEADER_BYTES]
    stream, place = b"", 0
    while place < len(content) and len(stream) < _HEADER_BYTES:
        size, kind = struct.unpack_from(">I4s", content, place)
        start = place + 8
        if size == 1:
            size, start = int.from_bytes(content[start : start + 8]), start + 8
        place = place + size if size else len(content)
        if kind in (b"jxlc", b"jxlp"):
            start += 4 * (kind == b"jxlp")
            stream += content[start : min(place, start + _HEADER_BYTES)]
    return stream


class _Bits:
    def __init__(self, content: bytes) -> None:
        self._rest = int.from_bytes(content[2:], "little")

    def take(self, count: int = 1) -> int:
        value, self._rest = self._rest & (1 << count) - 1, self._rest >> count
        return value

    def number(self, *choices: tuple[int, int]) -> int:
        """Two bits choose an offset, and how many more bits to add to it."""
        offset, count = choices[self.take(2)]
        return offset + self.take(count)


def _header(bits: _Bits) -> _Header:
    header = _Header(*_size(bits))
    if bits.take():  # All defaults.
        return header
    if bits.take():
        bits.take(3)  # The orientation, which libjxl applies.
        if bits.take():
            _size(bits)
        if bits.take():
            _skip_preview(bits)
        if animated := bits.take():
            bits.number((100, 0), (1000, 0), (1, 10), (1, 30))
            bits.number((1, 0), (1001, 0), (1, 8), (1, 10))
            bits.number((0, 0), (0, 3), (0, 16), (0, 32))
            bits.take()
        header.animated = bool(animated)
    header.bits = _depth(bits)
    bits.take()
    header.other_bands = bits.number((0, 0), (1, 0), (2, 4), (1, 12))
    if header.other_bands and bits.take():  # The first is plain alpha.
        header.other_bands -= 1
    elif header.other_bands and bits.number((0, 0), (1, 0), (2, 4), (18, 6)) == 0:
        header.other_bands -= 1
        _depth(bits)
        bits.number((0, 0), (3, 0), (4, 0), (1, 3))
        bits.take(8 * bits.number((0, 0), (0, 4), (16, 5), (48, 10)))
        header.premultiplied = bool(bits.take())
    return header


def _size(bits: _Bits) -> tuple[int, int]:
    small = bits.take()

    def side() -> int:
        return 8 * (bits.take(5) + 1) if small else bits.number((1, 9), (1, 13), (1, 18), (1, 30))

    height, ratio = side(), _RATIOS[bits.take(3)]
    return height, height * ratio[0] // ratio[1] if ratio else side()


def _skip_preview(bits: _Bits) -> None:
    sides = ((16, 0), (32, 0), (1, 5), (33, 9)) if bits.take() else ((1, 6), (65, 8), (321, 10), (1345, 12))
    bits.number(*sides)
    if not bits.take(3):
        bits.number(*sides)


def _depth(bits: _Bits) -> int:
    if not bits.take():
        return bits.number((8, 0), (10, 0), (12, 0), (1, 6))
    depth = bits.number((32, 0), (16, 0), (24, 0), (1, 6))
    bits.take(4)
    return depth
