"""Which of a TIFF's directories are full pages, and where each lies."""

import struct
import threading
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import tifffile

from ncdbench.errors import InputError
from ncdbench.foundation.recent import Recent
from ncdbench.inputs.formats import CAMERA_RAW
from ncdbench.inputs.picture import unsupported

_SENSOR_DATA = (tifffile.PHOTOMETRIC.CFA, tifffile.PHOTOMETRIC.LINEAR_RAW)
_PLACE_BYTES = 150


@dataclass(frozen=True, slots=True)
class Place:
    offset: int
    """Of its directory."""
    plane: int = 0
    """A stack may have one directory for all its planes."""


_known: Recent[Hashable, list[Place]] = Recent(32 << 20)
_lock = threading.Lock()


def opened(file: Any) -> tifffile.TiffFile:
    file.seek(0)
    # A ScanImage file would have all its directories read at once, for each page.
    return tifffile.TiffFile(file, name="", is_scanimage=False)


def places(tiff: tifffile.TiffFile, identity: Hashable) -> list[Place]:
    """Remembered, so that reading each page of a long stack does not walk all of it."""
    with _lock:
        if known := _known.get(identity):
            return known
    if len(found := list(_places(tiff))) > 1:
        with _lock:
            _known.put(identity, found, _PLACE_BYTES * len(found))
    return found


def directory(tiff: tifffile.TiffFile, offset: int) -> Any:
    if offset == tiff.pages.first.offset:
        return tiff.pages.first
    if offset >= tiff.filehandle.size:
        raise EOFError("it ends early")
    tiff.filehandle.seek(offset)
    return tifffile.TiffPage(tiff, index=1)


def _places(tiff: tifffile.TiffFile) -> Iterator[Place]:
    if not tiff.pages:
        raise EOFError("its directory is missing")
    first, last, lost = tiff.pages.first, None, []
    if first.is_dng:
        raise unsupported(CAMERA_RAW.name)
    # A slide's further pages are its levels, its label and an overview, and not all are marked as reduced.
    slide = first.is_svs or first.is_ndpi or first.is_qpi or first.is_scn or first.is_bif or first.is_philips
    full: list[tuple[int, int, int]] = []
    offset, seen = first.offset, set()
    while offset and offset not in seen:
        seen.add(offset)
        try:
            family = [page := directory(tiff, offset)]
            family += [directory(tiff, each) for each in page.subifds or ()]
            offset = _next_offset(tiff, offset)
        except (EOFError, ValueError, struct.error, tifffile.TiffFileError):
            lost = [Place(tiff.filehandle.size if full else offset)]  # Reading it gives the message.
            break
        if any(each.photometric in _SENSOR_DATA for each in family):
            raise unsupported(CAMERA_RAW.name)
        family = [each for each in family if not (each.is_reduced or each.is_mask) and _area(each)]
        for page in family:
            if _area(page) == max(map(_area, family)):
                if not (last and _is_next_level(page, last)):
                    full.append((page.offset, _area(page), page.imagedepth))
                last = page
    largest = max((area for _, area, _ in full), default=0)
    for offset, area, depth in full:
        if area == largest or not slide:
            planes = depth if len(seen) > 1 else max(depth, _declared_planes(tiff))
            if planes > tiff.filehandle.size:
                raise InputError(f"is damaged: it claims {planes:,} planes")
            yield from (Place(offset, plane) for plane in range(planes))
    yield from lost or ([] if full else [Place(first.offset)])


def _next_offset(tiff: tifffile.TiffFile, offset: int) -> int:
    """tifffile's own walk stops without an error where a file was cut."""
    file, form = tiff.filehandle, tiff.tiff
    file.seek(offset)
    (count,) = struct.unpack(form.tagnoformat, file.read(form.tagnosize))
    file.seek(count * form.tagsize, 1)
    return int(struct.unpack(form.offsetformat, file.read(form.offsetsize))[0])


def _area(page: Any) -> int:
    return int(page.imagelength * page.imagewidth)


def _is_next_level(page: Any, above: Any) -> bool:
    """Some writers of tiled pyramids do not mark the levels."""
    sides = ((page.imagelength, above.imagelength), (page.imagewidth, above.imagewidth))
    smaller = any(all(abs(low - high / factor) < 1 for low, high in sides) for factor in (2, 3, 4))
    return bool(page.is_tiled and above.is_tiled and smaller)


def _declared_planes(tiff: tifffile.TiffFile) -> int:
    """ImageJ (past 4 GB), MetaMorph and tifffile can write planes end to end, after a single directory."""
    first = tiff.pages.first
    if not (first.is_final and (tiff.is_imagej or tiff.is_stk or tiff.is_shaped)):
        return 1
    if tiff.is_imagej:
        return int((tiff.imagej_metadata or {}).get("images", 1))
    return int(tiff.series[0].size // first.size)
