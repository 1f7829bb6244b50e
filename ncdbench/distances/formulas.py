"""Distances from compressed sizes."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import ncd_from_sizes

Measure = Literal["ncd", "cdm", "conditional"]
Sizes = NDArray[np.float64]


def cdm(joint: Sizes, first: Sizes, second: Sizes) -> Sizes:
    """Compression-based dissimilarity measure (Keogh et al. 2004)."""
    return joint / (first + second)


def conditional_ncd(joint: Sizes, reverse: Sizes, first: Sizes, second: Sizes) -> Sizes:
    """The normalized information distance (Li et al. 2004), with C(y|x) taken as C(xy) - C(x)."""
    return np.maximum(joint - first, reverse - second) / np.maximum(first, second)


def from_sizes(measure: Measure, joint: Sizes, reverse: Sizes, first: Sizes, second: Sizes) -> Sizes:
    """Only `conditional` reads `reverse`, the joint size in the other order."""
    if measure == "conditional":
        return conditional_ncd(joint, reverse, first, second)
    return cdm(joint, first, second) if measure == "cdm" else np.asarray(ncd_from_sizes(joint, first, second))
