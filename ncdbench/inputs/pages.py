"""The pages of a TIFF, as sources of their own: `scan.tif#2`."""

import os
import re
import struct
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ncdbench.inputs import formats
from ncdbench.inputs.decoders import Stream
from ncdbench.inputs.sources import HeldFile

P = TypeVar("P", bound="str | os.PathLike[str]")

_NUMBERED = re.compile(r"(.+)#([1-9][0-9]{0,8})", re.DOTALL)
_HEAD_BYTES = 4096
_STACK_WORDS = re.compile(rb'images=|"truncated"')
_STACK_TAGS = {330, 32997, 33629}  # SubIFDs, ImageDepth and MetaMorph's planes.


def split(path: str | os.PathLike[str]) -> tuple[str, int | None]:
    """The file and the page. A file that really has the whole name comes first."""
    path = os.fspath(path)
    if "#" in path and (match := _NUMBERED.fullmatch(path)) and not os.path.lexists(path):
        return match[1], int(match[2])
    return path, None


def of_path(path: P) -> list[P | Path]:
    """A regular file, or its pages if it has several. If it cannot be read, loading it gives the message."""
    name = os.fsdecode(path)
    if formats.claimed(name) in (None, formats.TIFF):
        with suppress(OSError), open(name, "rb") as file:
            if (count := _count(Stream.on(file), name)) > 1:
                return [Path(f"{name}#{page}") for page in range(1, count + 1)]
    return [path]


def of_held(held: HeldFile) -> list[HeldFile]:
    count = 1 if held.page else _count(Stream.holding(held.content), held.name or "")
    return [replace(held, page=page) for page in range(1, count + 1)] if count > 1 else [held]


def _count(stream: Stream, name: str) -> int:
    head = stream.file.read(_HEAD_BYTES)
    with suppress(Exception):  # Loading it gives the message.
        if formats.identified(head, name) is formats.TIFF and not _plainly_single(stream, head):
            from ncdbench.inputs.decoders import tiff

            return tiff.page_count(stream)
    return 1


def _plainly_single(stream: Stream, head: bytes) -> bool:
    """Far quicker than tifffile, which matters since a folder is listed on every run."""
    if b"*" not in head[:4] or _STACK_WORDS.search(head):
        return False
    order, file = "<" if head[:2] == b"II" else ">", stream.file
    file.seek(*struct.unpack_from(f"{order}I", head, 4))
    (count,) = struct.unpack(f"{order}H", file.read(2))
    *tags, following = struct.unpack(f"{order}{'H10x' * count}I", file.read(12 * count + 4))
    return not following and _STACK_TAGS.isdisjoint(tags)
