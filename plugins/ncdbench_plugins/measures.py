"""Formulas from compressed sizes to a distance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Measure, hookimpl, ncd_from_sizes

Sizes = NDArray[np.float64]


@dataclass(frozen=True)
class Ncd(Measure):
    """The normalized compression distance (Li et al. 2004)."""

    name = "ncd"
    sizes = ("a", "b", "ab")

    def distance(self, bits: Callable[[str], Sizes]) -> Sizes:
        return np.asarray(ncd_from_sizes(bits("ab"), bits("a"), bits("b")))


@dataclass(frozen=True)
class Cdm(Measure):
    """The compression-based dissimilarity measure (Keogh et al. 2004)."""

    name = "cdm"
    sizes = ("a", "b", "ab")

    def distance(self, bits: Callable[[str], Sizes]) -> Sizes:
        return bits("ab") / (bits("a") + bits("b"))


@dataclass(frozen=True)
class Conditional(Measure):
    """The normalized information distance (Li et al. 2004), with C(b|a) taken as C(ab) - C(a)."""

    name = "conditional"
    sizes = ("a", "b", "ab", "ba")

    def distance(self, bits: Callable[[str], Sizes]) -> Sizes:
        return np.maximum(bits("ab") - bits("a"), bits("ba") - bits("b")) / np.maximum(bits("a"), bits("b"))


@hookimpl
def ncdbench_measures() -> list[type[Measure]]:
    return [Ncd, Cdm, Conditional]
