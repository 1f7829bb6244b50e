"""Any file, or Python's bytes, as one row of values."""

import os
from pathlib import Path

import numpy as np

from ncdbench.api import Image, Input
from ncdbench.errors import InputError
from ncdbench.inputs.images import ValueRange, load_image
from ncdbench.inputs.sources import RAW, HeldFile, Source, normalised

MAX_BYTES = 1 << 28


def load(source: Source, input: Input, value_range: ValueRange | None) -> Image:
    return (
        load_bytes(source) if input == "bytes" else load_image(source, value_range, colour=input == "colour")
    )


def load_bytes(source: Source) -> Image:
    source, name = normalised(source), "an item"
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        try:
            with Path(source).open("rb") as file:
                # A pipe has no size, and is read only as far as the limit.
                source = file.read(min(os.fstat(file.fileno()).st_size or MAX_BYTES, MAX_BYTES) + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {name:.200}: {getattr(error, 'strerror', error)}") from None
    elif isinstance(source, HeldFile):
        source = source.content
    elif not (isinstance(source, RAW) or (isinstance(source, np.ndarray) and source.dtype == np.uint8)):
        raise InputError(f"with bytes as the input, an item is a file, bytes or uint8, not {_kind(source)}")
    values = source if isinstance(source, np.ndarray) else np.asarray(memoryview(source).cast("B"))
    if values.size > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES:,} bytes")
    return values.flatten()[None]


def _kind(source: object) -> str:
    return str(source.dtype) if isinstance(source, np.ndarray) else type(source).__name__
