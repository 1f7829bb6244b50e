"""FPAQ0f, the best compressor in Coltuc et al.'s screening."""

from collections.abc import Sequence
from dataclasses import dataclass

from ncdbench.api import ByteCompressor, Compressor, hookimpl


@dataclass(frozen=True)
class Fpaq0f(ByteCompressor):
    """Mahoney's adaptive order-0 coder, byte for byte."""

    name = "fpaq0f"
    libraries = ("numba",)
    speed = 75.0

    def load(self) -> None:
        self.stream_bits(b"\0", [b"\0"] * 8)  # One stream alone and eight together have a kernel each.

    def stream_bits(self, prefix: bytes, streams: Sequence[bytes]) -> list[float]:
        from ncdbench_plugins.compressors.fpaq0f.size_kernel import sizes

        return [8.0 * size for size in sizes(prefix, streams)]

    def compress(self, data: bytes) -> bytes:
        from ncdbench_plugins.compressors.fpaq0f.kernel import compress

        return compress(data)

    def decompress(self, data: bytes) -> bytes:
        from ncdbench_plugins.compressors.fpaq0f.kernel import decompress

        return decompress(data)


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Fpaq0f]
