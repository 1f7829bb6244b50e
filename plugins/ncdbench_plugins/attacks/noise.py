"""Random noise, and the noise of lossy coding."""

import io
from dataclasses import dataclass

import numpy as np
import PIL.Image

from ncdbench.api import Attack, Image, require
from ncdbench_plugins.attacks.pixels import to_pixels


@dataclass(frozen=True)
class Noise(Attack):
    """Gaussian noise, its variance on a 0-1 scale."""

    name = "noise"
    variance: float = 0.001

    def __post_init__(self) -> None:
        require(0 <= self.variance <= 1, "variance must be from 0 to 1")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return to_pixels(image + 255 * self.variance**0.5 * rng.standard_normal(image.shape, np.float32))


@dataclass(frozen=True)
class SaltPepper(Attack):
    """A fraction of the pixels turned black or white."""

    name = "salt-pepper"
    density: float = 0.001

    def __post_init__(self) -> None:
        require(0 <= self.density <= 1, "density must be from 0 to 1")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        draws, noisy = rng.random(image.shape, np.float32), image.copy()
        noisy[draws < self.density] = 255
        noisy[draws < self.density / 2] = 0
        return noisy


@dataclass(frozen=True)
class Jpeg(Attack):
    """Saved as a lossy JPEG and opened again."""

    name = "jpeg"
    quality: int = 40

    def __post_init__(self) -> None:
        require(1 <= self.quality <= 100, "quality must be from 1 to 100")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        require(max(image.shape) <= 65_500, "JPEG allows at most 65,500 pixels a side")
        file = io.BytesIO()
        PIL.Image.fromarray(image).save(file, "JPEG", quality=self.quality)
        return np.asarray(PIL.Image.open(file))


ATTACKS = (Noise, SaltPepper, Jpeg)
