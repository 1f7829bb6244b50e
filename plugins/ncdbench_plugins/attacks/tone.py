"""Changes to the grey scale."""

from dataclasses import dataclass

import numpy as np

from ncdbench.api import Attack, Image, require
from ncdbench_plugins.attacks.pixels import to_pixels
from ncdbench_plugins.lloyd_max import lloyd_max


@dataclass(frozen=True)
class Equalize(Attack):
    """Classical histogram equalisation onto evenly spaced levels."""

    name = "equalize"
    levels: int = 64

    def __post_init__(self) -> None:
        require(2 <= self.levels <= 256, "levels must be from 2 to 256")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        counts = np.bincount(image.ravel(), minlength=256)
        middle_rank = (counts.cumsum() - counts / 2) / image.size
        return to_pixels(np.floor(middle_rank * self.levels) * 255 / (self.levels - 1))[image]


@dataclass(frozen=True)
class EqualizeExact(Attack):
    """Exact histogram equalisation: equal greys are ordered by the sums of growing neighbourhoods."""

    name = "equalize-exact"

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        from scipy import ndimage

        squared_radius = np.add.outer(np.arange(-2, 3) ** 2, np.arange(-2, 3) ** 2)
        sums = [
            ndimage.correlate(image, squared_radius <= limit, np.uint16, "constant").ravel()
            for limit in (8, 5, 4, 2, 1, 0)
        ]
        equalized = np.empty(image.size, np.uint8)
        equalized[np.lexsort(sums)] = np.arange(image.size) * 256 // image.size
        return equalized.reshape(image.shape)


@dataclass(frozen=True)
class Quantize(Attack):
    """Lloyd-Max quantisation."""

    name = "quantize"
    levels: int = 4

    def __post_init__(self) -> None:
        require(2 <= self.levels <= 256, "levels must be from 2 to 256")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        level_of, centroids = lloyd_max(image, self.levels)
        return to_pixels(centroids)[level_of][image]


@dataclass(frozen=True)
class Gamma(Attack):
    """Each grey, on a 0-1 scale, raised to a power."""

    name = "gamma"
    gamma: float = 2.0

    def __post_init__(self) -> None:
        require(self.gamma > 0, "gamma must be above 0")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return to_pixels(255 * np.linspace(0, 1, 256) ** self.gamma)[image]


@dataclass(frozen=True)
class Negative(Attack):
    """Black and white exchanged."""

    name = "negative"

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return ~image


ATTACKS = (Equalize, EqualizeExact, Quantize, Gamma, Negative)
