"""The fields of a stream. Each call takes what a writer knows, and gives back what a reader learns."""

import numpy as np

from ncdbench.api import NcdbenchError
from ncdbench_plugins.compressors.native import range_kernel
from ncdbench_plugins.compressors.native.range_kernel import MEASURE, PRECISION, READ, WRITE, Bytes
from ncdbench_plugins.compressors.patch.model_kernel import code_pixels
from ncdbench_plugins.compressors.patch.plane_kernel import Plane

_HEADER_BYTES = 256
_LONGEST_NUMBER = 40


class Channel:
    """Counts the bits of all that passes, and writes or reads them unless it only measures."""

    def __init__(self, state: range_kernel.State, stream: Bytes) -> None:
        self._state, self._stream = state, stream
        self._mode = int(state[range_kernel.MODE])
        self.bits = 0.0

    @classmethod
    def meter(cls) -> "Channel":
        return cls(range_kernel.start(MEASURE), np.empty(0, np.uint8))

    @classmethod
    def writer(cls, pixels: int) -> "Channel":
        # No slice is narrower than one count, so no pixel takes more than PRECISION bits.
        return cls(
            range_kernel.start(WRITE), np.empty(pixels * (PRECISION // 8 + 1) + _HEADER_BYTES, np.uint8)
        )

    @classmethod
    def reader(cls, data: bytes) -> "Channel":
        return cls(range_kernel.start(READ, data), np.frombuffer(data, np.uint8).copy())

    def written(self) -> bytes:
        return range_kernel.finish(self._state, self._stream)

    def field(self, value: int, width: int) -> int:
        self.bits += width
        if self._mode == MEASURE:
            return value
        return range_kernel.code_field(self._state, self._stream, value, width)

    def signed(self, value: int, order: int) -> int:
        """Any whole number, in the Exp-Golomb code of this order."""
        shifted = (2 * value if value >= 0 else -2 * value - 1) + (1 << order)
        width = order
        while self.field(int(shifted >> width > 1), 1):
            width += 1
            if width > _LONGEST_NUMBER:
                raise NcdbenchError("the patch stream is damaged: a number in its header is too long")
        number = 1
        while width:
            part = min(width, PRECISION)
            width -= part
            number = number << part | self.field(shifted >> width & (1 << part) - 1, part)
        half, negative = divmod(number - (1 << order), 2)
        return -half - 1 if negative else half

    def pixels(self, image: Plane, taps: Plane, reference: Plane | None = None) -> None:
        """A reader fills `image`."""
        self.bits += code_pixels(self._state, self._stream, image, taps, reference)
        if self._mode == READ and range_kernel.overran(self._state, self._stream):
            raise NcdbenchError("the patch stream is damaged: it ends before its pixels do")
