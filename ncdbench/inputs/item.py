"""What is compressed: an image or a row of bytes, known by its content."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image, Shape
from ncdbench.errors import InputError
from ncdbench.inputs.images import exact_digest


@dataclass(frozen=True, eq=False, slots=True)
class Item:
    name: str
    digest: str
    shape: Shape
    array: Callable[[], NDArray[Any]]
    """Called only if some size is not in the cache."""
    flat: bool = False
    prepared_by: str = ""
    """Set once `array` gives what a method prepared. The digest and shape stay the original's."""
    source: Any = None
    """What it was read from, if it was."""
    remarks: tuple[str, ...] = ()
    """What its file holds that it does not."""

    @classmethod
    def of(cls, name: str, image: Image, remarks: tuple[str, ...] = ()) -> "Item":
        image = np.ascontiguousarray(image)
        digest = hashlib.sha256(f"{'x'.join(map(str, image.shape[::-1]))}:".encode())
        digest.update(image.data)
        return cls(name, digest.hexdigest(), image.shape, lambda: image, is_flat(image), remarks=remarks)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def array_bytes(self) -> int:
        return self.array().nbytes if self.prepared_by else self.size


def is_flat(image: Image) -> bool:
    return bool((image[:1] == image[:1, :1]).all() and (image == image[:1]).all())


def likeness(first: Item, second: Item) -> str:
    """Words for two images of one digest, which covers only what is compared."""
    equal = f"equal in the 8-bit {'grey' if len(first.shape) == 2 else 'RGB'} that is compared"
    if first.source is None or second.source is None:
        return equal
    same = exact_digest(first.source) == exact_digest(second.source)
    return "identical" if same else f"different, but {equal}"


def typical_size(items: Sequence[Item]) -> int:
    return sum(item.size for item in items) // len(items)


def require_distinct(items: Sequence[Item], purpose: str) -> None:
    if len(items) < 2:
        raise InputError(f"{purpose} needs at least two different images, and got {len(items)}")
    first_seen: dict[str, Item] = {}
    for item in items:
        if (twin := first_seen.setdefault(item.digest, item)) is not item:
            raise InputError(
                f"{twin.name} and {item.name} are {likeness(twin, item)}, so nothing can tell them apart"
            )
