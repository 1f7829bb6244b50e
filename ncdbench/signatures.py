"""Where signatures are sampled, and how two are compared (Coltuc et al. 2018, section 3)."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ncdbench.errors import SpecError

Samples = int | Literal["paper"]
Vectors = NDArray[np.float64]

MAX_SAMPLES = 100_000


def checked_samples(samples: object) -> Samples:
    if samples == "paper":
        return "paper"
    if not (str(samples).isdecimal() and 3 <= int(str(samples)) <= MAX_SAMPLES):
        raise SpecError(f"samples must be `paper` or a number from 3 to {MAX_SAMPLES:,}, not {samples!r}")
    return int(str(samples))


def even_steps(samples: Samples, cycle: int) -> list[float]:
    """The paper takes every step, ending on the identity. Among few samples that one would dominate."""
    if samples == "paper":
        return [step / cycle for step in range(1, cycle + 1)]
    return [step / (samples + 1) for step in range(1, samples + 1)]


def correlation_distances(queries: Vectors, candidates: Vectors, weights: Vectors | None = None) -> Vectors:
    """1 - Pearson's r, query by candidate; NaN where a vector is constant. 2-D weights add a first axis."""
    weights = np.ones(queries.shape[1]) if weights is None else weights
    shares = (weights / weights.sum(-1, keepdims=True))[..., None, :]

    def standardised(vectors: Vectors) -> Vectors:
        centred = (vectors - (vectors * shares).sum(-1, keepdims=True)) * np.sqrt(shares)
        spread = np.linalg.norm(centred, axis=-1, keepdims=True)
        scaled: Vectors = centred / np.where(spread > 1e-12, spread, np.nan)
        return scaled

    # Rounding lets equal vectors tie, whatever order the sums were taken in.
    return np.round(1 - standardised(queries) @ standardised(candidates).swapaxes(-1, -2), 12) + 0.0
