"""A pair as a video of two frames, and the CK-1 distance (Campana and Keogh 2010)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Compressor, Image, Measure, hookimpl, require
from ncdbench_plugins.extras import NeedsExtra
from ncdbench_plugins.resampling import resize

if TYPE_CHECKING:
    from av import VideoFrame

_PROHIBITIVE = "1000000000"


@dataclass(frozen=True)
class Mpeg1(NeedsExtra, Compressor):
    """Lossy MPEG-1 video by FFmpeg, the second image predicted from the first. Needs the `mpeg1` extra."""

    name = "mpeg1"
    extra = "mpeg1"
    libraries = ("av", "pillow")
    accepted_inputs = ("grey", "colour")
    default_measure = "ck1"
    by_default = False
    size: int = 128
    """Both frames of a video have one shape, so every image is resized to this square."""
    quantiser: int = 4
    intra: bool = False
    """Whether a block of the second frame may ignore the first, as it may in ordinary video."""

    def __post_init__(self) -> None:
        require(16 <= self.size <= 2032 and self.size % 16 == 0, "size must be a multiple of 16, up to 2032")
        require(1 <= self.quantiser <= 31, "quantiser must be from 1 to 31")

    def load(self) -> None:
        self.encode(np.zeros((16, 16), np.uint8))

    def seconds(self, pixels: int) -> float:
        return 2.5e-8 * self.size**2

    def prepare(self, image: Image) -> Image:
        """The image as a decoder would hold it: grey, or YCbCr with each chroma sample repeated.

        Otherwise an image's second frame would code the error left in its first. That inflates C(aa) for
        some textures, and CK-1 then puts them near everything.
        """
        import av

        square = resize(image, self.size, self.size)
        if image.ndim == 3:
            square = np.asarray(PIL.Image.fromarray(square).convert("YCbCr"))
        decoder = av.CodecContext.create("mpeg1video", "r")
        decoder.thread_count, decoder.options = 1, {"flags": "+bitexact"}
        (frame,) = decoder.decode(av.Packet(self.encode(square))) + decoder.decode(None)
        planes = np.asarray(frame.to_ndarray(), np.uint8)
        luma, chroma = planes[: self.size], planes[self.size :].reshape(2, self.size // 2, -1)
        return luma if image.ndim == 2 else np.dstack([luma, *chroma.repeat(2, 1).repeat(2, 2)])

    def encode(self, image: Image) -> bytes:
        return self.video([image])

    def bits_after(self, first: Image, seconds: Sequence[Image]) -> list[float]:
        return [8.0 * len(self.video([first, second])) for second in seconds]

    def video(self, images: Sequence[Image]) -> bytes:
        """An elementary stream of prepared images: one intra frame, and then predicted ones."""
        import av

        encoder = av.CodecContext.create("mpeg1video", "w")
        encoder.height, encoder.width = images[0].shape[:2]
        encoder.pix_fmt = "yuv420p"
        encoder.time_base, encoder.thread_count = Fraction(1, 25), 1
        encoder.options = {
            "qmin": str(self.quantiser),
            "qmax": str(self.quantiser),
            "g": "12",
            "bf": "0",
            "flags": "+bitexact",
            "sc_threshold": _PROHIBITIVE,
            # Between two textures FFmpeg would code nearly every block alone, and so measure nothing.
            "intra_penalty": "0" if self.intra else _PROHIBITIVE,
        }
        encoder.open()
        require(not encoder.options, f"this FFmpeg does not know the options {', '.join(encoder.options)}")
        packets = []
        for number, frame in enumerate(map(_frame, images)):
            frame.pts = number
            packets += encoder.encode(frame)
        return b"".join(map(bytes, packets + encoder.encode(None)))


def _frame(image: Image) -> "VideoFrame":
    from av import VideoFrame

    if image.ndim == 2:
        planes = [image, np.full(image.size // 2, 128, np.uint8)]
    else:
        luma, *chroma = PIL.Image.fromarray(image).split()
        planes = [np.asarray(luma), *(np.asarray(plane.reduce(2)) for plane in chroma)]
    return VideoFrame.from_ndarray(np.concatenate(planes, axis=None).reshape(-1, image.shape[1]), "yuv420p")


@dataclass(frozen=True)
class Ck1(Measure):
    """(C(ab) + C(ba)) / (C(aa) + C(bb)) - 1, meant for `mpeg1` (Campana and Keogh 2010)."""

    name = "ck1"
    sizes = ("ab", "ba", "aa", "bb")

    def distance(self, bits: Callable[[str], NDArray[np.float64]]) -> NDArray[np.float64]:
        return (bits("ab") + bits("ba")) / (bits("aa") + bits("bb")) - 1


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Mpeg1]


@hookimpl
def ncdbench_measures() -> list[type[Measure]]:
    return [Ck1]
