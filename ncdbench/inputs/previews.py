"""Pictures in colour and at a reduced size, for work that seldom needs all their pixels."""

import hashlib
import math
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image

from ncdbench.api import Image, Shape
from ncdbench.errors import InputError
from ncdbench.foundation.source_hash import module_hash
from ncdbench.inputs.images import load_image
from ncdbench.inputs.item import Item
from ncdbench.inputs.loader import Loader
from ncdbench.inputs.sources import Source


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
        self._settings += repr((module_hash(__name__), self.pixels))

    def view(self, item: Item, pixels: int) -> Image:
        """The same picture, with at least this many pixels if it has them."""
        if item.source is None or item.size < 4 * self.pixels:
            return item.array()
        again = self._read(item.name, item.source, pixels)
        if again.digest != item.digest:
            raise InputError(f"{item.name} changed during the run")
        return again.array()

    def exact_digest(self, item: Item) -> str:
        """The same for two items only if all their pixels are."""
        key = hashlib.sha256(f"exact {self._settings} {item.digest}".encode()).digest()
        if (stored := dict(self.store.get_many([key])).get(key)) is None:
            self.store.put(key, stored := super()._decode(item.name, item.source).digest.encode())
        return stored.decode()

    def _decode(self, name: str, source: Source) -> Item:
        return self._read(name, source, self.pixels)

    def _read(self, name: str, source: Source, pixels: int) -> Item:
        if self.prepare.attacks or not _is_file(source):
            whole = super()._decode(name, source)
            image, shape, content = whole.array(), whole.shape[:2], whole.digest
        else:
            image, shape = self._drafted(source, pixels)
            with Path(source).open("rb") as file:  # type: ignore[arg-type]
                content = hashlib.file_digest(file, "sha256").hexdigest()
        digest = hashlib.sha256(f"{content} {self._settings}".encode()).hexdigest()
        small = _reduced(image, pixels)
        flat = bool((small[:, 1:] == small[:, :-1]).all() and (small == small[0]).all())
        return Item(name, digest, shape, lambda: small, flat)

    def _drafted(self, source: Source, pixels: int) -> tuple[Image, Shape]:
        """A JPEG can be decoded at a half, a quarter or an eighth of its size, for a part of the cost."""
        sides: list[int] = []

        def draft(picture: PIL.Image.Image) -> None:
            sides.extend(sorted(picture.size))
            factor = _factor(math.prod(sides), pixels)
            picture.draft(None, (max(1, picture.width // factor), max(1, picture.height // factor)))

        image = load_image(source, self.value_range, colour=True, opened=draft)
        return image, tuple(sides[:: 1 if image.shape[0] <= image.shape[1] else -1]) or image.shape[:2]


def file_bytes(item: Item) -> int:
    """0 for what is not a file."""
    return Path(item.source).stat().st_size if _is_file(item.source) else 0


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isfile(source)  # noqa: PTH113 (it never raises)


def _factor(size: int, pixels: int) -> int:
    return max(1, math.isqrt(size // pixels))


def _reduced(image: Image, pixels: int) -> Image:
    """By a whole factor, and to one plane if it is grey."""
    height, width, _ = image.shape
    if (factor := _factor(height * width, pixels)) > 1:
        size = max(1, round(width / factor)), max(1, round(height / factor))
        image = np.asarray(PIL.Image.fromarray(image).resize(size, PIL.Image.Resampling.BOX))
    grey = all(
        np.array_equal(part[..., 0], part[..., plane]) for part in (image[::16], image) for plane in (1, 2)
    )
    return image[..., 0].copy() if grey else image
