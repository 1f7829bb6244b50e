"""`patch`: a lossless image coder that predicts one image from another. docs/patch.md describes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ncdbench.api import Compressor, Image, Shape, hookimpl, require
from ncdbench_plugins.compressors.patch.preparation import thumbnail, without_frame

if TYPE_CHECKING:
    from ncdbench_plugins.compressors.patch.codec import Codec


@dataclass(frozen=True)
class Patch(Compressor):
    """Codes an image from matching regions of the one before; size=0 keeps the original pixels."""

    name = "patch"
    libraries = ("numba", "numpy", "pillow")
    size: int = 32

    def __post_init__(self) -> None:
        require(self.size == 0 or 8 <= self.size <= 1024, "size must be 0, or from 8 to 1024")

    def prepare(self, image: Image) -> Image:
        return thumbnail(without_frame(image), self.size) if self.size else image

    def minds_shape(self) -> bool:
        return not self.size

    def load(self) -> None:
        ramp = np.arange(64, dtype=np.uint8).reshape(8, 8)
        self.bits_after(ramp, [ramp[1:]])

    def seconds(self, pixels: int) -> float:
        return 4e-4 + 1e-7 * (2 * self.size**2 or pixels)

    def bits(self, image: Image) -> float:
        return self._codec().bits(image)

    def bits_after(self, first: Image, seconds: Sequence[Image]) -> list[float]:
        return self._codec().bits_after(first, seconds)

    def encode(self, image: Image) -> bytes:
        return self._codec().encode(image)

    def decode(self, data: bytes, shape: Shape) -> Image:
        return self._codec().decode(data, shape)

    def encode_after(self, first: Image, second: Image) -> bytes:
        """One stream that holds both images: the one that `bits_after` measures."""
        return self._codec().encode_after(first, second)

    def decode_after(self, data: bytes, first: Shape, second: Shape) -> tuple[Image, Image]:
        """Both images of a stream from `encode_after`, given their shapes."""
        return self._codec().decode_after(data, first, second)

    def _codec(self) -> "Codec":
        # Importing the kernels loads Numba, which listing the plugins should not wait for.
        from ncdbench_plugins.compressors.patch.codec import Codec

        return Codec(self.size)


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Patch]
