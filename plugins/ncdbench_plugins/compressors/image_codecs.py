"""Lossless image codecs from libraries."""

import io
from abc import abstractmethod
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar, Literal

import numpy as np

from ncdbench.api import Compressor, Image, Input, Shape, hookimpl, require
from ncdbench_plugins.resampling import to_colour


def _imagecodecs() -> Any:
    import imagecodecs

    return imagecodecs


@dataclass(frozen=True)
class _ImageCodec(Compressor):
    """An image past the format's largest side is coded as tiles, each behind its length."""

    libraries: ClassVar[tuple[str, ...]] = ("imagecodecs",)
    accepted_inputs: ClassVar[tuple[Input, ...]] = ("grey", "colour")
    codec: ClassVar[str]
    max_side: ClassVar[int] = 65_500

    @abstractmethod
    def _write(self, tile: Image) -> bytes: ...

    def _read(self, data: bytes) -> Any:
        return getattr(_imagecodecs(), f"{self.codec}_decode")(data)

    def load(self) -> None:
        self._write(np.zeros((8, 8), np.uint8))

    def _tiles(self, image: Image) -> list[Image]:
        side = self.max_side
        corners = product(*(range(0, length, side) for length in image.shape[:2]))
        return [image[top : top + side, left : left + side] for top, left in corners]

    def encode(self, image: Image) -> bytes:
        files = [bytes(self._write(np.ascontiguousarray(tile))) for tile in self._tiles(image)]
        return files[0] if len(files) == 1 else b"".join(len(file).to_bytes(4) + file for file in files)

    def decode(self, data: bytes, shape: Shape) -> Image:
        image, stream = np.empty(shape, np.uint8), io.BytesIO(data)
        tiles = self._tiles(image)
        for tile in tiles:
            file = data if len(tiles) == 1 else stream.read(int.from_bytes(stream.read(4)))
            bands = self._read(file).reshape(*tile.shape[:2], -1)
            tile[:] = bands[:, :, 0] if tile.ndim == 2 else bands
        return image


@dataclass(frozen=True)
class Jpeg(_ImageCodec):
    """Lossless JPEG (T.81), by libjpeg-turbo."""

    name = "jpeg"
    codec = "jpeg8"
    speed = 70.0
    predictor: int = 1

    def __post_init__(self) -> None:
        require(1 <= self.predictor <= 7, "predictor must be from 1 to 7")

    def _write(self, tile: Image) -> Any:
        # The usual change to YCbCr would round.
        spaces = {"colorspace": "RGB", "outcolorspace": "RGB"} if tile.ndim == 3 else {}
        return _imagecodecs().jpeg8_encode(tile, lossless=True, predictor=self.predictor, **spaces)


@dataclass(frozen=True)
class JpegLs(_ImageCodec):
    """JPEG-LS (T.87), by CharLS."""

    name = "jpegls"
    codec = "jpegls"
    speed = 60.0

    def _write(self, tile: Image) -> Any:
        # The library's own buffer is too small for noise. T.87 spends at most 32 bits on a sample.
        return _imagecodecs().jpegls_encode(tile, out=np.empty(4 * tile.size + 1024, np.uint8))


@dataclass(frozen=True)
class Jpeg2000(_ImageCodec):
    """Reversible JPEG 2000, by OpenJPEG."""

    name = "jpeg2000"
    codec = "jpeg2k"
    libraries = ("imagecodecs", "pillow")
    speed = 12.0
    levels: int = 5

    def __post_init__(self) -> None:
        require(0 <= self.levels <= 10, "levels must be from 0 to 10")

    def _write(self, tile: Image) -> bytes:
        # imagecodecs lowers the wavelet levels below 256 pixels a side, so joining would change them.
        levels = min(self.levels, min(tile.shape[:2]).bit_length() - 1)
        # `mct` is the standard's reversible colour transform, which Pillow leaves off.
        return _saved_by_pillow(tile, "JPEG2000", no_jp2=True, num_resolutions=levels + 1, mct=tile.ndim - 2)


@dataclass(frozen=True)
class JpegXl(_ImageCodec):
    """Lossless JPEG XL, by libjxl."""

    name = "jpegxl"
    codec = "jpegxl"
    speed = 4.5
    by_default = False
    effort: int = 7

    def __post_init__(self) -> None:
        require(1 <= self.effort <= 9, "effort must be from 1 to 9")

    def _write(self, tile: Image) -> Any:
        return _imagecodecs().jpegxl_encode(tile, lossless=True, effort=self.effort, numthreads=1)


@dataclass(frozen=True)
class Webp(_ImageCodec):
    """Lossless WebP, by libwebp."""

    name = "webp"
    codec = "webp"
    max_side = 16_382
    speed = 4.0
    by_default = False
    method: int = 4

    def __post_init__(self) -> None:
        require(0 <= self.method <= 6, "method must be from 0 to 6")

    def _write(self, tile: Image) -> Any:
        return _imagecodecs().webp_encode(to_colour(tile), lossless=True, method=self.method)


@dataclass(frozen=True)
class Png(_ImageCodec):
    """PNG, by libpng."""

    name = "png"
    codec = "png"
    max_side = 1_000_000
    speed = 23.0
    level: int = 6

    def __post_init__(self) -> None:
        require(1 <= self.level <= 9, "level must be from 1 to 9")

    def _write(self, tile: Image) -> Any:
        # The library's own buffer leaves no room for the filter bytes of a narrow image.
        return _imagecodecs().png_encode(tile, level=self.level, out=np.empty(3 * tile.size + 1024, np.uint8))


@dataclass(frozen=True)
class Tiff(_ImageCodec):
    """TIFF, by libtiff. PackBits is MATLAB's default, which Coltuc et al. probably used."""

    name = "tiff"
    codec = "tiff"
    libraries = ("imagecodecs", "pillow")
    max_side = 1 << 30
    speed = 400.0
    compression: Literal["packbits", "lzw", "deflate"] = "packbits"

    def _write(self, tile: Image) -> bytes:
        scheme = {"packbits": "packbits", "lzw": "tiff_lzw", "deflate": "tiff_adobe_deflate"}[
            self.compression
        ]
        return _saved_by_pillow(tile, "TIFF", compression=scheme)


def _saved_by_pillow(tile: Image, format: str, **options: Any) -> bytes:
    import PIL.Image

    file = io.BytesIO()
    PIL.Image.fromarray(tile).save(file, format, **options)
    return file.getvalue()


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Jpeg, JpegLs, Jpeg2000, JpegXl, Webp, Png, Tiff]
