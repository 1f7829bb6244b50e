"""TIFF: its sample format, photometric kind and extra samples."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any

import imagecodecs
import numpy as np
import tifffile
from numpy.typing import NDArray
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from ncdbench.inputs.decoders import Stream, tiff_pages
from ncdbench.inputs.picture import (
    ANIMATED,
    ORIENTATION_TAG,
    Picture,
    ValueRange,
    check_size,
    no_such_page,
    span_of,
    too_many_bands,
    unsupported,
)

_MODELS = {
    PHOTOMETRIC.MINISWHITE: (1, "inverted"),
    PHOTOMETRIC.MINISBLACK: (1, ""),
    PHOTOMETRIC.PALETTE: (1, ""),
    PHOTOMETRIC.RGB: (3, ""),
    PHOTOMETRIC.YCBCR: (3, ""),
    PHOTOMETRIC.SEPARATED: (4, "CMYK"),
    PHOTOMETRIC.CIELAB: (3, "LAB"),
    PHOTOMETRIC.ICCLAB: (3, "LAB"),
}


def page_count(stream: Stream) -> int:
    with tiff_pages.opened(stream.file) as tiff:
        return len(tiff_pages.places(tiff, stream.identity))


def frames(stream: Stream) -> Iterator[Picture]:
    with tiff_pages.opened(stream.file) as tiff:
        places = tiff_pages.places(tiff, stream.identity)
        if stream.page and stream.page > len(places):
            raise no_such_page(len(places))
        chosen = [places[stream.page - 1]] if stream.page else places
        for place in chosen:
            picture = _picture(stream, tiff_pages.directory(tiff, place.offset), place.plane)
            yield replace(picture, remarks=picture.remarks + (ANIMATED,) * (len(chosen) > 1))


def _picture(stream: Stream, page: Any, plane: int) -> Picture:
    _check(page)
    if _needs_libtiff(page):
        return _by_libtiff(stream, page)
    model, kept, others, remarks = _bands(page)
    values = _samples(page, plane)
    samples, span = values if kept == list(range(values.shape[2])) else values[..., kept], _span(page, values)
    if page.photometric == PHOTOMETRIC.PALETTE:
        samples, span = _looked_up(samples, page.colormap), None
    elif page.photometric == PHOTOMETRIC.CIELAB and model:
        samples[..., 1:3] ^= 1 << page.bitspersample - 1  # From signed values.
    return Picture(
        samples,
        model,
        span,
        premultiplied=EXTRASAMPLE.ASSOCALPHA in page.extrasamples,
        orientation=page.tags.valueof(ORIENTATION_TAG),
        remarks=remarks,
        unseen=lambda: values[..., others] if others else None,
    )


def _bands(page: Any) -> tuple[str, list[int], list[int], tuple[str, ...]]:
    """The colour model, its bands and then any alpha, the other bands, and what the user should know."""
    (colours, model), count, remarks = _MODELS[page.photometric], page.samplesperpixel, []
    if count < colours and model == "CMYK":
        raise unsupported("a TIFF of inks other than CMYK")
    if count < colours:
        colours, model = 1, ""
    # OpenCV writes alpha and does not declare it.
    is_alpha = [kind != EXTRASAMPLE.UNSPECIFIED for kind in page.extrasamples] or [count == colours + 1]
    alpha = list(compress(range(colours, count), is_alpha))[:1]
    rest = [band for band in range(count) if band not in alpha]
    if page.photometric == PHOTOMETRIC.MINISBLACK and len(rest) > 2:
        if len(rest) > 3:
            raise too_many_bands(count)
        colours, remarks = 3, ["Three unnamed bands are taken as red, green and blue"]
    if others := rest[colours:]:
        were = "A band was" if len(others) == 1 else f"{len(others)} bands were"
        remarks.append(f"{were} left out, being neither colour nor transparency")
    return model, rest[:colours] + alpha, others, tuple(remarks)


def _check(page: Any) -> None:
    check_size(page.imagelength, page.imagewidth)
    if page.photometric not in _MODELS:
        raise unsupported(f"a TIFF of the photometric kind {_name(page.photometric)}")
    if page.dtype is None or page.dtype.kind == "c":
        raise unsupported(f"a TIFF of {page.bitspersample}-bit {_name(page.sampleformat)} samples")
    if page.compression not in tifffile.TIFF.DECOMPRESSORS and not _needs_libtiff(page):
        raise unsupported(f"a TIFF with the compression {_name(page.compression)}")
    # Decoders fill in what is missing, but tifffile checks plain strips, whose lengths old writers get wrong.
    checked = page.compression == COMPRESSION.NONE and not _needs_libtiff(page)
    end = max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=False)), default=0)
    if (end > page.parent.filehandle.size and not checked) or not any(page.dataoffsets):
        raise EOFError("it ends early")


def _name(code: Any) -> str:
    return str(getattr(code, "name", code))


def _needs_libtiff(page: Any) -> bool:
    """tifffile leaves YCbCr to an image codec if there is one, and fails on old JPEG and JPEG by planes."""
    ycbcr = page.photometric == PHOTOMETRIC.YCBCR and page.samplesperpixel > 1
    return bool(
        page.compression in (COMPRESSION.OJPEG, COMPRESSION.THUNDERSCAN)
        or (page.compression == COMPRESSION.JPEG and page.shaped[0] > 1)
        or (ycbcr and page.compression not in tifffile.TIFF.IMAGE_COMPRESSIONS)
    )


def _by_libtiff(stream: Stream, page: Any) -> Picture:
    """It is shown a copy that starts at this page, and has no orientation, which it would half apply."""
    content, form = bytearray(stream.content()), page.parent.tiff
    struct.pack_into(form.offsetformat, content, form.offsetsize, page.offset)
    if tag := page.tags.get(ORIENTATION_TAG):
        struct.pack_into(f"{form.byteorder}H", content, tag.valueoffset, 1)
    values = imagecodecs.tiff_decode(content, asrgb=True)
    return Picture(values, premultiplied=True, orientation=tag and tag.value)


def _samples(page: Any, plane: int) -> NDArray[Any]:
    """Rows by columns by bands."""
    separate, depth, *shape = page.shaped
    if page.is_final and (plane or depth > 1) and 1 in (separate, depth):  # One plane, without the rest.
        tiff, count = page.parent, page.size // depth
        tiff.filehandle.seek(page.dataoffsets[0] + plane * count * page.dtype.itemsize)
        planes = tiff.filehandle.read_array(tiff.byteorder + page.dtype.char, count).reshape(separate, *shape)
    else:
        planes = page.asarray(squeeze=False, maxworkers=1)[:, plane]
    values: NDArray[Any] = planes[0] if separate == 1 else np.moveaxis(planes[..., 0], 0, -1)
    return values.astype(np.uint8) if values.dtype == bool else values


def _span(page: Any, values: NDArray[Any]) -> ValueRange | None:
    bits = page.bitspersample
    if not isinstance(bits, int) or bits > 16 or values.dtype.kind not in "ui":
        return None
    signed = values.dtype.kind == "i"
    # Many programs keep plain positive values in signed 16 bits, and then black could be 0 or the lowest.
    return None if signed and bits > 8 and values.min() >= 0 else span_of(bits, signed)


def _looked_up(samples: NDArray[Any], colormap: NDArray[Any]) -> NDArray[Any]:
    # Old writers fill the 16-bit table with 8-bit values.
    palette = (colormap.T >> (8 if colormap.max() > 255 else 0)).astype(np.uint8)
    alpha = samples[..., 1:] >> (8 * samples.itemsize - 8)
    return np.dstack([palette[samples[..., 0]], alpha.astype(np.uint8)])
