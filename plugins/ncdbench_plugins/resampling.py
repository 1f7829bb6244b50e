"""The one way in which built-in attacks and baselines change an image's size."""

import numpy as np
import PIL.Image

from ncdbench.api import Image, require

MAX_PIXELS = 1 << 28


def resize(image: Image, height: float, width: float) -> Image:
    size = max(1, round(width)), max(1, round(height))
    require(size[0] * size[1] <= MAX_PIXELS, f"{size[0]}x{size[1]} is over {MAX_PIXELS:,} pixels")
    return np.asarray(PIL.Image.fromarray(image).resize(size, PIL.Image.Resampling.BICUBIC))
