"""A picture as its file holds it. Each decoder fills this in, and none interprets it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Shape
from ncdbench.errors import InputError

ValueRange = tuple[float, float]

MAX_PIXELS = 1 << 28
ORIENTATION_TAG = 0x112
ANIMATED = "Only the first frame is compared"

_UPRIGHT: dict[object, Callable[[NDArray[Any]], NDArray[Any]]] = {
    2: lambda image: image[:, ::-1],
    3: lambda image: image[::-1, ::-1],
    4: lambda image: image[::-1],
    5: lambda image: image.swapaxes(0, 1),
    6: lambda image: image.swapaxes(0, 1)[:, ::-1],
    7: lambda image: image.swapaxes(0, 1)[::-1, ::-1],
    8: lambda image: image.swapaxes(0, 1)[::-1],
}


@dataclass(frozen=True)
class Picture:
    samples: PIL.Image.Image | NDArray[Any]
    """A Pillow image of at most 8 bits, or rows by columns by the model's colours and perhaps alpha."""
    model: str = ""
    """`inverted` grey, `CMYK` or `LAB` (with 0 at mid-range). Otherwise grey or RGB, by the channels."""
    span: ValueRange | None = None
    """The lowest and highest value of a sample, if the format says."""
    premultiplied: bool = False
    orientation: Any = None
    """As in EXIF."""
    full_shape: Shape | None = None
    """Set if `samples` may be smaller than the picture."""
    remarks: tuple[str, ...] = ()
    unseen: Callable[[], NDArray[Any] | None] = lambda: None
    """Bands or bits that the file holds beyond `samples`."""

    def upright(self, values: NDArray[Any]) -> NDArray[Any]:
        return _UPRIGHT[self.orientation](values) if self.orientation in _UPRIGHT else values

    def upright_shape(self, shape: Shape) -> Shape:
        return shape[::-1] if self.orientation in (5, 6, 7, 8) else shape


def span_of(bits: int, signed: bool = False) -> ValueRange:
    lowest = -(1 << bits - 1) if signed else 0
    return lowest, lowest + (1 << bits) - 1


def reduction(size: int, pixels: int) -> int:
    """The largest whole factor that leaves that many pixels."""
    return max(1, math.isqrt(size // pixels))


def check_size(height: int, width: int) -> None:
    if not height * width:
        raise InputError("has no pixels")
    if height * width > MAX_PIXELS:
        raise InputError(f"is {width}x{height}, over the limit of {MAX_PIXELS:,} pixels")


def unsupported(kind: str) -> InputError:
    return InputError(f"is {kind}, which is unsupported. Convert it to PNG or a plain TIFF.")


def too_many_bands(count: int) -> InputError:
    return InputError(
        f"has {count} bands, and does not say which make the picture. Save one band, or three as RGB."
    )


def no_such_page(count: int) -> InputError:
    return InputError(f"does not exist: the file has {'1 page' if count == 1 else f'{count} pages'}")
