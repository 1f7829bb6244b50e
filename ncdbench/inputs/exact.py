"""A digest of all that a file shows or could show: colour, alpha, every bit, band and frame."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.inputs.picture import Picture
from ncdbench.inputs.scaling import eight_bit, span_of_samples


def digest_of(frames: Iterable[Picture]) -> str:
    """It does not depend on the format, nor on how the same pixels are stored."""
    digest = hashlib.sha256()
    for frame in frames:
        for meaning, values in _parts(frame):
            values = np.ascontiguousarray(frame.upright(values), values.dtype.newbyteorder("<"))
            digest.update(f"{meaning} {values.shape} {values.dtype}:".encode())
            digest.update(values.data)
    return digest.hexdigest()


def _parts(picture: Picture) -> Iterator[tuple[str, NDArray[Any]]]:
    samples = picture.samples
    if isinstance(samples, np.ndarray):
        model, span = picture.model, span_of_samples(picture, samples)
        shallow = span is not None and (
            span[1] - span[0] <= 255 or (span == (0, 65535) and not (samples % 257).any())
        )
    else:
        model, span, shallow = samples.mode, None, True
    if not shallow:
        values = np.asarray(samples)
        yield (
            f"{model} {span} {picture.premultiplied}",
            values if model else _plainest(values, span and span[1]),
        )
    elif model in ("CMYK", "LAB"):  # Converting them would merge some colours.
        yield model, np.asarray(samples)
    else:
        image = eight_bit(picture, None)
        mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
        yield "8 bits", _plainest(np.asarray(image if image.mode == mode else image.convert(mode)), 255)
    if (unseen := picture.unseen()) is not None:
        yield "unseen", unseen


def _plainest(values: NDArray[Any], opaque: float | None) -> NDArray[Any]:
    """Without an alpha that hides nothing, or three channels that are one."""
    channels = np.atleast_3d(values)
    if channels.shape[2] in (2, 4) and (channels[..., -1] == opaque).all():
        channels = channels[..., :-1]
    return channels[..., 2:] if channels.shape[2] > 2 and is_grey(channels) else channels


def is_grey(channels: NDArray[Any]) -> bool:
    """A few rows settle it for most pictures."""
    parts = (channels[::16], channels)
    return all(np.array_equal(part[..., 0], part[..., plane]) for part in parts for plane in (1, 2))
