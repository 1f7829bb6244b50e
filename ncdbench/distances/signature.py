"""Signatures: an image's NCD to transformed versions of itself (Coltuc et al. 2018, section 3)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from ncdbench.api import Concatenation, Transform, ncd_from_sizes
from ncdbench.components.identity import Chosen
from ncdbench.distances.base import Described, Distance
from ncdbench.engine.blocks import Block, Places, Tally
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Numbers
from ncdbench.errors import SpecError
from ncdbench.inputs.item import Item

Samples = int | Literal["paper"]

DEFAULT_SAMPLES = 45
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


def correlation_distances(queries: Numbers, candidates: Numbers, weights: Numbers | None = None) -> Numbers:
    """1 - Pearson's r, query by candidate; NaN where a vector is constant. 2-D weights add a first axis."""
    weights = np.ones(queries.shape[-1]) if weights is None else weights
    shares = (weights / weights.sum(-1, keepdims=True))[..., None, :]

    def standardised(vectors: Numbers) -> Numbers:
        centred = (vectors - (vectors * shares).sum(-1, keepdims=True)) * np.sqrt(shares)
        spread = np.linalg.norm(centred, axis=-1, keepdims=True)
        scaled: Numbers = centred / np.where(spread > 1e-12, spread, np.nan)
        return scaled

    # Rounding lets equal vectors tie, whatever order the sums were taken in.
    return np.round(1 - standardised(queries) @ standardised(candidates).swapaxes(-1, -2), 12) + 0.0


@dataclass
class SignatureDistance(Distance):
    concat: Chosen[Concatenation]
    transform: Chosen[Transform]
    samples: Samples = DEFAULT_SAMPLES
    cycle: int = 180
    """The steps of the fullest sampling."""

    @property
    def names(self) -> tuple[str, str, str]:
        return self.method.label, self.concat.label, self.transform.label

    @property
    def prepares_items(self) -> bool:
        return False

    @property
    def steps(self) -> list[float]:
        return even_steps(self.samples, self.cycle)

    def fitted(self, originals: Sequence[Item]) -> Self:
        return replace(
            self, cycle=max(map(self.transform.component.cycle, {item.shape for item in originals}))
        )

    def work(self, pixels: int, items: int, pairs: int) -> list[Work]:
        samples = items * len(self.steps)
        return [Work(self.method, samples + items, pixels), Work(self.method, samples, 2 * pixels)]

    def describe(self, items: Sequence[Item]) -> Described:
        return Described(items, signatures(items, [(self, self.steps)])[0])

    def matrix(self, queries: Described, candidates: Described) -> Numbers:
        return correlation_distances(queries.features, candidates.features)

    def pairs(self, queries: Described, candidates: Described, indices: Places) -> Numbers:
        sides = queries.features[indices[:, 0], None], candidates.features[indices[:, 1], None]
        return correlation_distances(*sides)[:, 0, 0]


def signatures(
    items: Sequence[Item], wanted: Sequence[tuple[SignatureDistance, Sequence[float]]]
) -> list[Numbers]:
    """For each distance and its steps, a vector for each item. The distances share a method."""
    requests: list[tuple[Block, Tally]] = []
    for distance, steps in wanted:
        each, at = np.repeat(np.arange(len(items)), len(steps)), np.tile(steps, len(items))
        moved = Block((), items, None, each, None, distance.transform, at)
        joined = moved._replace(firsts=items, rows=each, concat=distance.concat)
        requests += [(block, distance.tally) for block in (Block.alone(items), moved, joined)]
    sizes = [each.reshape(len(items), -1) for each in distance.measurer.measure(distance.method, *requests)]
    return list(map(ncd_from_sizes, sizes[2::3], sizes[::3], sizes[1::3]))
