"""A context-mixing byte coder, which stands for the PAQ family at a fraction of its cost."""

from collections.abc import Sequence
from dataclasses import dataclass

from ncdbench.api import ByteCompressor, Compressor, hookimpl


@dataclass(frozen=True)
class Cm(ByteCompressor):
    """A context-mixing coder of the LPAQ1 class, with a match model that reaches across any pair."""

    name = "cm"
    libraries = ("numba",)
    speed = 4.0
    by_default = False

    def load(self) -> None:
        self.stream_bits(b"", [b""])

    def stream_bits(self, prefix: bytes, streams: Sequence[bytes]) -> list[float]:
        from ncdbench_plugins.compressors.cm.kernel import sizes

        return [8.0 * size for size in sizes(prefix, streams)]

    def compress(self, data: bytes) -> bytes:
        from ncdbench_plugins.compressors.cm.kernel import compress

        return compress(data)

    def decompress(self, data: bytes) -> bytes:
        from ncdbench_plugins.compressors.cm.kernel import decompress

        return decompress(data)


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Cm]
