"""Files, Pillow images and arrays, as arrays of 8-bit grey or RGB."""

import os
import secrets
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np
import PIL.Image

from ncdbench.api import Image, Shape
from ncdbench.errors import InputError, describe
from ncdbench.inputs import exact, formats, pages
from ncdbench.inputs.backdrop import flattened
from ncdbench.inputs.decoders import Stream, pillow
from ncdbench.inputs.picture import MAX_PIXELS, Picture, no_such_page, unsupported
from ncdbench.inputs.picture import ValueRange as ValueRange
from ncdbench.inputs.scaling import eight_bit
from ncdbench.inputs.sources import RAW, HeldFile, Source, normalised, within_limit


@dataclass(frozen=True)
class Reading:
    image: Image
    """Upright. It has one plane if grey was asked for, or is all that the file holds."""
    full_shape: Shape
    remarks: tuple[str, ...]


def load_image(source: Source, value_range: ValueRange | None = None, *, colour: bool = False) -> Image:
    """Upright BT.601 grey or RGB. Of several frames or pages, the first, unless a path ends like `#2`.

    `value_range` gives black and white for data of more than 8 bits.
    """
    return own_array(read(source, value_range, colour).image, colour)


def own_array(image: Image, colour: bool) -> Image:
    return np.dstack([image] * 3) if colour and image.ndim == 2 else np.array(image, order="C")


def read(source: Source, value_range: ValueRange | None, colour: bool, pixels: int | None = None) -> Reading:
    """With `pixels`, the image may come reduced, to no fewer than that."""
    with _frames(source, pixels) as frames:
        picture = next(frames)
        image = flattened(eight_bit(picture, value_range))
        mode = "RGB" if colour and image.mode not in ("1", "L") else "L"
        values = np.asarray(image if image.mode == mode else image.convert(mode))
    shape = picture.upright_shape(picture.full_shape or values.shape[:2])
    return Reading(picture.upright(values), shape, picture.remarks)


def exact_digest(source: Source) -> str:
    """Equal for two sources only if all their pixels are."""
    try:
        with _frames(source, None) as frames:
            return exact.digest_of(frames)
    except InputError:  # A later frame is damaged, so nothing is known to equal it.
        return secrets.token_hex(32)


@contextmanager
def _frames(source: Source, pixels: int | None) -> Iterator[Iterator[Picture]]:
    """Whatever goes wrong while they are used becomes a message that names the source."""
    source, name = normalised(source), "the image"
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
    elif isinstance(source, HeldFile):
        name = (source.name or "the file object") + (f"#{source.page}" if source.page else "")
    try:
        with closing(_decoded(source, pixels)) as frames:
            yield frames
    except InputError as error:
        raise InputError(f"{name} {error}") from None
    except PIL.Image.DecompressionBombError:
        raise InputError(f"{name} is over the limit of {MAX_PIXELS:,} pixels") from None
    except PIL.UnidentifiedImageError:
        raise InputError(f"{name} is damaged or truncated (its header makes no sense)") from None
    except NotImplementedError as error:
        raise InputError(f"{name} {unsupported(f'a rare kind of its format ({error})')}") from error
    except MemoryError:
        raise InputError(f"{name} is too large for the memory, or damaged") from None
    except Exception as error:  # Each decoder has errors of its own.
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot read {name}: {error.strerror}") from None
        raise InputError(f"{name} is damaged or truncated ({describe(error)})") from error


def _decoded(source: Source, pixels: int | None) -> Generator[Picture, None, None]:
    if isinstance(source, np.ndarray):
        small = source.dtype.kind in "iu" and source.dtype.str[1:] != "u2" and source.size
        yield Picture(source, span=(0, 255) if small and source.min() >= 0 and source.max() <= 255 else None)
    elif isinstance(source, PIL.Image.Image):
        picture = pillow.picture_of(source)
        if source.mode == "I":
            picture = replace(next(_decoded(picture.samples, pixels)), orientation=picture.orientation)
        yield picture
    elif isinstance(source, HeldFile):
        yield from _from_file(Stream.holding(source.content), source.name or "", source.page, pixels)
    elif isinstance(source, str | os.PathLike):
        path, page = pages.split(source)
        with open(path, "rb") as file:
            stream = Stream.on(file) if file.seekable() else Stream.holding(within_limit(file))
            yield from _from_file(stream, path, page, pixels)
    else:
        hint = ". Wrap an image file's bytes in io.BytesIO." if isinstance(source, RAW) else ""
        raise InputError(
            f"must be a path, file object, Pillow image or array, not {type(source).__name__}{hint}"
        )


def _from_file(stream: Stream, name: str, page: int | None, pixels: int | None) -> Iterator[Picture]:
    if not (head := stream.file.read(formats.HEAD_BYTES)):
        raise InputError("is an empty file")
    if (kind := formats.identified(head, name)) is None:
        if formats.claimed(name):
            raise InputError("is damaged, or is no image: it does not start as one does")
        raise InputError(f"is unsupported: it is not {formats.READABLE}")
    if not kind.decoder:
        raise unsupported(kind.name)
    if page and page > 1 and kind is not formats.TIFF:
        raise no_such_page(1)
    decoder = import_module(f"{__package__}.decoders.{kind.decoder}")
    yield from decoder.frames(Stream(stream.file, stream.identity, kind.name, page, pixels))
