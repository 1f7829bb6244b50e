"""Edits that move, remove or cover parts of the picture."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import PIL.Image

from ncdbench.api import Attack, Image, require
from ncdbench_plugins.resampling import resize


@dataclass(frozen=True)
class Scale(Attack):
    """Bicubic scaling by a factor."""

    name = "scale"
    factor: float = 0.5

    def __post_init__(self) -> None:
        require(0 < self.factor <= 16, "factor must be above 0 and at most 16")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return resize(image, image.shape[0] * self.factor, image.shape[1] * self.factor)


@dataclass(frozen=True)
class Resize(Attack):
    """Bicubic scaling to a width and height or, without them, so that the longer side is `size`."""

    name = "resize"
    size: int = 256
    width: int = 0
    height: int = 0

    def __post_init__(self) -> None:
        require(self.size > 0 and min(self.width, self.height) >= 0, "size, width and height must be above 0")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        height, width = image.shape
        factor = self.width / width or self.height / height or self.size / max(height, width)
        return resize(image, self.height or height * factor, self.width or width * factor)


@dataclass(frozen=True)
class Crop(Attack):
    """Rows and columns cut from every side: `fraction` of the size if that is given, else `pixels`."""

    name = "crop"
    pixels: int = 16
    fraction: float = 0.0

    def __post_init__(self) -> None:
        require(self.pixels >= 0, "pixels must not be negative")
        require(0 <= self.fraction < 0.5, "fraction must be from 0 to below 0.5")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        height, width = image.shape
        rows, columns = (int(side * self.fraction) if self.fraction else self.pixels for side in image.shape)
        require(2 * rows < height and 2 * columns < width, f"nothing is left of a {width}x{height} image")
        return image[rows : height - rows, columns : width - columns]


@dataclass(frozen=True)
class CropCorner(Attack):
    """An off-centre crop: a fraction of the width and height is cut, and one corner kept."""

    name = "crop-corner"
    fraction: float = 0.2
    keep: Literal["top-left", "top-right", "bottom-left", "bottom-right"] = "top-left"

    def __post_init__(self) -> None:
        require(0 <= self.fraction < 1, "fraction must be from 0 to below 1")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        height, width = (side - int(side * self.fraction) for side in image.shape)
        rows = image[:height] if "top" in self.keep else image[-height:]
        return rows[:, :width] if "left" in self.keep else rows[:, -width:]


@dataclass(frozen=True)
class Rotate(Attack):
    """Bicubic, anticlockwise about the centre, at the same size and with black corners."""

    name = "rotate"
    degrees: float = 5.0

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return np.asarray(PIL.Image.fromarray(image).rotate(self.degrees, PIL.Image.Resampling.BICUBIC))


@dataclass(frozen=True)
class Mirror(Attack):
    """Left and right exchanged."""

    name = "mirror"

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return image[:, ::-1]


@dataclass(frozen=True)
class Landscape(Attack):
    """Portrait images transposed, as in Coltuc et al.'s Kodak experiments."""

    name = "landscape"

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return image.T if image.shape[0] > image.shape[1] else image


@dataclass(frozen=True)
class Banner(Attack):
    """An opaque strip over a fraction of the picture, with a line of random blocks for its lettering."""

    name = "banner"
    fraction: float = 0.25
    place: Literal["top", "middle", "bottom"] = "bottom"
    grey: int = 255

    def __post_init__(self) -> None:
        require(0 < self.fraction <= 1, "fraction must be above 0 and at most 1")
        require(0 <= self.grey <= 255, "grey must be from 0 to 255")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        height, width = image.shape
        rows = max(1, round(height * self.fraction))
        top = {"top": 0, "middle": (height - rows) // 2, "bottom": height - rows}[self.place]
        ink = np.pad(rng.random((5, 64)) < 0.4, ((4, 4), (8, 8)))
        ink = ink[np.arange(rows) * ink.shape[0] // rows][:, np.arange(width) * ink.shape[1] // width]
        covered = image.copy()
        covered[top : top + rows] = np.where(ink, 0 if self.grey > 127 else 255, self.grey)
        return covered


@dataclass(frozen=True)
class Border(Attack):
    """A plain frame added on every side, as a fraction of the width and height."""

    name = "border"
    fraction: float = 0.1
    grey: int = 255

    def __post_init__(self) -> None:
        require(0 <= self.fraction <= 1, "fraction must be from 0 to 1")
        require(0 <= self.grey <= 255, "grey must be from 0 to 255")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        rows, columns = (round(side * self.fraction) for side in image.shape)
        return np.pad(image, ((rows, rows), (columns, columns)), constant_values=self.grey)


ATTACKS = (Scale, Resize, Crop, CropCorner, Rotate, Mirror, Landscape, Banner, Border)
