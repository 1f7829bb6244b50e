"""Distances into scores. A tie, or a distance that does not exist, never counts as right."""

from typing import Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ncdbench.stats.intervals import Interval, by_jackknife

Distances = NDArray[np.float64]

PROMISING_ABOVE = 0.1
BAD_BELOW = 0.01


def leads(distances: Distances, owners: NDArray[np.intp]) -> Distances:
    """For each copy (row), how much nearer its own original is than any other. Above zero is right."""
    is_own = np.arange(distances.shape[-1]) == owners[:, None]
    nearest_other = np.where(is_own | np.isnan(distances), np.inf, distances).min(-1)
    lead: Distances = nearest_other - np.where(is_own, distances, 0).sum(-1)
    return np.where(np.isfinite(lead), lead, np.nan)


def closest_pair(distances: Distances) -> Distances:
    """The least distance between two different prototypes."""
    closest: Distances = np.where(np.eye(distances.shape[-1], dtype=bool), np.inf, distances).min((-2, -1))
    return closest


def verdicts(lead: Distances, separation: Distances) -> NDArray[np.str_]:
    return verdicts_of_counts((lead > 0).sum(-1), lead.shape[-1], separation)


def verdicts_of_counts(right: NDArray[np.intp], copies: int, separation: Distances) -> NDArray[np.str_]:
    """Promising, low or bad: our reading of Coltuc et al., who define none of the limits but the 0.1."""
    bad = (right == 0) | ~(separation >= BAD_BELOW)
    return np.where(bad, "B", np.where((right == copies) & (separation > PROMISING_ABOVE), "P", "L"))


def verdict(lead: Distances, separation: Distances) -> Literal["P", "L", "B"]:
    return cast(Literal["P", "L", "B"], verdicts(lead, separation).item())


class Retrieved(NamedTuple):
    order: NDArray[np.intp]
    correct: int
    ties: int
    """Candidates at one distance that straddle the cut."""
    average_precision: float


def retrieved(distances: Distances, relevant: NDArray[np.bool_]) -> Retrieved:
    """Pinho and Ferreira's count: how many of the k nearest are among the k relevant."""
    distances = np.nan_to_num(distances, nan=np.inf, posinf=np.inf)
    order = np.lexsort((relevant, distances))  # Among equals, the wrong ones come first.
    wanted, ranks = int(relevant.sum()), np.flatnonzero(relevant[order]) + 1
    at_cut = distances[order[wanted - 1]]
    straddles = wanted < len(order) and distances[order[wanted]] == at_cut
    ties = int((distances == at_cut).sum()) if straddles else 0
    return Retrieved(
        order, int((ranks <= wanted).sum()), ties, float(np.mean(np.arange(1, wanted + 1) / ranks))
    )


class Retrievals:
    """Scores queries among one set of labelled images, and keeps what each image adds to the counts."""

    def __init__(self, labels: NDArray[np.intp]) -> None:
        self._labels, self._correct, self._total = labels, 0, 0
        self._correct_lost, self._total_lost = np.zeros((2, len(labels)), np.intp)

    def score(self, query: int, candidates: NDArray[np.intp], distances: Distances) -> Retrieved:
        relevant = self._labels[candidates] == self._labels[query]
        outcome, wanted = retrieved(distances, relevant), int(relevant.sum())
        self._correct, self._total = self._correct + outcome.correct, self._total + wanted
        self._correct_lost[query] += outcome.correct
        self._total_lost[query] += wanted
        # Leaving out a relevant candidate raises the cut. Leaving out one above the cut raises the rest.
        ranked, above = np.append(relevant[outcome.order], False), np.arange(len(candidates)) < wanted
        own = ranked[:-1]
        lost = np.where(above, np.where(own, 1, -int(ranked[wanted])), own & ranked[wanted - 1])
        self._correct_lost[candidates[outcome.order]] += lost
        self._total_lost[candidates] += relevant
        return outcome

    def interval(self) -> Interval:
        return by_jackknife(self._correct, self._total, self._correct_lost, self._total_lost)
