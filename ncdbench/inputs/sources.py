"""The forms in which users give their items."""

import numbers
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, get_args

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Input
from ncdbench.errors import InputError, require

RAW = bytes | bytearray | memoryview
MAX_BYTES = 1 << 28


@dataclass(frozen=True)
class HeldFile:
    """What a file object or a pipe held, since it can be read only once."""

    name: str | None
    content: bytes
    page: int | None = None


Source = str | os.PathLike[str] | PIL.Image.Image | NDArray[Any] | list[Any] | RAW | IO[bytes] | HeldFile
Sources = Source | Iterable[Source] | None
"""Files, folders, file objects, Pillow images, arrays, stacks of them, or bytes."""


def source_list(sources: Any) -> list[Source]:
    """Each is a path, or exactly one item."""
    if sources is None:
        return []
    sources = normalised(sources)
    if isinstance(sources, np.ndarray):
        # Three dimensions are a stack only where the last cannot be a pixel's channels.
        several = (
            sources.dtype.kind in "OU" or sources.ndim > 3 or (sources.ndim == 3 and sources.shape[2] > 4)
        )
    else:
        several = isinstance(sources, Iterable) and not isinstance(sources, str | RAW)
    return [source for each in sources for source in source_list(each)] if several else [sources]


def normalised(source: Any) -> Any:
    """A file object as what it holds, and nested lists of numbers, tensors and series as arrays."""
    if hasattr(source, "read"):
        name = getattr(source, "name", None)
        try:
            if source.seekable():
                source.seek(0)
            content = source.read()
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {name or 'a file object'}: {error}") from None
        if isinstance(content, str):
            raise InputError(f"{name or 'a file object'} is open as text: open it with mode 'rb'")
        return HeldFile(name if isinstance(name, str) else None, content)
    if _holds_numbers(source) or (hasattr(source, "__array__") and not isinstance(source, str | RAW)):
        with suppress(ValueError):  # Lists of unequal lengths are several images.
            return np.asarray(source)
    return source


def read_whole(path: str | os.PathLike[str]) -> HeldFile:
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as file:
            return HeldFile(name, within_limit(file))
    except InputError as error:
        raise InputError(f"{name} {error}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {name:.200}: {getattr(error, 'strerror', error)}") from None


def within_limit(file: IO[bytes]) -> bytes:
    """A pipe has no size, and is read only as far as the limit."""
    size = os.fstat(file.fileno()).st_size
    if size > MAX_BYTES or len(content := file.read((size or MAX_BYTES) + 1)) > MAX_BYTES:
        raise InputError(f"is over the limit of {MAX_BYTES:,} bytes")
    return content


def stamp(status: os.stat_result) -> tuple[int, ...]:
    """Programs can put the modification time back, but not the change time."""
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _holds_numbers(source: object) -> bool:
    if not (isinstance(source, list | tuple) and source):
        return False
    return isinstance(source[0], numbers.Real) or _holds_numbers(source[0])


def input_of(sources: Iterable[Source], input: Input | None) -> Input:
    """Unless the user says, Python's bytes are bytes and all else is grey."""
    if input is None:
        return "bytes" if any(isinstance(source, RAW) for source in sources) else "grey"
    require(input in get_args(Input), f"input must be one of {', '.join(get_args(Input))}, not {input!r}")
    return input
