"""Samples of any depth, as 8 bits."""

from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Image
from ncdbench.errors import InputError
from ncdbench.inputs.picture import Picture, ValueRange, check_size, span_of

_GIVE_RANGE = "Say which values are black and white with --range LOW:HIGH (in Python, value_range)."
_ROWS_AT_ONCE = 256


def eight_bit(picture: Picture, value_range: ValueRange | None) -> PIL.Image.Image:
    """In a mode that Pillow can convert to grey or RGB, with straight alpha if there is any."""
    if isinstance(image := picture.samples, np.ndarray):
        image = _from_array(picture, image, value_range)
    if image.mode in ("La", "RGBa"):
        return image.convert(image.mode.upper())
    return image.convert("RGB") if image.mode == "LAB" else image


def span_of_samples(picture: Picture, values: NDArray[Any]) -> ValueRange | None:
    """Unless the format says, an unsigned type of up to 16 bits is taken to be used in full."""
    if picture.span or values.dtype.kind == "b":
        return picture.span or span_of(1)
    return span_of(8 * values.itemsize) if values.dtype.kind == "u" and values.itemsize <= 2 else None


def _from_array(picture: Picture, values: NDArray[Any], value_range: ValueRange | None) -> PIL.Image.Image:
    mode = picture.model if picture.model in ("CMYK", "LAB") else ""
    if values.ndim not in (2, 3) or (values.ndim == 3 and not mode and not 1 <= values.shape[2] <= 4):
        raise InputError(f"has shape {values.shape}, not rows by columns by up to four channels")
    if values.dtype.kind not in "buif":
        raise InputError(f"holds {values.dtype} values, not pixels")
    check_size(*values.shape[:2])
    channels, span = np.atleast_3d(values), span_of_samples(picture, values)
    mode = mode or ("RGB" if channels.shape[2] > 2 else "L")
    colour, alpha = channels[..., : len(mode)], channels[..., len(mode) :]
    if span != (0, 255) or values.dtype != np.uint8:
        shallow = span if span and span[1] - span[0] <= 255 and values.itemsize == 1 else None
        full = shallow or value_range or _range_of(colour, span)
        colour = _scaled(colour, full)
        if alpha.size:
            fraction = values.dtype.kind == "f" and np.all(alpha <= 1)
            alpha = _scaled(alpha, span or (0, 1 if fraction else full[1]))
    if picture.model == "inverted":
        colour = alpha - np.minimum(colour, alpha) if picture.premultiplied else ~colour
    elif mode == "LAB":
        colour = colour ^ np.array([0, 128, 128], np.uint8)  # Pillow takes them signed.
    image = _image(mode, colour)
    if not alpha.size:
        return image
    bands = (*(image if mode in ("L", "RGB") else image.convert("RGB")).split(), _image("L", alpha))
    return PIL.Image.merge(("L" if mode == "L" else "RGB") + ("a" if picture.premultiplied else "A"), bands)


def _image(mode: str, channels: Image) -> PIL.Image.Image:
    values: Any = np.ascontiguousarray(channels)
    return PIL.Image.frombuffer(mode, channels.shape[1::-1], values, "raw", mode, 0, 1)


def _range_of(values: NDArray[Any], span: ValueRange | None) -> ValueRange:
    low, high = values.min().item(), values.max().item()
    # Multiples of 257 were 8-bit to begin with, so scaling them loses nothing.
    if span and span[1] - span[0] == 65535 and 0 < high - low < 4096 and (values % 257).any():
        raise InputError(
            f"is 16-bit but spans only {low} to {high}, which would leave at most 16 greys. {_GIVE_RANGE}"
        )
    if span:
        return span
    kind = "floating-point" if values.dtype.kind == "f" else "integer"
    raise InputError(f"holds {kind} data ({values.dtype}) from {low:g} to {high:g}. {_GIVE_RANGE}")


def _scaled(values: NDArray[Any], value_range: ValueRange) -> Image:
    (black, white), low, high = value_range, values.min().item(), values.max().item()
    if not np.isfinite([low, high]).all():
        raise InputError("holds NaN or infinite values")
    slack = (white - black) / 1020
    if low < black - slack or high > white + slack or white <= black:
        raise InputError(f"spans {low:g} to {high:g}, which the range {black:g}:{white:g} would clip")
    if (black, white) == (0, 1) and values.itemsize == 1:
        return values.astype(np.uint8) * np.uint8(255)
    scaled = np.empty(values.shape, np.uint8)
    for top in range(0, len(values), _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        scaled[rows] = np.rint((values[rows].astype(float) - black) * (255 / (white - black)))
    return scaled
