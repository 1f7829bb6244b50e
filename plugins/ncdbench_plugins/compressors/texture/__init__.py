"""`texture`: codes an image's local patterns by counting them. docs/texture.md describes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Compressor, Image, Shape, TableCompressor, hookimpl, require


@dataclass(frozen=True)
class Texture(TableCompressor):
    """Counts local patterns at three scales, for materials and scenes; size=0 keeps the original scale."""

    name = "texture"
    libraries = ("numba", "numpy", "pillow")
    accepted_inputs = ("grey", "colour")
    by_default = False
    pair_seconds = 3e-6
    size: int = 224

    def __post_init__(self) -> None:
        require(self.size == 0 or 16 <= self.size <= 2048, "size must be 0, or from 16 to 2048")

    def prepare(self, image: Image) -> Image:
        # Importing the kernels loads Numba, which listing the plugins should not wait for.
        from ncdbench_plugins.compressors.texture.patterns import patterns

        return patterns(image, self.size)

    def load(self) -> None:
        self.bits(self.prepare(np.zeros((1, 1), np.uint8)))

    def seconds(self, pixels: int) -> float:
        return 5e-3 + pixels * (2e-9 if self.size else 5e-8)

    def minds_shape(self) -> bool:
        return False

    def table(self, image: Image) -> NDArray[np.uint16]:
        from ncdbench_plugins.compressors.texture import codec

        return codec.count(image)

    def table_bits(self, table: NDArray[Any]) -> float:
        return float(self.joint_bits([table], [np.zeros_like(table)])[0, 0])

    def joint_bits(self, firsts: Sequence[NDArray[Any]], seconds: Sequence[NDArray[Any]]) -> NDArray[Any]:
        from ncdbench_plugins.compressors.texture import codec

        return codec.joint_bits(np.asarray(firsts), np.asarray(seconds))

    def encode(self, image: Image) -> bytes:
        from ncdbench_plugins.compressors.texture import codec

        return codec.encode(image)

    def decode(self, data: bytes, shape: Shape) -> Image:
        from ncdbench_plugins.compressors.texture import codec

        return codec.decode(data, shape)

    def encode_after(self, first: Image, second: Image) -> bytes:
        """One stream that holds both images: the one that `bits_after` measures."""
        return self.encode(np.concatenate([first, second]))

    def decode_after(self, data: bytes, first: Shape, second: Shape) -> tuple[Image, Image]:
        """Both images of a stream from `encode_after`, given their shapes."""
        both = self.decode(data, (first[0] + second[0], *first[1:]))
        return both[: first[0]], both[first[0] :]


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Texture]
