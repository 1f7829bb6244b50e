"""Files, Pillow images and arrays, as arrays of 8-bit grey or RGB."""

import io
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Image
from ncdbench.errors import InputError, describe
from ncdbench.inputs.sources import RAW, HeldFile, Source, normalised

ValueRange = tuple[float, float]

MAX_PIXELS = 1 << 28
FORMATS = ("PNG", "JPEG", "TIFF", "PPM", "BMP", "GIF", "WEBP")

_ORIENTATION_TAG = 0x112
_UPRIGHT = {
    2: lambda image: image[:, ::-1],
    3: lambda image: image[::-1, ::-1],
    4: lambda image: image[::-1],
    5: lambda image: image.swapaxes(0, 1),
    6: lambda image: image.swapaxes(0, 1)[:, ::-1],
    7: lambda image: image.swapaxes(0, 1)[::-1, ::-1],
    8: lambda image: image.swapaxes(0, 1)[::-1],
}
_TIFF_MAGIC = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_GIVE_RANGE = "Say which values are black and white with --range LOW:HIGH (in Python, value_range)."


def load_image(
    source: Source,
    value_range: ValueRange | None = None,
    *,
    colour: bool = False,
    opened: Callable[[PIL.Image.Image], None] = lambda picture: None,
) -> Image:
    """Upright BT.601 grey or RGB, with transparency on white. Of several frames or pages, the first.

    `value_range` gives black and white for data of more than 8 bits. `opened` is shown a file before Pillow
    decodes it.
    """
    source, mode = normalised(source), "RGB" if colour else "L"
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "the image"
    try:
        if isinstance(source, np.ndarray):
            image = _from_array(source, value_range, mode)
        elif isinstance(source, PIL.Image.Image):
            image = _from_pillow(source, value_range, mode)
        elif isinstance(source, HeldFile):
            name = source.name or "the file object"
            image = _from_file(io.BytesIO(source.content), value_range, mode, opened)
        elif isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                image = _from_file(file, value_range, mode, opened)
        else:
            hint = ". Wrap an image file's bytes in io.BytesIO." if isinstance(source, RAW) else ""
            raise InputError(
                f"must be a path, file object, Pillow image or array, not {type(source).__name__}{hint}"
            )
    except InputError as error:
        raise InputError(f"{name} {error}") from None
    except PIL.Image.DecompressionBombError:
        raise InputError(f"{name} is over the limit of {MAX_PIXELS:,} pixels") from None
    except PIL.UnidentifiedImageError:
        raise InputError(f"{name} is damaged, or is not PNG, JPEG, TIFF, PGM, BMP, GIF or WebP") from None
    except Exception as error:  # Each decoder has errors of its own.
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot read {name}: {error.strerror}") from None
        raise InputError(f"{name} is damaged or truncated ({describe(error)})") from error
    return np.array(np.dstack([image] * 3) if colour and image.ndim == 2 else image, order="C")


def is_image(path: Path) -> bool:
    """By its first bytes, whatever its name."""
    try:
        with _OWN_PIXEL_LIMIT.applied(), PIL.Image.open(path, formats=FORMATS):
            return True
    except Exception:
        return False


class _PixelLimit:
    """Pillow's guard is a global, set below today's cameras. It is lifted only while ours stands in."""

    def __init__(self) -> None:
        self._lock, self._readers, self._pillows = threading.Lock(), 0, PIL.Image.MAX_IMAGE_PIXELS

    @contextmanager
    def applied(self) -> Iterator[None]:
        with self._lock:
            if not self._readers:
                self._pillows, PIL.Image.MAX_IMAGE_PIXELS = PIL.Image.MAX_IMAGE_PIXELS, None
            self._readers += 1
        try:
            yield
        finally:
            with self._lock:
                self._readers -= 1
                if not self._readers:
                    PIL.Image.MAX_IMAGE_PIXELS = self._pillows


_OWN_PIXEL_LIMIT = _PixelLimit()


def _check_size(height: int, width: int) -> None:
    if not height * width:
        raise InputError("has no pixels")
    if height * width > MAX_PIXELS:
        raise InputError(f"is {width}x{height}, over the limit of {MAX_PIXELS:,} pixels")


def _from_file(
    file: IO[bytes], value_range: ValueRange | None, mode: str, opened: Callable[[PIL.Image.Image], None]
) -> Image:
    if not (magic := file.read(4)):
        raise InputError("is an empty file")
    file.seek(0)
    if magic in _TIFF_MAGIC and (deep := _from_deep_tiff(file, value_range, mode)) is not None:
        return deep
    with _OWN_PIXEL_LIMIT.applied(), PIL.Image.open(file, formats=FORMATS) as picture:
        _check_size(picture.height, picture.width)
        opened(picture)
        # Pillow keeps only the high byte of 16-bit colour, and misses the colour key of shallow grey.
        if picture.format == "PNG" and (";16" in str(picture.tile[0].args) or _has_grey_key(picture)):
            import imagecodecs

            picture.load()
            file.seek(0)
            grey = _from_array(imagecodecs.png_decode(file.read()), value_range, mode)
            return _upright(grey, picture.getexif().get(_ORIENTATION_TAG))
        return _from_pillow(picture, value_range, mode)


def _has_grey_key(picture: PIL.Image.Image) -> bool:
    return picture.mode in ("1", "L") and "transparency" in picture.info


def _from_deep_tiff(file: Any, value_range: ValueRange | None, mode: str) -> Image | None:
    """Grey or RGB of more than 8 bits, most kinds of which Pillow refuses or truncates."""
    import tifffile

    with tifffile.TiffFile(file) as tiff:
        page = tiff.pages.first
        if np.max(page.bitspersample) <= 8 or page.photometric > tifffile.PHOTOMETRIC.RGB:
            return None
        _check_size(page.imagelength, page.imagewidth)
        values = np.moveaxis(page.asarray(), 0, -1) if page.axes == "SYX" else page.asarray()
        if values.dtype == np.uint16 and page.bitspersample < 16:
            value_range = value_range or (0, 2**page.bitspersample - 1)
        grey = _from_array(values, value_range, mode, small_integers=False)
        if page.photometric == tifffile.PHOTOMETRIC.MINISWHITE:
            grey = ~grey
        return _upright(grey, page.tags.valueof(_ORIENTATION_TAG))


def _from_pillow(picture: PIL.Image.Image, value_range: ValueRange | None, mode: str) -> Image:
    _check_size(picture.height, picture.width)
    picture.load()  # Pillow turns a TIFF upright here, and drops its tag.
    if picture.mode.startswith(("I", "F")):
        values = np.asarray(picture)
        sixteen_bit = picture.mode == "I" and picture.format in ("PPM", "PNG")
        grey = _from_array(values.astype(np.uint16) if sixteen_bit else values, value_range, mode)
    else:
        grey = _flattened(picture, mode)
    return _upright(grey, picture.getexif().get(_ORIENTATION_TAG))


def _upright(image: Image, orientation: Any) -> Image:
    return _UPRIGHT[orientation](image) if orientation in _UPRIGHT else image


def _flattened(picture: PIL.Image.Image, mode: str) -> Image:
    if picture.mode == "LAB" and mode == "L":
        return np.asarray(picture.getchannel("L"))
    if picture.has_transparency_data:
        picture = PIL.Image.alpha_composite(
            PIL.Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
        )
    return np.asarray(picture.convert(mode))


def _from_array(
    values: NDArray[Any], value_range: ValueRange | None, mode: str, small_integers: bool = True
) -> Image:
    if values.ndim not in (2, 3) or (values.ndim == 3 and not 1 <= values.shape[2] <= 4):
        raise InputError(f"has shape {values.shape}, not rows by columns by up to four channels")
    if values.dtype.kind not in "buif":
        raise InputError(f"holds {values.dtype} values, not pixels")
    _check_size(*values.shape[:2])
    channels = np.atleast_3d(values)
    if values.dtype == bool:
        channels = channels * np.uint8(255)
    elif values.dtype != np.uint8:
        colours = 3 if channels.shape[2] > 2 else 1
        colour, alpha = channels[..., :colours], channels[..., colours:]
        full = value_range or _range_of(colour, small_integers)
        opaque = (
            65535 if _is_16_bit(values) else 1 if values.dtype.kind == "f" and np.all(alpha <= 1) else full[1]
        )
        channels = np.dstack([_scaled(colour, full), *([_scaled(alpha, (0, opaque))] if alpha.size else [])])
    return channels[..., 0] if channels.shape[2] == 1 else _flattened(PIL.Image.fromarray(channels), mode)


def _is_16_bit(values: NDArray[Any]) -> bool:
    return values.dtype.kind == "u" and values.dtype.itemsize == 2


def _range_of(values: NDArray[Any], small_integers: bool) -> ValueRange:
    low, high = values.min().item(), values.max().item()
    if _is_16_bit(values):
        # Multiples of 257 were 8-bit to begin with, so scaling them loses nothing.
        if 0 < high - low < 4096 and (values % 257).any():
            raise InputError(
                f"is 16-bit but spans only {low} to {high}, which would leave at most 16 greys. {_GIVE_RANGE}"
            )
        return 0, 65535
    if small_integers and values.dtype.kind != "f" and low >= 0 and high <= 255:
        return 0, 255
    kind = "floating-point" if values.dtype.kind == "f" else "integer"
    raise InputError(f"holds {kind} data ({values.dtype}) from {low:g} to {high:g}. {_GIVE_RANGE}")


def _scaled(values: NDArray[Any], value_range: ValueRange) -> Image:
    (black, white), low, high = value_range, values.min().item(), values.max().item()
    if not np.isfinite([low, high]).all():
        raise InputError("holds NaN or infinite values")
    slack = (white - black) / 1020
    if low < black - slack or high > white + slack or white <= black:
        raise InputError(f"spans {low:g} to {high:g}, which the range {black:g}:{white:g} would clip")
    scaled = np.empty(values.shape, np.uint8)
    for top in range(0, len(values), 256):
        scaled[top : top + 256] = np.rint(
            (values[top : top + 256].astype(float) - black) * (255 / (white - black))
        )
    return scaled
