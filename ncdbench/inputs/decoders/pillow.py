"""The formats that Pillow reads in full, and Pillow's own images."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import PIL.Image

from ncdbench.inputs.decoders import Stream
from ncdbench.inputs.picture import ANIMATED, ORIENTATION_TAG, Picture, check_size


def frames(stream: Stream) -> Iterator[Picture]:
    with opened(stream) as image:
        yield from frames_of(image)


@contextmanager
def opened(stream: Stream) -> Iterator[PIL.Image.Image]:
    stream.file.seek(0)
    with _OWN_PIXEL_LIMIT.applied(), PIL.Image.open(stream.file, formats=[_plugin(stream.format)]) as image:
        check_size(image.height, image.width)
        yield image


def frames_of(image: PIL.Image.Image) -> Iterator[Picture]:
    animated = getattr(image, "is_animated", False)
    yield replace(picture_of(image), remarks=(ANIMATED,)) if animated else picture_of(image)
    for number in range(1, getattr(image, "n_frames", 1)):
        image.seek(number)
        yield picture_of(image)


def picture_of(image: PIL.Image.Image) -> Picture:
    check_size(image.height, image.width)
    image.load()  # Pillow turns a TIFF upright here, and drops its tag.
    orientation = image.getexif().get(ORIENTATION_TAG)
    if not image.mode.startswith(("I", "F")):
        return Picture(image, orientation=orientation)
    values = np.asarray(image)
    sixteen_bit = image.mode == "I" and image.format in ("PPM", "PNG")
    return Picture(values.astype(np.uint16) if sixteen_bit else values, orientation=orientation)


def _plugin(format: str) -> str:
    return format.upper().replace(" ", "")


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
