"""JPEG, by Pillow if it has 8 bits."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import PIL.Image

from ncdbench.inputs.decoders import Stream, pillow
from ncdbench.inputs.picture import ORIENTATION_TAG, Picture, check_size, reduction, span_of

_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_EXIF_MARKER, _SCAN_MARKER = 0xE1, 0xDA


def frames(stream: Stream) -> Iterator[Picture]:
    image: Any
    try:
        with pillow.opened(stream) as image:
            height, width = image.height, image.width
            if stream.pixels:
                factor = reduction(height * width, stream.pixels)
                image.draft(None, (max(1, width // factor), max(1, height // factor)))
            yield replace(pillow.picture_of(image), full_shape=(height, width))
            # A stereo camera appends its other view. Many others append only a preview.
            for number in range(1, getattr(image, "n_frames", 1)):
                if "Thumbnail" not in image.mpinfo[0xB002][number]["Attribute"]["MPType"]:
                    image.seek(number)
                    yield pillow.picture_of(image)
    except PIL.UnidentifiedImageError:
        yield _deep(stream.content())


def _deep(content: bytes) -> Picture:
    import imagecodecs

    exif, place, marker, bits = PIL.Image.Exif(), 2, 0, 8
    while marker != _SCAN_MARKER:
        marker, length = struct.unpack_from(">xBH", content, place)
        segment, place = content[place + 4 : place + 2 + length], place + 2 + length
        if marker == _EXIF_MARKER and segment.startswith(b"Exif\0\0"):
            exif.load(segment)
        elif marker in _FRAME_MARKERS:
            bits, height, width = struct.unpack_from(">BHH", segment)
            check_size(height, width)
    if bits == 8:
        raise ValueError("its header makes no sense")
    if content.find(b"\xff\xd9", place) < 0:  # libjpeg would fill the rest with grey.
        raise EOFError("it ends early")
    values = imagecodecs.jpeg8_decode(content)
    return Picture(values, span=span_of(bits), orientation=exif.get(ORIENTATION_TAG))
