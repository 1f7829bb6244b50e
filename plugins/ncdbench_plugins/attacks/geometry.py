"""Edits that move, remove or cover parts of the picture."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import PIL.Image

from ncdbench.api import Attack, Image, require
from ncdbench_plugins.resampling import resize, shrink

_BICUBIC = PIL.Image.Resampling.BICUBIC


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
class CropRandom(Attack):
    """A window at a random place, which keeps a fraction of the width and height."""

    name = "crop-random"
    keep: float = 0.58

    def __post_init__(self) -> None:
        require(0 < self.keep <= 1, "keep must be above 0 and at most 1")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        height, width = (max(1, round(side * self.keep)) for side in image.shape)
        top, left = rng.integers(np.subtract(image.shape, (height, width)) + 1)
        return image[top : top + height, left : left + width]


@dataclass(frozen=True)
class CropAspect(Attack):
    """The largest central window with the proportions `width` to `height`."""

    name = "crop-aspect"
    width: int = 9
    height: int = 16

    def __post_init__(self) -> None:
        require(min(self.width, self.height) > 0, "width and height must be above 0")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        unit = min(image.shape[0] / self.height, image.shape[1] / self.width)
        height, width = max(1, round(unit * self.height)), max(1, round(unit * self.width))
        top, left = (image.shape[0] - height) // 2, (image.shape[1] - width) // 2
        return image[top : top + height, left : left + width]


@dataclass(frozen=True)
class Turn(Attack):
    """Turned either way by a random angle from `least` to `most` degrees, on a black canvas that holds it."""

    name = "turn"
    least: float = 35.0
    most: float = 55.0

    def __post_init__(self) -> None:
        require(0 <= self.least <= self.most <= 180, "least and most must be in order, from 0 to 180")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        require(max(image.shape) ** 2 <= max(100 * image.size, 1e6), "the image is too long and thin to turn")
        degrees = rng.uniform(self.least, self.most) * rng.choice([-1, 1])
        return np.asarray(PIL.Image.fromarray(image).rotate(degrees, _BICUBIC, expand=True))


@dataclass(frozen=True)
class Perspective(Attack):
    """Seen at a slant: each corner moves at random, by up to a fraction of the width and height."""

    name = "perspective"
    fraction: float = 0.15

    def __post_init__(self) -> None:
        require(0 <= self.fraction < 0.25, "fraction must be from 0 to below 0.25")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        picture = PIL.Image.fromarray(image)
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * picture.size
        moved = corners + rng.uniform(-self.fraction, self.fraction, (4, 2)) * picture.size
        # Pillow wants the map from the new picture to the old: eight unknowns, and two equations a corner.
        equations = [
            row
            for (x, y), (u, v) in zip(moved, corners, strict=True)
            for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
        ]
        terms = np.linalg.solve(equations, corners.ravel()).tolist()
        return np.asarray(picture.transform(picture.size, PIL.Image.Transform.PERSPECTIVE, terms, _BICUBIC))


@dataclass(frozen=True)
class Rotate(Attack):
    """Bicubic, anticlockwise about the centre, at the same size and with black corners."""

    name = "rotate"
    degrees: float = 5.0

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return np.asarray(PIL.Image.fromarray(image).rotate(self.degrees, _BICUBIC))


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


@dataclass(frozen=True)
class Shrink(Attack):
    """Bicubic scaling down to about `megapixels`. A smaller image is left as it is."""

    name = "shrink"
    megapixels: float = 0.1

    def __post_init__(self) -> None:
        require(self.megapixels >= 0.0001, "megapixels must be at least 0.0001")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return shrink(image, self.megapixels)


ATTACKS = (
    Scale,
    Resize,
    Shrink,
    Crop,
    CropCorner,
    CropRandom,
    CropAspect,
    Turn,
    Perspective,
    Rotate,
    Mirror,
    Landscape,
    Banner,
    Border,
)
