"""Opens the user's images as pictures. A known file is decoded only if its pixels are needed."""

import hashlib
import io
import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
import PIL.Image

from ncdbench import __version__, sources
from ncdbench.api import Attack, Image, Shape
from ncdbench.contract import checked_image
from ncdbench.engine.backends import usable_cores
from ncdbench.engine.cache import Cache
from ncdbench.engine.jobs import Picture
from ncdbench.engine.memory import RecentArrays
from ncdbench.engine.progress import Listener
from ncdbench.errors import InputError, NcdbenchError, describe
from ncdbench.identity import Chosen
from ncdbench.images import Source, ValueRange, load_image

_PIXEL_BYTES = 192 << 20
_THUMBNAIL_SIDE = 96
_ERRORS_SHOWN = 20
# A file saved twice within one tick of a coarse clock would look unchanged.
_SETTLED_SECONDS = 2


@dataclass(frozen=True)
class Edit:
    """One attack, or a chain of them."""

    label: str
    attacks: tuple[Chosen[Attack], ...]

    def apply(self, picture: Picture, seed: int) -> Image:
        """The noise depends on the seed and the pixels, never on the order of the work."""
        rng = np.random.default_rng([seed, int(picture.digest, 16)])
        image = picture.pixels()
        try:
            for attack in self.attacks:
                image = image.view()
                image.flags.writeable = False
                image = checked_image(attack.component.apply(image, rng), attack.component)
        except Exception as error:
            raise NcdbenchError(f"{self.label} fails on {picture.name}: {describe(error)}") from error
        return image


def printable_name(path: str | os.PathLike[str]) -> str:
    """A file name need not be valid Unicode, but JSON must be."""
    return os.fsencode(path).decode(errors="backslashreplace")


class Library:
    def __init__(
        self,
        cache: Cache,
        prepare: Edit,
        seed: int,
        value_range: ValueRange | None,
        threads: int | None,
        listener: Listener,
    ) -> None:
        self._cache, self._prepare, self._seed, self._value_range = cache, prepare, seed, value_range
        self._threads = threads or min(usable_cores(), 8)
        self._listener = listener
        self._pixels = RecentArrays(_PIXEL_BYTES)
        attacks = [attack.identity for attack in prepare.attacks]
        loader = (__version__, PIL.__version__, np.__version__, sources.module_hash(load_image.__module__))
        self._settings = repr((loader, value_range, attacks, attacks and seed))

    def open(
        self, named: Sequence[tuple[str, Source]], last_chance: Callable[[list[Picture]], None]
    ) -> list[Picture]:
        """Every image that cannot be used is named in one error.

        `last_chance` is given decoded pictures before they leave memory, to save decoding them again.
        """
        keys = [self._file_key(source) for _, source in named]
        known = self._cache.get_many([key for key in keys if key])
        unknown = [each for each, key in zip(named, keys, strict=True) if key not in known]
        decoded = self._in_threads([partial(self._decode, *each) for each in unknown])
        pictures, errors, in_memory, pixels = [], [], [], 0
        for (name, source), key in zip(named, keys, strict=True):
            if key and key in known:
                facts = msgspec.json.decode(known[key], type=tuple[str, tuple[int, int], bool])
                pictures.append(self._lazy(name, source, *facts))
            elif isinstance(outcome := next(decoded), NcdbenchError):
                errors.append(str(outcome))
            else:
                self._pixels.put(outcome.digest, outcome.pixels())
                pictures.append(self._lazy(name, source, outcome.digest, outcome.shape, outcome.flat))
                if key:
                    self._cache.put(key, msgspec.json.encode((outcome.digest, outcome.shape, outcome.flat)))
                    self._cache.flush_if_due()
                in_memory.append(pictures[-1])
                if (pixels := pixels + outcome.size) > _PIXEL_BYTES // 2 and not errors:
                    last_chance(in_memory)
                    in_memory, pixels = [], 0
        if errors:
            more = [f"and {len(errors) - _ERRORS_SHOWN} more"] if len(errors) > _ERRORS_SHOWN else []
            raise InputError("\n".join(errors[:_ERRORS_SHOWN] + more))
        return pictures

    def _lazy(self, name: str, source: Source, digest: str, shape: Shape, flat: bool) -> Picture:
        decode = partial(self._decode, name, source)
        return Picture(name, digest, shape, partial(self._remembered, digest, decode), flat)

    def edited(self, pictures: Sequence[Picture], edit: Edit) -> list[Picture]:
        """Attacked copies. They stay in memory, or are made again; none is ever saved."""

        def make(picture: Picture) -> Picture:
            return Picture.of(f"{picture.name} [{edit.label}]", edit.apply(picture, self._seed))

        copies = []
        for picture in pictures:
            copy = make(picture)
            self._pixels.put(copy.digest, copy.pixels())
            copies.append(
                replace(copy, pixels=partial(self._remembered, copy.digest, partial(make, picture)))
            )
        return copies

    def thumbnail(self, picture: Picture) -> bytes:
        key = hashlib.sha256(f"thumbnail {_THUMBNAIL_SIDE} {picture.digest}".encode()).digest()
        if (stored := self._cache.get(key)) is None:
            small, file = PIL.Image.fromarray(picture.pixels()), io.BytesIO()
            small.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
            small.save(file, "JPEG", quality=70)
            self._cache.put(key, stored := file.getvalue())
        return stored

    def _in_threads(self, calls: list[Callable[[], Picture]]) -> Iterator[Picture | NcdbenchError]:
        """Only a few run ahead of the reader, so that memory does not grow with the folder."""
        threads = ThreadPoolExecutor(self._threads)
        ahead: deque[Future[Picture]] = deque()
        pending, start, next_report = iter(calls), time.monotonic(), 1.0
        try:
            for done in range(len(calls)):
                if done and (elapsed := time.monotonic() - start) > next_report:
                    next_report = elapsed + 0.2
                    self._listener.progress(
                        "reading images", done / len(calls), elapsed * (len(calls) / done - 1)
                    )
                ahead.extend(map(threads.submit, islice(pending, 2 * self._threads - len(ahead))))
                try:
                    yield ahead.popleft().result()
                except NcdbenchError as error:
                    yield error
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _decode(self, name: str, source: Source) -> Picture:
        picture = Picture.of(name, load_image(source, self._value_range))
        return (
            Picture.of(name, self._prepare.apply(picture, self._seed)) if self._prepare.attacks else picture
        )

    def _remembered(self, digest: str, make: Callable[[], Picture]) -> Image:
        if (image := self._pixels.get(digest)) is None:
            picture = make()
            if picture.digest != digest:
                raise InputError(f"{picture.name} changed during the run")
            self._pixels.put(digest, image := picture.pixels())
        return image

    def _file_key(self, source: Source) -> bytes | None:
        if not isinstance(source, str | os.PathLike):
            return None
        try:
            status = Path(source).stat()
        except OSError:  # Loading it gives the message.
            return None
        if time.time() - max(status.st_mtime, status.st_ctime) < _SETTLED_SECONDS:
            return None
        # Programs can put the modification time back, but not the change time.
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return hashlib.sha256(ascii((str(Path(source).absolute()), stamp, self._settings)).encode()).digest()
