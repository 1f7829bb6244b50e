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
from ncdbench.inputs.shrinking import KODAK_PIXELS, LARGE_ABOVE, Shrinker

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
    shrinker: Shrinker | None = None
    large_above: int = LARGE_ABOVE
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
        shapes = {item.shape for item in self._bounded(originals)}
        # The paper's own attacks double the sides of images that are not large, and it takes those whole.
        room = 1 if any(item.size > LARGE_ABOVE for item in originals) else 4
        return replace(
            self, large_above=room * LARGE_ABOVE, cycle=max(map(self.transform.component.cycle, shapes))
        )

    def _bounded(self, items: Sequence[Item]) -> list[Item]:
        return [
            self.shrinker(item) if self.shrinker and item.size > self.large_above else item for item in items
        ]

    def work(self, pixels: int, items: int, pairs: int) -> list[Work]:
        samples = items * len(self.steps)
        pixels = KODAK_PIXELS if self.shrinker and pixels > self.large_above else pixels
        return [Work(self.method, samples + items, pixels), Work(self.method, samples, 2 * pixels)]

    def describe(self, items: Sequence[Item]) -> Described:
        places, steps = np.repeat(np.arange(len(items)), len(self.steps)), np.tile(self.steps, len(items))
        (values,) = signature_values(self._bounded(items), [(self, places, steps)])
        return Described(items, values.reshape(len(items), -1))

    def matrix(self, queries: Described, candidates: Described) -> Numbers:
        return correlation_distances(queries.features, candidates.features)

    def pairs(self, queries: Described, candidates: Described, indices: Places) -> Numbers:
        sides = queries.features[indices[:, 0], None], candidates.features[indices[:, 1], None]
        return correlation_distances(*sides)[:, 0, 0]


def signature_values(
    items: Sequence[Item], wanted: Sequence[tuple[SignatureDistance, Places, Numbers]]
) -> list[Numbers]:
    """For each distance, the NCD of the item at each place, at that place's step. They share a method."""
    requests: list[tuple[Block, Tally]] = []
    for distance, places, steps in wanted:
        moved = Block((), items, None, places, None, distance.transform, steps)
        joined = moved._replace(firsts=items, rows=places, concat=distance.concat)
        requests += [(block, distance.tally) for block in (Block.alone(items), moved, joined)]
    sizes = distance.measurer.measure(distance.method, *requests)
    still = [alone[places] for alone, (_, places, _) in zip(sizes[::3], wanted, strict=True)]
    return list(map(ncd_from_sizes, sizes[2::3], still, sizes[1::3]))
