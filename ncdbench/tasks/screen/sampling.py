"""The signatures of one cell, as they grow."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ncdbench.distances.signature import correlation_distances
from ncdbench.engine.blocks import Places
from ncdbench.engine.measurer import Numbers
from ncdbench.stats import adaptive, scoring


class Sampling:
    """Says which values it lacks, and judges those that it is given.

    The images are the originals, then the copies. `owners` has each copy's original.
    """

    def __init__(self, cycle: int, owners: NDArray[np.intp], fixed_steps: Sequence[float] = ()) -> None:
        self._cycle, self._owners, self._originals = cycle, owners, int(owners.max()) + 1
        self._fixed = adaptive.fixed(list(fixed_steps)) if fixed_steps else None
        self._rounds = np.zeros(1 + len(owners), np.intp)
        self._values: list[dict[float, float]] = [{} for _ in range(self._originals + len(owners))]
        self.distances, self.separation = np.empty(0), np.empty(0)
        self.settled = False

    def _sample(self, round_number: int) -> adaptive.Sample:
        return self._fixed or adaptive.sample(self._cycle, round_number)

    @property
    def steps(self) -> list[float]:
        """The originals', which hold every copy's."""
        return sorted(self._values[0])

    def curves(self, places: Sequence[int] | Places, steps: Sequence[float]) -> Numbers:
        """NaN where an image was not sampled."""
        return np.array([[self._values[place].get(step, np.nan) for step in steps] for place in places])

    def missing(self) -> list[tuple[int, float]]:
        """Images' places, each with a step."""
        rounds = [self._rounds[0]] * self._originals + list(self._rounds[1:])
        return [
            (place, step)
            for place, number in enumerate(rounds)
            for step in self._sample(number).steps
            if step not in self._values[place]
        ]

    def add(self, values: Numbers) -> None:
        """Takes the values that were missing, and decides which to ask for next."""
        for (place, step), value in zip(self.missing(), values.tolist(), strict=True):
            self._values[place][step] = value
        separations = scoring.closest_pair(self._to_originals(np.arange(self._originals), self._rounds[0]))
        parts = {
            number: self._to_originals(self._originals + np.flatnonzero(self._rounds[1:] == number), number)
            for number in set(self._rounds[1:].tolist())
        }
        rows = max(map(len, (separations, *parts.values())))
        distances = np.empty((rows, len(self._owners), self._originals))
        for number, part in parts.items():
            distances[:, self._rounds[1:] == number] = part
        leads, separations = scoring.leads(distances, self._owners), np.broadcast_to(separations, rows)
        self.distances, self.separation = distances[0], separations[0]
        self.settled = adaptive.is_settled(leads, separations)
        if not self._fixed:
            self._rounds = adaptive.next_rounds(self._cycle, self._rounds, leads, separations)

    def _to_originals(self, places: Places, round_number: int) -> Numbers:
        steps, weights, _ = self._sample(round_number)
        originals = self.curves(range(self._originals), steps)
        return correlation_distances(self.curves(places, steps), originals, weights)
