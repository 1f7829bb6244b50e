"""Opens the user's images as items. A known file is decoded only if its pixels are needed."""

import hashlib
import io
import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from stat import S_ISREG
from typing import Protocol

import msgspec
import numpy as np
import PIL.Image

from ncdbench import __version__
from ncdbench.api import Image, Input
from ncdbench.errors import InputError, NcdbenchError
from ncdbench.foundation.progress import Progress
from ncdbench.foundation.recent import Recent
from ncdbench.foundation.source_hash import module_hash
from ncdbench.inputs import folders
from ncdbench.inputs.edits import Edit
from ncdbench.inputs.folders import printable_name
from ncdbench.inputs.images import ValueRange
from ncdbench.inputs.item import Item
from ncdbench.inputs.raw import load
from ncdbench.inputs.sources import HeldFile, Source, Sources, source_list

_PIXEL_BYTES = 192 << 20
_THUMBNAIL_SIDE = 96
_ERRORS_SHOWN = 20
_STRAYS_NAMED = 4
# A file saved twice within one tick of a coarse clock would look unchanged.
_SETTLED_SECONDS = 2

LastChance = Callable[[list[Item]], None]
OnError = Callable[[str, str], None]
"""Takes a name and a message."""


class Store(Protocol):
    def get_many(self, keys: Sequence[bytes]) -> list[tuple[bytes, bytes]]: ...

    def put(self, key: bytes, value: bytes) -> None: ...


@dataclass
class Loader:
    store: Store
    listener: Progress
    note: Callable[[str], None]
    threads: int
    prepare: Edit
    seed: int
    value_range: ValueRange | None
    input: Input
    opened: list[Item] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._pixels: Recent[str, Image] = Recent(_PIXEL_BYTES)
        attacks = [attack.identity for attack in self.prepare.attacks]
        code = (__version__, PIL.__version__, np.__version__, module_hash(__name__))
        self._settings = repr((code, self.input, self.value_range, attacks, attacks and self.seed))

    def open(
        self, sources: Sources, last_chance: LastChance | None = None, on_error: OnError | None = None
    ) -> list[Item]:
        """A folder stands for all the images in it."""
        named: list[tuple[str, Source]] = []
        for source in source_list(sources):
            if not isinstance(source, str | os.PathLike):
                own_name = isinstance(source, HeldFile) and source.name
                noun, number = "item" if self.input == "bytes" else "image", len(self.opened) + len(named) + 1
                named.append((printable_name(own_name or f"{noun} {number}"), source))
            elif os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
                listing = folders.list_folder(source, self.input)
                self.note_strays(source, listing.strays)
                named += [(printable_name(path), path) for path in listing.images]
            else:
                named.append((printable_name(source), source))
        return self.open_named(named, last_chance, on_error)

    def open_photographs(self) -> list[Item]:
        return self.open_named([(path.name, path) for path in folders.PHOTOGRAPHS])

    def note_strays(self, folder: str | os.PathLike[str], strays: Sequence[Path]) -> None:
        if strays:
            names = [printable_name(path.relative_to(folder)) for path in strays[:_STRAYS_NAMED]]
            more = ", ..." if len(strays) > _STRAYS_NAMED else ""
            count = "1 stray file" if len(strays) == 1 else f"{len(strays)} stray files"
            self.note(f"Passed over {count} in {printable_name(folder)}: {', '.join(names)}{more}")

    def open_named(
        self,
        named: Sequence[tuple[str, Source]],
        last_chance: LastChance | None = None,
        on_error: OnError | None = None,
    ) -> list[Item]:
        """Every image that cannot be used is named in one error, or else given to `on_error` and left out.

        `last_chance` is given decoded items before they leave memory, to save decoding them again.
        """
        keys = [self._file_key(source) for _, source in named]
        known = dict(self.store.get_many([key for key in keys if key]))
        unknown = [each for each, key in zip(named, keys, strict=True) if key not in known]
        decoded = self._in_threads([partial(self._decode, *each) for each in unknown])
        items, errors, in_memory, pixels = [], [], [], 0
        for (name, source), key in zip(named, keys, strict=True):
            decode = partial(self._decode, name, source)
            if key and key in known:
                digest, shape, flat = msgspec.json.decode(known[key], type=tuple[str, tuple[int, ...], bool])
                array = partial(self._remembered, digest, decode)
                items.append(Item(name, digest, shape, array, flat, source=source))
            elif isinstance(outcome := next(decoded), NcdbenchError):
                on_error(name, str(outcome)) if on_error else errors.append(str(outcome))
            else:
                items.append(self._forgettable(replace(outcome, source=source), decode))
                if key:
                    self.store.put(key, msgspec.json.encode((outcome.digest, outcome.shape, outcome.flat)))
                in_memory.append(items[-1])
                if (
                    last_chance
                    and (pixels := pixels + outcome.array().size) > _PIXEL_BYTES // 2
                    and not errors
                ):
                    last_chance(in_memory)
                    in_memory, pixels = [], 0
        if errors:
            more = [f"and {len(errors) - _ERRORS_SHOWN} more"] if len(errors) > _ERRORS_SHOWN else []
            raise InputError("\n".join(errors[:_ERRORS_SHOWN] + more))
        self.opened += items
        return items

    def edited(self, items: Sequence[Item], edit: Edit) -> list[Item]:
        """Attacked copies. They stay in memory, or are made again; none is ever saved."""

        def make(item: Item) -> Item:
            return Item.of(f"{item.name} [{edit.label}]", edit.apply(item, self.seed))

        return [self._forgettable(make(item), partial(make, item)) for item in items]

    def thumbnail(self, item: Item, side: int = _THUMBNAIL_SIDE) -> bytes:
        if self.input == "bytes":
            return b""
        key = hashlib.sha256(f"thumbnail {side} {item.digest}".encode()).digest()
        if (stored := dict(self.store.get_many([key])).get(key)) is None:
            small, file = PIL.Image.fromarray(item.array()), io.BytesIO()
            small.thumbnail((side, side))
            small.save(file, "JPEG", quality=70)
            self.store.put(key, stored := file.getvalue())
        return stored

    def _in_threads(self, calls: list[Callable[[], Item]]) -> Iterator[Item | NcdbenchError]:
        """Only a few run ahead of the reader, so that memory does not grow with the folder."""
        threads = ThreadPoolExecutor(self.threads)
        ahead: deque[Future[Item]] = deque()
        pending, start, next_report = iter(calls), time.monotonic(), 1.0
        try:
            for done in range(len(calls)):
                if done and (elapsed := time.monotonic() - start) > next_report:
                    next_report = elapsed + 0.2
                    self.listener.progress("reading", done / len(calls), elapsed * (len(calls) / done - 1))
                ahead.extend(map(threads.submit, islice(pending, 2 * self.threads - len(ahead))))
                try:
                    yield ahead.popleft().result()
                except NcdbenchError as error:
                    yield error
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _decode(self, name: str, source: Source) -> Item:
        item = Item.of(name, load(source, self.input, self.value_range))
        return Item.of(name, self.prepare.apply(item, self.seed)) if self.prepare.attacks else item

    def _forgettable(self, item: Item, make: Callable[[], Item]) -> Item:
        self._pixels.put(item.digest, item.array(), item.array().size)
        return replace(item, array=partial(self._remembered, item.digest, make))

    def _remembered(self, digest: str, make: Callable[[], Item]) -> Image:
        if (image := self._pixels.get(digest)) is None:
            item = make()
            if item.digest != digest:
                raise InputError(f"{item.name} changed during the run")
            self._pixels.put(digest, image := item.array(), image.size)
        return image

    def _file_key(self, source: Source) -> bytes | None:
        if not isinstance(source, str | os.PathLike):
            return None
        try:
            status = os.stat(source)  # noqa: PTH116 (pathlib is most of the time, for a large folder)
        except OSError:  # Loading it gives the message.
            return None
        if (
            not S_ISREG(status.st_mode)
            or time.time() - max(status.st_mtime, status.st_ctime) < _SETTLED_SECONDS
        ):
            return None
        # Programs can put the modification time back, but not the change time.
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        path = os.fspath(source) if os.path.isabs(source) else (os.getcwd(), os.fspath(source))  # noqa: PTH109, PTH117
        return hashlib.sha256(ascii((path, stamp, self._settings)).encode()).digest()
