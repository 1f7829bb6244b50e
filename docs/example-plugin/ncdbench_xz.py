import lzma
from dataclasses import dataclass

from ncdbench.api import ByteCompressor, hookimpl


@dataclass(frozen=True)
class Xz(ByteCompressor):
    name = "xz"
    preset: int = 1

    def compress(self, data: bytes) -> bytes:
        return lzma.compress(data, preset=self.preset)


@hookimpl
def ncdbench_compressors() -> list[type[Xz]]:
    return [Xz]
