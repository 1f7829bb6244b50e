"""Large images brought down to the scale of the papers' experiments."""

import hashlib
import math
from collections.abc import Callable

import numpy as np
import PIL.Image

from ncdbench.api import Image, Shape
from ncdbench.foundation.recent import Recent
from ncdbench.foundation.source_hash import module_hash
from ncdbench.inputs.item import Item

LARGE_ABOVE = 500_000
KODAK_PIXELS, LENA_PIXELS = 768 * 512, 512 * 512
_KEPT_BYTES = 64 << 20


def scaled_shape(shape: Shape, pixels: int) -> Shape:
    """The same proportions in about so many pixels."""
    factor = math.sqrt(pixels / math.prod(shape))
    return tuple(min(pixels, round(side * factor)) or 1 for side in shape)


def middle(image: Image, shape: Shape, factor: float) -> Image:
    """`factor` times the shape, in whole pixels, so that a mere crop is not blurred."""
    height, width = (max(1, round(side * factor)) for side in shape)
    top, left = (image.shape[0] - height) // 2, (image.shape[1] - width) // 2
    return image[top : top + height, left : left + width]


def shrunk(image: Image, shape: Shape, crop: bool = False) -> Image:
    """With `crop`, the middle of the picture keeps its proportions and fills the shape."""
    if crop:
        factor = min(side / wanted for side, wanted in zip(image.shape, shape, strict=True))
        image = middle(image, shape, factor)
    return np.asarray(PIL.Image.fromarray(image).resize((shape[1], shape[0]), PIL.Image.Resampling.BICUBIC))


class Shrinker:
    """Gives signatures their images at the size of the paper's Kodak set, and tells the user."""

    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._pixels: Recent[str, Image] = Recent(_KEPT_BYTES)

    def __call__(self, item: Item) -> Item:
        """No pixel is read until a size is missing from the cache."""
        self._note(
            f"For signatures, large images were shrunk to {KODAK_PIXELS / 1e6:.1f} megapixels, the scale of "
            "the paper's. --full-size keeps their size."
        )
        shape = scaled_shape(item.shape, KODAK_PIXELS)
        digest = hashlib.sha256(
            f"{item.digest} {PIL.__version__} {module_hash(__name__)}".encode()
        ).hexdigest()

        def array() -> Image:
            if (image := self._pixels.get(digest)) is None:
                self._pixels.put(digest, image := shrunk(item.array(), shape), image.size)
            return image

        return Item(item.name, digest, shape, array, item.flat)
