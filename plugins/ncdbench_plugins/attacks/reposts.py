"""What happens to a picture that is shared: it is set among other things, or written on."""

import string
from dataclasses import dataclass
from importlib import resources

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFilter, ImageFont, ImageOps

from ncdbench.api import Attack, Image, require
from ncdbench_plugins.resampling import resize


def _write(canvas: PIL.Image.Image, rows: range, grey: int, rng: np.random.Generator) -> None:
    """A line of made-up words at each of the rows."""
    draw, font = ImageDraw.Draw(canvas), ImageFont.load_default(max(1.0, 0.7 * rows.step))
    letters, count = list(string.ascii_lowercase), min(canvas.width // rows.step, 50)
    for top in rows:
        words = ("".join(rng.choice(letters, rng.integers(2, 9))) for _ in range(count))
        draw.text((canvas.width // 25, top), " ".join(words), grey, font)


@dataclass(frozen=True)
class Screenshot(Attack):
    """The picture on a phone's screen, with lines of text above and below."""

    name = "screenshot"

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        height, width = image.shape
        margin, line = width // 30, max(1, min(width // 16, height))
        spare = min(max(2 * width - height, width // 2), 4 * height)
        top = int(spare * rng.uniform(0.3, 0.6))
        screen = PIL.Image.new("L", (width + 2 * margin, height + spare), 255)
        _write(screen, range(line // 2, top - line, line), 0, rng)
        _write(screen, range(top + height + line // 2, screen.height - line, line), 0, rng)
        screen.paste(PIL.Image.fromarray(image), (margin, top))
        return np.asarray(screen)


@dataclass(frozen=True)
class Inset(Attack):
    """The picture at a random place on another photograph, over `fraction` of its width and height."""

    name = "inset"
    fraction: float = 0.5

    def __post_init__(self) -> None:
        require(0 < self.fraction <= 1, "fraction must be above 0 and at most 1")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        photograph = resources.files("ncdbench") / "photographs" / rng.choice(["astronaut.png", "camera.png"])
        with photograph.open("rb") as file:
            backdrop = np.array(ImageOps.fit(PIL.Image.open(file).convert("L"), image.shape[::-1]))
        small = resize(image, image.shape[0] * self.fraction, image.shape[1] * self.fraction)
        top, left = rng.integers(np.subtract(image.shape, small.shape) + 1)
        backdrop[top : top + small.shape[0], left : left + small.shape[1]] = small
        return backdrop


@dataclass(frozen=True)
class Caption(Attack):
    """A white band with two lines of text, added above the picture, as a fraction of its height."""

    name = "caption"
    fraction: float = 0.3

    def __post_init__(self) -> None:
        require(0 < self.fraction <= 1, "fraction must be above 0 and at most 1")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        line = max(1, round(len(image) * self.fraction / 2))
        band = PIL.Image.new("L", (image.shape[1], 2 * line), 255)
        _write(band, range(0, 2 * line, line), 0, rng)
        return np.vstack([np.asarray(band), image])


@dataclass(frozen=True)
class Surround(Attack):
    """The picture in the middle of a square that is filled with a blurred enlargement of it."""

    name = "surround"

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        picture = PIL.Image.fromarray(image)
        # A square around a long strip would be vast.
        width, height = (min(round(1.2 * max(image.shape)), 4 * side) for side in picture.size)
        square = ImageOps.fit(picture, (width, height)).filter(ImageFilter.GaussianBlur(height / 40))
        square.paste(picture, ((width - picture.width) // 2, (height - picture.height) // 2))
        return np.asarray(square)


@dataclass(frozen=True)
class Stickers(Attack):
    """Round faces at random places, each `size` of the shorter side across."""

    name = "stickers"
    count: int = 5
    size: float = 0.3

    def __post_init__(self) -> None:
        require(0 <= self.count <= 1000, "count must be from 0 to 1000")
        require(0 < self.size <= 1, "size must be above 0 and at most 1")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        picture, across = PIL.Image.fromarray(image).copy(), self.size * min(image.shape)
        draw, pen = ImageDraw.Draw(picture), max(1, round(across / 25))
        for _ in range(self.count):
            corner = np.tile(rng.random(2) * np.subtract(picture.size, across), 2)
            face, left_eye, right_eye, mouth = (
                corner + across / 10 * np.array([[0, 0, 10, 10], [3, 3, 4, 4], [6, 3, 7, 4], [2, 2, 8, 8]])
            ).tolist()
            draw.ellipse(face, int(rng.integers(120, 256)), 0, pen)
            draw.ellipse(left_eye, 0)
            draw.ellipse(right_eye, 0)
            draw.arc(mouth, 20, 160, 0, pen)
        return np.asarray(picture)


ATTACKS = (Screenshot, Inset, Caption, Surround, Stickers)
