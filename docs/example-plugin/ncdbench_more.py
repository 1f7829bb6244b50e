from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ncdbench.api import Attack, Baseline, Check, Concatenation, Image, Measure, Transform, hookimpl, pad


@dataclass(frozen=True)
class Brighten(Transform):
    """Greys go up and wrap round."""

    name = "brighten"

    def apply(self, image: Image, step: float) -> Image:
        return image + np.uint8(round(256 * step) % 256)


@dataclass(frozen=True)
class Columns(Concatenation):
    """Columns taken from each image in turn."""

    name = "columns"

    def join(self, first: Image, second: Image) -> Image:
        pair = np.dstack([pad(first, *second.shape), pad(second, *first.shape)])
        return pair.reshape(len(pair), -1)


@dataclass(frozen=True)
class Dropout(Attack):
    """Some rows turn black."""

    name = "dropout"
    fraction: float = 0.05

    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        return image * (rng.random((len(image), 1)) >= self.fraction)


@dataclass(frozen=True)
class Histogram(Baseline):
    """How far apart two histograms are."""

    name = "histogram"

    def prepare(self, image: Image) -> np.ndarray:
        return np.bincount(image.ravel(), minlength=256) / image.size

    def distance(self, candidate: np.ndarray, query: np.ndarray) -> float:
        return float(np.abs(candidate - query).sum())


@dataclass(frozen=True)
class Subadditivity(Check):
    """C(ab) <= C(a) + C(b)."""

    name = "subadditivity"
    sizes = ("a", "b", "ab")

    def violation(self, bits: Callable[[str], float]) -> float:
        return max(0.0, bits("ab") - bits("a") - bits("b")) / max(bits("a"), bits("b"))


@dataclass(frozen=True)
class Clm(Measure):
    """Chen and Li's metric: one less the share of the pair that is held in common."""

    name = "clm"
    sizes = ("a", "b", "ab")

    def distance(self, bits: Callable[[str], np.ndarray]) -> np.ndarray:
        return 1 - (bits("a") + bits("b") - bits("ab")) / bits("ab")


@hookimpl
def ncdbench_transforms() -> list[type[Transform]]:
    return [Brighten]


@hookimpl
def ncdbench_concatenations() -> list[type[Concatenation]]:
    return [Columns]


@hookimpl
def ncdbench_attacks() -> list[type[Attack]]:
    return [Dropout]


@hookimpl
def ncdbench_baselines() -> list[type[Baseline]]:
    return [Histogram]


@hookimpl
def ncdbench_checks() -> list[type[Check]]:
    return [Subadditivity]


@hookimpl
def ncdbench_measures() -> list[type[Measure]]:
    return [Clm]
