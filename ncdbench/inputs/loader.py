"""Opens the user's images as items. A known file is decoded only if its pixels are needed."""

import hashlib
import io
import os
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, partial
from importlib import metadata
from itertools import islice
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import Protocol

import msgspec
import PIL.Image

from ncdbench import __version__
from ncdbench.api import Image, Input
from ncdbench.errors import InputError, NcdbenchError
from ncdbench.foundation.progress import Progress
from ncdbench.foundation.recent import Recent
from ncdbench.inputs import folders, images, pages
from ncdbench.inputs.edits import Edit
from ncdbench.inputs.folders import OnError, printable_name
from ncdbench.inputs.item import Item
from ncdbench.inputs.picture import ValueRange
from ncdbench.inputs.raw import load_bytes
from ncdbench.inputs.sources import HeldFile, Source, Sources, read_whole, source_list, stamp

_PIXEL_BYTES = 192 << 20
_THUMBNAIL_SIDE = 96
_ERRORS_SHOWN = 20
_MOST_THREADS = 8
# In pixels. Below this, decoding is mostly Python, and threads only wait for each other.
_WORTH_A_THREAD = 20_000
_DECODERS = ("numpy", "pillow", "imagecodecs", "tifffile", "pi-heif")
# A file saved twice within one tick of a coarse clock would look unchanged.
_SETTLED_SECONDS = 2

LastChance = Callable[[list[Item]], None]

_RECORD = msgspec.msgpack.Decoder(tuple[str, tuple[int, ...], bool, tuple[str, ...]])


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
        self._settings = repr((_code(), self.input, self.value_range, attacks, attacks and self.seed))

    def open(
        self, sources: Sources, last_chance: LastChance | None = None, on_error: OnError | None = None
    ) -> list[Item]:
        """A folder stands for all the images in it, and a TIFF for all its pages."""
        named: list[tuple[str, Source]] = []
        for source in source_list(sources):
            if isinstance(source, str | os.PathLike):
                named += self._named(source, on_error)
            else:
                noun, number = "item" if self.input == "bytes" else "image", len(self.opened) + len(named) + 1
                named += self._named_in_memory(source, f"{noun} {number}")
        return self.open_named(named, last_chance, on_error)

    def _named(self, path: str | os.PathLike[str], on_error: OnError | None) -> list[tuple[str, Source]]:
        try:
            mode = os.stat(path).st_mode
        except (OSError, ValueError):  # It is a page, or loading it gives the message.
            return [(printable_name(path), path)]
        found: Sequence[str | os.PathLike[str]]
        if S_ISDIR(mode):
            listing = folders.list_folder(path, self.input, on_error)
            self.note_strays(path, listing.strays)
            found = listing.images
        elif S_ISREG(mode):
            found = [path] if self.input == "bytes" else pages.of_path(path)
        else:  # A pipe can be read only once.
            return self._named_in_memory(read_whole(path), "")
        return [(printable_name(each), each) for each in found]

    def _named_in_memory(self, source: Source, fallback: str) -> list[tuple[str, Source]]:
        if not isinstance(source, HeldFile):
            return [(fallback, source)]
        name = printable_name(source.name or fallback)
        held = [source] if self.input == "bytes" else pages.of_held(source)
        return [(f"{name}#{each.page}" if each.page else name, each) for each in held]

    def open_photographs(self) -> list[Item]:
        return self.open_named([(path.name, path) for path in folders.PHOTOGRAPHS])

    def note_strays(self, folder: str | os.PathLike[str], strays: Sequence[Path]) -> None:
        for note in folders.stray_notes(folder, strays):
            self.note(note)

    def open_named(
        self,
        named: Sequence[tuple[str, Source]],
        last_chance: LastChance | None = None,
        on_error: OnError | None = None,
    ) -> list[Item]:
        """Every image that cannot be used is named in one error, or else given to `on_error` and left out.

        `last_chance` is given decoded items before they leave memory, to save decoding them again.
        """
        keys = self._file_keys([source for _, source in named])
        known = dict(self.store.get_many([key for key in keys if key]))
        unknown = [each for each, key in zip(named, keys, strict=True) if key not in known]
        decoded = self._in_threads([partial(self._decode, *each) for each in unknown])
        items, errors, in_memory, pixels = [], [], [], 0
        for (name, source), key in zip(named, keys, strict=True):
            decode = partial(self._decode, name, source)
            if key and key in known:
                digest, shape, flat, remarks = _RECORD.decode(known[key])
                array = partial(self._remembered, digest, decode)
                items.append(Item(name, digest, shape, array, flat, "", source, remarks))
            elif isinstance(outcome := next(decoded), NcdbenchError):
                on_error(name, str(outcome)) if on_error else errors.append(str(outcome))
            else:
                items.append(self._forgettable(replace(outcome, source=source), decode))
                if key:
                    record = (outcome.digest, outcome.shape, outcome.flat, outcome.remarks)
                    self.store.put(key, msgspec.msgpack.encode(record))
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
        self._note_remarks(items)
        self.opened += items
        return items

    def _note_remarks(self, items: Sequence[Item]) -> None:
        names = defaultdict(list)
        for item in items:
            for remark in item.remarks:
                names[remark].append(item.name)
        for remark, each in names.items():
            self.note(f"{remark}{f' ({len(each)} images)' if each[1:] else ''}: {folders.first_few(each)}")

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
        threads = ThreadPoolExecutor(count := min(self.threads, _MOST_THREADS))
        ahead: deque[Future[Item]] = deque()
        pending, start, next_report, small = iter(calls), time.monotonic(), 1.0, False
        try:
            for done in range(len(calls)):
                if done and (elapsed := time.monotonic() - start) > next_report:
                    next_report = elapsed + 0.2
                    self.listener.progress("reading", done / len(calls), elapsed * (len(calls) / done - 1))
                if not small:
                    ahead.extend(map(threads.submit, islice(pending, 2 * count - len(ahead))))
                try:
                    item = ahead.popleft().result() if ahead else next(pending)()
                    small = item.size < _WORTH_A_THREAD
                    yield item
                except NcdbenchError as error:
                    yield error
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _decode(self, name: str, source: Source) -> Item:
        if self.input == "bytes":
            return Item.of(name, load_bytes(source))
        reading = images.read(source, self.value_range, colour := self.input == "colour")
        item = Item.of(name, images.own_array(reading.image, colour), reading.remarks)
        return (
            Item.of(name, self.prepare.apply(item, self.seed), item.remarks) if self.prepare.attacks else item
        )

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

    def _file_keys(self, sources: Sequence[Source]) -> list[bytes | None]:
        """None for what is no file, or was saved only just now."""
        settings, settled = hashlib.sha256(self._settings.encode()), time.time() - _SETTLED_SECONDS

        def key_of(path: str | os.PathLike[str]) -> bytes | None:
            try:
                status = os.stat(path if self.input == "bytes" else pages.split(path)[0])
            except (OSError, ValueError):  # Loading it gives the message.
                return None
            if not S_ISREG(status.st_mode) or max(status.st_mtime, status.st_ctime) > settled:
                return None
            key = settings.copy()
            key.update(ascii((os.path.abspath(path), stamp(status))).encode())
            return key.digest()

        return [key_of(each) if isinstance(each, str | os.PathLike) else None for each in sources]


@cache
def _code() -> str:
    """All that decides a file's pixels. Decoders are imported by name, so the whole folder counts."""
    digest = hashlib.sha256(repr((__version__, *map(metadata.version, _DECODERS))).encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
