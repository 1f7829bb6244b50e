"""Pictures in colour and at a reduced size, for work that seldom needs all their pixels."""

import hashlib
import os
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import PIL.Image

from ncdbench.api import Image
from ncdbench.errors import InputError
from ncdbench.inputs import images, pages
from ncdbench.inputs.exact import is_grey
from ncdbench.inputs.item import Item, is_flat
from ncdbench.inputs.loader import Loader
from ncdbench.inputs.picture import reduction
from ncdbench.inputs.sources import HeldFile, Source


@dataclass(kw_only=True)
class Previews(Loader):
    """An item's array has at least `pixels`, if the picture has. Its shape is the full height and width."""

    pixels: int

    @classmethod
    def like(cls, loader: Loader, pixels: int) -> "Previews":
        shared: dict[str, Any] = {
            each.name: getattr(loader, each.name) for each in fields(Loader) if each.init
        }
        shared.update(input="colour", opened=[], pixels=pixels)
        return cls(**shared)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._settings += repr(self.pixels)

    def view(self, item: Item, pixels: int) -> Image:
        """The same picture, with at least this many pixels if it has them."""
        if item.source is None or item.size < 4 * self.pixels:
            return item.array()
        again = self._read(item.name, item.source, pixels)
        if again.digest != item.digest:
            raise InputError(f"{item.name} changed during the run")
        return again.array()

    def exact_digest(self, item: Item) -> str:
        """The same for two items only if all their pixels are, in every band and frame."""
        key = hashlib.sha256(f"exact {self._settings} {item.digest}".encode()).digest()
        if (stored := dict(self.store.get_many([key])).get(key)) is None:
            self.store.put(key, stored := images.exact_digest(item.source).encode())
        return stored.decode()

    def _decode(self, name: str, source: Source) -> Item:
        return self._read(name, source, self.pixels)

    def _read(self, name: str, source: Source, pixels: int) -> Item:
        if self.prepare.attacks:
            whole = super()._decode(name, source)
            reading = images.Reading(whole.array(), whole.shape[:2], whole.remarks)
        else:
            reading = images.read(source, self.value_range, True, pixels)
        digest = hashlib.sha256(f"{_content(source)} {self._settings}".encode()).hexdigest()
        small = _reduced(reading.image, pixels)
        return Item(name, digest, reading.full_shape, lambda: small, is_flat(small), remarks=reading.remarks)


def file_bytes(item: Item) -> int:
    """Of the whole file, for a page. 0 for what is not a file."""
    if isinstance(item.source, HeldFile):
        return len(item.source.content)
    return os.path.getsize(pages.split(item.source)[0]) if isinstance(item.source, str | os.PathLike) else 0


def _content(source: Source) -> str:
    """Differs wherever a pixel does. A whole file's bytes tell that sooner than its pixels."""
    if isinstance(source, HeldFile) and not source.page:
        return hashlib.sha256(source.content).hexdigest()
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        with open(source, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return images.exact_digest(source)


def _reduced(image: Image, pixels: int) -> Image:
    """By a whole factor, and to one plane if it is grey."""
    height, width = image.shape[:2]
    if (factor := reduction(height * width, pixels)) > 1:
        size = max(1, round(width / factor)), max(1, round(height / factor))
        image = np.asarray(PIL.Image.fromarray(image).resize(size, PIL.Image.Resampling.BOX))
    return np.array(image[..., 0] if image.ndim == 3 and is_grey(image) else image, order="C")
