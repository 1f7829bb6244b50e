"""Back from real numbers to pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image


def to_pixels(values: NDArray[Any]) -> Image:
    pixels: Image = np.rint(values).clip(0, 255).astype(np.uint8)
    return pixels
