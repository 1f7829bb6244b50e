"""How built-in plugins change an image's size, or its channels."""

import numpy as np
import PIL.Image

from ncdbench.api import Image, require

MAX_PIXELS = 1 << 28


def resize(image: Image, height: float, width: float) -> Image:
    size = max(1, round(width)), max(1, round(height))
    require(size[0] * size[1] <= MAX_PIXELS, f"{size[0]}x{size[1]} is over {MAX_PIXELS:,} pixels")
    return np.asarray(PIL.Image.fromarray(image).resize(size, PIL.Image.Resampling.BICUBIC))


def shrink(image: Image, megapixels: float) -> Image:
    """The image at no more than about this size, in its own proportions."""
    height, width = image.shape[:2]
    factor = (megapixels * 1e6 / (height * width)) ** 0.5
    if factor >= 1:
        return image
    # A strip whose short side stops at one pixel gives up more of its length.
    width, height = (min(max(1, round(side * factor)), round(megapixels * 1e6)) for side in (width, height))
    # Whole blocks are averaged first, which is several times quicker on a camera's photograph.
    picture = PIL.Image.fromarray(image)
    return np.asarray(picture.resize((width, height), PIL.Image.Resampling.BICUBIC, reducing_gap=1.5))


def to_grey(image: Image) -> Image:
    return image if image.ndim == 2 else np.asarray(PIL.Image.fromarray(image).convert("L"))


def to_colour(image: Image) -> Image:
    return np.dstack([image] * 3) if image.ndim == 2 else image
