"""Smoothing. The filters pad with zeros, which gives the PSNR figures of Coltuc et al."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Attack, Image, require
from ncdbench_plugins.attacks.pixels import to_pixels


@dataclass(frozen=True)
class _Filter(Attack):
    size: int = 3

    def __post_init__(self) -> None:
        require(self.size % 2 == 1 and 3 <= self.size <= 99, "size must be odd, from 3 to 99")

    def _padded(self, image: Image) -> Image:
        return np.pad(image, self.size // 2)

    def _smoothed(self, image: Image, taps: NDArray[np.float64]) -> Image:
        height, width = image.shape
        padded, weights = self._padded(image), (taps / taps.sum()).astype(np.float32)
        rows = np.asarray(sum(weight * padded[tap : tap + height] for tap, weight in enumerate(weights)))
        smoothed = sum(weight * rows[:, tap : tap + width] for tap, weight in enumerate(weights))
        return to_pixels(np.asarray(smoothed))


@dataclass(frozen=True)
class Mean(_Filter):
    """Moving average."""

    name = "mean"

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return self._smoothed(image, np.ones(self.size))


@dataclass(frozen=True)
class Gaussian(_Filter):
    """Gaussian blur; sigma=0 fits it to the window."""

    name = "gaussian"
    sigma: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.sigma >= 0, "sigma must not be negative")

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        sigma = self.sigma or 0.3 * ((self.size - 1) / 2 - 1) + 0.8
        offsets = np.arange(self.size) - self.size // 2
        return self._smoothed(image, np.exp(-0.5 * (offsets / sigma) ** 2))


@dataclass(frozen=True)
class Median(_Filter):
    """Median filter."""

    name = "median"

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        # Finding the median's bits one by one is whole-array work: several times faster than selection.
        height, width = image.shape
        padded, median = self._padded(image), np.zeros(image.shape, np.uint8)
        for bit in reversed(range(8)):
            trial = median | (1 << bit)
            at_least = np.zeros(image.shape, np.min_scalar_type(self.size**2))
            for row, column in np.ndindex(self.size, self.size):
                at_least += (padded[row : row + height, column : column + width] >= trial).view(np.uint8)
            median |= (at_least > self.size**2 // 2).view(np.uint8) << bit
        return median


ATTACKS = (Mean, Gaussian, Median)
