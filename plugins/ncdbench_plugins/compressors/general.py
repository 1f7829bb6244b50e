"""General-purpose byte compressors from libraries."""

import bz2
import lzma
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from ncdbench.api import ByteCompressor, Compressor, hookimpl, require


@dataclass(frozen=True)
class _Deflate(ByteCompressor):
    speed = 40.0
    window_bits: ClassVar[int]
    memory_level: ClassVar[int]
    level: int = 6

    def __post_init__(self) -> None:
        require(1 <= self.level <= 9, "level must be from 1 to 9")

    def version(self) -> str:
        return f"zlib {zlib.ZLIB_RUNTIME_VERSION}"

    def _encoder(self) -> Any:
        return zlib.compressobj(self.level, zlib.DEFLATED, self.window_bits, self.memory_level)

    def compress(self, data: bytes) -> bytes:
        encoder = self._encoder()
        return bytes(encoder.compress(data) + encoder.flush())

    def decompress(self, data: bytes) -> bytes:
        return zlib.decompress(data, self.window_bits)

    def stream_bits(self, prefix: bytes, streams: Sequence[bytes]) -> list[float]:
        after_prefix = self._encoder()
        written = len(after_prefix.compress(prefix))
        sizes = []
        for stream in streams:
            encoder = after_prefix.copy()
            sizes.append(8.0 * (written + len(encoder.compress(stream)) + len(encoder.flush())))
        return sizes


@dataclass(frozen=True)
class Gzip(_Deflate):
    """Deflate by zlib, set to come close to GNU gzip. It sees back 32 KiB."""

    name = "gzip"
    window_bits = 31
    # memLevel 9 ends Huffman blocks where GNU gzip does; zlib's default ends one inside the pair.
    memory_level = 9


@dataclass(frozen=True)
class Zip(_Deflate):
    """The deflate stream of a ZIP member, at the usual settings."""

    name = "zip"
    by_default = False
    window_bits = -15
    memory_level = 8


@dataclass(frozen=True)
class Bzip2(ByteCompressor):
    """Burrows-Wheeler block sorting. It sees within one block of `level` x 100 kB."""

    name = "bzip2"
    speed = 20.0
    level: int = 9

    def __post_init__(self) -> None:
        require(1 <= self.level <= 9, "level must be from 1 to 9")

    def version(self) -> str:
        return _fingerprint(self, "libbz2")

    def compress(self, data: bytes) -> bytes:
        return bz2.compress(data, self.level)

    def decompress(self, data: bytes) -> bytes:
        return bz2.decompress(data)


@dataclass(frozen=True)
class Lzma(ByteCompressor):
    """LZMA in the .lzma format. It sees back `dictionary_mib`."""

    name = "lzma"
    speed = 7.0
    preset: int = 6
    dictionary_mib: int = 64

    def __post_init__(self) -> None:
        require(0 <= self.preset <= 9, "preset must be from 0 to 9")
        require(1 <= self.dictionary_mib <= 1024, "dictionary_mib must be from 1 to 1024")

    def version(self) -> str:
        return _fingerprint(self, "liblzma")

    def _options(self) -> dict[str, int]:
        return {"id": lzma.FILTER_LZMA1, "preset": self.preset}

    def compress(self, data: bytes) -> bytes:
        # A dictionary larger than the input finds nothing more, and is slow to set up.
        dictionary = max(4096, min(len(data), self.dictionary_mib << 20))
        return lzma.compress(data, lzma.FORMAT_ALONE, filters=[self._options() | {"dict_size": dictionary}])

    def decompress(self, data: bytes) -> bytes:
        return lzma.decompress(data, lzma.FORMAT_ALONE)


@dataclass(frozen=True)
class SevenZip(Lzma):
    """LZMA at 7-Zip's normal level (16 MiB dictionary, 32 fast bytes), without the archive."""

    name = "7z"
    by_default = False
    preset: int = 5
    dictionary_mib: int = 16


def _fingerprint(compressor: ByteCompressor, library: str) -> str:
    """Python does not expose these libraries' versions, so their output on a fixed text stands in."""
    text = b"".join(b"%d" % (number**3 % 1009) for number in range(2000))
    return f"{library} output {zlib.crc32(compressor.compress(text)):08x}"


@dataclass(frozen=True)
class Ppmd(ByteCompressor):
    """Prediction by partial matching. It starts afresh when its model outgrows `memory_mib`."""

    name = "ppmd"
    libraries = ("pyppmd",)
    speed = 9.0
    order: int = 6
    variant: Literal["H", "I"] = "H"
    memory_mib: int = 256

    def __post_init__(self) -> None:
        # pyppmd would clamp the order without a word.
        require(2 <= self.order <= 16, "order must be from 2 to 16")
        require(1 <= self.memory_mib <= 2047, "memory_mib must be from 1 to 2047")

    def load(self) -> None:
        self.compress(b"")

    def compress(self, data: bytes) -> bytes:
        import pyppmd

        body = pyppmd.compress(
            data, max_order=self.order, mem_size=self.memory_mib << 20, variant=self.variant
        )
        return len(data).to_bytes(4) + body

    def decompress(self, data: bytes) -> bytes:
        import pyppmd

        decoder = pyppmd.Ppmd7Decoder if self.variant == "H" else pyppmd.Ppmd8Decoder
        return bytes(decoder(self.order, self.memory_mib << 20).decode(data[4:], int.from_bytes(data[:4])))


@dataclass(frozen=True)
class Zstd(ByteCompressor):
    """Zstandard with long-distance matching over the whole input."""

    name = "zstd"
    libraries = ("zstandard",)
    speed = 250.0
    level: int = 3

    def __post_init__(self) -> None:
        require(1 <= self.level <= 22, "level must be from 1 to 22")

    def load(self) -> None:
        self.compress(b"")

    def compress(self, data: bytes) -> bytes:
        import zstandard

        window_log = min(max(len(data).bit_length(), zstandard.WINDOWLOG_MIN), zstandard.WINDOWLOG_MAX)
        parameters = zstandard.ZstdCompressionParameters.from_level(
            self.level, source_size=len(data), window_log=window_log, enable_ldm=True
        )
        return zstandard.ZstdCompressor(compression_params=parameters).compress(data)

    def decompress(self, data: bytes) -> bytes:
        import zstandard

        return zstandard.ZstdDecompressor().decompress(data)


@dataclass(frozen=True)
class Zpaq(ByteCompressor):
    """Context mixing of the PAQ family. Needs the `zpaq` extra."""

    name = "zpaq"
    libraries = ("zpaq",)
    speed = 0.5
    by_default = False
    level: int = 5

    def __post_init__(self) -> None:
        require(1 <= self.level <= 5, "level must be from 1 to 5")

    def compress(self, data: bytes) -> bytes:
        import zpaq

        # More threads would cut the pair into blocks that cannot see each other.
        return bytes(zpaq.compress(data, level=self.level, threads=1))

    def decompress(self, data: bytes) -> bytes:
        import zpaq

        return bytes(zpaq.decompress(data))


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Gzip, Bzip2, Lzma, Ppmd, Zstd, Zip, SevenZip, Zpaq]
