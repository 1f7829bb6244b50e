"""Any file, or Python's bytes, as one row of values."""

import os

import numpy as np

from ncdbench.api import Image, Input
from ncdbench.errors import InputError
from ncdbench.inputs.images import load_image
from ncdbench.inputs.picture import ValueRange
from ncdbench.inputs.sources import MAX_BYTES, RAW, HeldFile, Source, normalised, read_whole


def load(source: Source, input: Input, value_range: ValueRange | None) -> Image:
    return (
        load_bytes(source) if input == "bytes" else load_image(source, value_range, colour=input == "colour")
    )


def load_bytes(source: Source) -> Image:
    source = normalised(source)
    if isinstance(source, str | os.PathLike):
        source = read_whole(source).content
    elif isinstance(source, HeldFile):
        source = source.content
    elif not (isinstance(source, RAW) or (isinstance(source, np.ndarray) and source.dtype == np.uint8)):
        raise InputError(f"with bytes as the input, an item is a file, bytes or uint8, not {_kind(source)}")
    values = source if isinstance(source, np.ndarray) else np.asarray(memoryview(source).cast("B"))
    if values.size > MAX_BYTES:
        raise InputError(f"an item is over the limit of {MAX_BYTES:,} bytes")
    return values.flatten()[None]


def _kind(source: object) -> str:
    return str(source.dtype) if isinstance(source, np.ndarray) else type(source).__name__
