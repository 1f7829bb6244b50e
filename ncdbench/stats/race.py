"""Shares a budget among methods, so that the work goes to those that might be the best.

Costs are those that the methods declare, never the clock's, so the same inputs give the same race.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ncdbench.stats.paired import Answers, Comparisons, expected_accuracy

FIRST_SAMPLE = 6
"""Every method answers this many queries, whatever they cost."""
DROP_LEVEL = 0.01
HEATS_SHARE = 1 / 4

_GROWTH = 1.5
_WORTH_WHOLE_ROWS = 48
"""With fewer queries than this, more of them are worth more than their mean average precision."""
_USUAL_PART = 0.7
"""Of the whole cost, where wrong queries are left early."""


class Runner(ABC):
    """A method in a race. It answers the queries in their order."""

    def __init__(self, per_query: float, contender: bool = True) -> None:
        self.per_query = per_query
        """The cost of setting one query against the whole gallery."""
        self.contender = contender
        """Only a contender can put another out, so the best of them is found even if none of them wins."""
        self.right: Answers = np.zeros(0, bool)
        self.spent = 0.0
        self.dropped = self.failed = False

    @abstractmethod
    def advance(self, queries: int, whole: bool) -> None:
        """Extends `right` to this many, and adds to `spent`.

        Unless `whole`, it may leave a query as soon as that is known to be wrong. With it, it makes good
        all such savings, so that `spent` becomes `queries * per_query`.
        """


class Step(NamedTuple):
    """A runner, and the arguments of its `advance`."""

    runner: Runner
    queries: int
    whole: bool


class Race:
    """Heats, in which all share alike, and then a final."""

    def __init__(self, runners: Sequence[Runner], comparisons: Comparisons, budget: float) -> None:
        self._runners = sorted(runners, key=lambda runner: runner.per_query)
        self._comparisons, self._total = comparisons, len(comparisons.images)
        self._affordable = self._total * sum(runner.per_query for runner in runners) <= budget
        self._heats_purse, self._final_purse = budget * HEATS_SHARE, budget * (1 - HEATS_SHARE)

    def steps(self) -> Iterator[Step]:
        """Take each step before asking for the next."""
        if self._affordable:
            yield from (Step(runner, self._total, True) for runner in self._runners)
        else:
            yield from self._heats()
            yield from self._final()

    def _heats(self) -> Iterator[Step]:
        """What the cheap methods leave of their shares goes to the dear ones."""
        purse, total = self._heats_purse, self._total
        for place, runner in enumerate(self._runners):
            share = purse / (len(self._runners) - place)
            if (affordable := min(total, int(share / runner.per_query))) >= min(total, _WORTH_WHOLE_ROWS):
                yield Step(runner, affordable, True)
            else:
                yield Step(runner, min(total, max(FIRST_SAMPLE, affordable)), False)
                while not runner.failed and len(runner.right) < total and runner.spent * _GROWTH <= share:
                    yield Step(runner, self._grown(runner), False)
            purse -= min(share, runner.spent)

    def _final(self) -> Iterator[Step]:
        """Queries go inversely by rank, and by the root of the cost, which best sharpens a difference."""
        while True:
            self._drop()
            offers = []
            for rank, runner in enumerate(
                sorted(self._running(), key=lambda r: -expected_accuracy(r.right)), 1
            ):
                queries = min(self._grown(runner), int((runner.spent + self._final_purse) / runner.per_query))
                if queries > len(runner.right) or queries == self._total:
                    step = Step(runner, queries, queries >= min(self._total, _WORTH_WHOLE_ROWS))
                    offers.append((rank * queries * math.sqrt(runner.per_query), step))
            if not offers:
                return
            _, step = min(offers, key=lambda offer: offer[0])
            before = step.runner.spent
            yield step
            self._final_purse -= step.runner.spent - before

    def _drop(self) -> None:
        field = [runner for runner in self._runners if not (runner.failed or runner.dropped)]
        spared = [
            (place, other)
            for place, runner in enumerate(field)
            for other, rival in enumerate(field)
            if runner.contender and not rival.contender
        ]
        for place in self._comparisons.clearly_behind([each.right for each in field], DROP_LEVEL, spared):
            field[place].dropped = True

    def _grown(self, runner: Runner) -> int:
        return min(self._total, math.ceil(len(runner.right) * _GROWTH))

    def _running(self) -> list[Runner]:
        return [
            runner
            for runner in self._runners
            if not (runner.dropped or runner.failed) and runner.spent < self._total * runner.per_query
        ]

    def outlook(self) -> dict[Runner, float]:
        """A guess at what each that is still running will have spent by the end."""
        running, purse, ends = self._running(), self._final_purse, {}
        for place, runner in enumerate(running):
            whole = self._total * runner.per_query
            first = max(self._heats_purse / len(self._runners), FIRST_SAMPLE * runner.per_query * _USUAL_PART)
            heats = min(whole, runner.spent or first)
            ends[runner] = whole if self._affordable else min(whole, heats + purse / (len(running) - place))
            purse -= 0 if self._affordable else ends[runner] - heats
        return ends
