"""AVIF. Pillow gives 8 bits, and the orientation that imagecodecs lacks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from ncdbench.inputs.decoders import Stream, pillow
from ncdbench.inputs.picture import Picture


def frames(stream: Stream) -> Iterator[Picture]:
    def all_bits() -> NDArray[Any] | None:
        import imagecodecs

        # Of all frames at once: asked for one frame of several, imagecodecs 2026.3.6 corrupts its memory.
        values = imagecodecs.avif_decode(stream.content())
        return values if values.itemsize > 1 else None

    pictures = pillow.frames(stream)
    yield replace(next(pictures), unseen=all_bits)
    yield from pictures
