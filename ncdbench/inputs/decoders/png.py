"""PNG. Pillow keeps only the high byte of 16-bit colour, and misses the colour key of shallow grey."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ncdbench.inputs.decoders import Stream, pillow
from ncdbench.inputs.picture import Picture


def frames(stream: Stream) -> Iterator[Picture]:
    image: Any
    with pillow.opened(stream) as image:
        deep = ";16" in str(image.tile[0].args)
        keyed = image.mode in ("1", "L") and "transparency" in image.info
        pictures = pillow.frames_of(image)
        first = next(pictures)
        if deep or keyed:
            import imagecodecs

            first = replace(first, samples=imagecodecs.png_decode(stream.content()))
        yield first
        yield from pictures
