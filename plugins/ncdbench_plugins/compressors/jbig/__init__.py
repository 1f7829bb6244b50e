"""JBIG (ITU-T T.82), one of the image standards in Pinho and Ferreira's comparison."""

from dataclasses import dataclass

import numpy as np

from ncdbench.api import Compressor, Image, hookimpl


@dataclass(frozen=True)
class Jbig(Compressor):
    """JBIG (ITU-T T.82) on eight Gray-coded bit planes, in one layer."""

    name = "jbig"
    libraries = ("numba",)
    speed = 40.0

    def load(self) -> None:
        self.bits(np.zeros((1, 1), np.uint8))

    def bits(self, image: Image) -> float:
        from ncdbench_plugins.compressors.jbig.kernel import size

        return 8.0 * size(image)

    def encode(self, image: Image) -> bytes:
        from ncdbench_plugins.compressors.jbig.kernel import encode

        return encode(image)


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Jbig]
