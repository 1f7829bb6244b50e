"""One data set's race, from its entries to its board."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ncdbench.api import Concatenation
from ncdbench.components import defaults
from ncdbench.components.output_checks import prepares
from ncdbench.distances.direct import DirectDistance
from ncdbench.engine.forecast import Work
from ncdbench.runs.scores.rankings import names_in
from ncdbench.runs.workbench import Workbench
from ncdbench.stats.race import Race, Runner
from ncdbench.tasks.benchmark.contest import Contest
from ncdbench.tasks.benchmark.entrant import Entrant
from ncdbench.tasks.benchmark.judging import comparisons_of, judge
from ncdbench.tasks.benchmark.result import Board, Confusion, Standing

LEAST_BUDGET, MOST_BUDGET, PART_OF_EXHAUSTIVE = 30.0, 120.0, 1 / 20

_SELF_NCD_IMAGES = 5
_CONFUSIONS_KEPT = 8


class Event:
    def __init__(
        self,
        bench: Workbench,
        contest: Contest,
        board: Board,
        field: dict[Entrant, Standing],
        budget: float | None,
    ) -> None:
        """With no `budget`, one that goes by the cost of scoring everything."""
        self._bench, self.contest, self.board, self._field = bench, contest, board, field
        if budget is None:
            exhaustive = len(contest.queries) * sum(entrant.per_query for entrant in field)
            budget = float(np.clip(exhaustive * PART_OF_EXHAUSTIVE, LEAST_BUDGET, MOST_BUDGET))
        self._comparisons = comparisons_of(board)
        self._race = Race(list(field), self._comparisons, budget)

    def work(self) -> list[Work]:
        """What is left, as far as that can be foreseen."""
        outlook = self._race.outlook()
        return [
            work for entrant in self._field if entrant in outlook for work in entrant.work(outlook[entrant])
        ]

    def run(self, later: list[Work]) -> Iterator[None]:
        """Yields after each step, with the board brought up to date."""
        entrants: dict[Runner, Entrant] = {entrant: entrant for entrant in self._field}
        for runner, queries, whole in self._race.steps():
            entrant, standing = entrants[runner], self._field[entrants[runner]]
            self._bench.measurer.forecast.replan([*self.work(), *later])
            is_new = not len(entrant.right)
            entrant.advance(queries, whole)
            if is_new and entrant.contender and not entrant.failed:
                self._measure_compression(entrant, standing)
            if is_new:
                self.board.standings.append(standing)
            self._record(entrant, standing)
            self._judge()
            yield
        self._judge()

    def _judge(self) -> None:
        for entrant, standing in self._field.items():
            cut_short = entrant.dropped and len(entrant.right) < len(self.contest.queries)
            standing.finalist = not (cut_short or entrant.failed)
        judge(self.board, self._comparisons)

    def _record(self, entrant: Entrant, standing: Standing) -> None:
        standing.cpu_seconds = entrant.distance.tally.seconds
        if self._bench.record.succeeded(entrant.distance):
            standing.answers = "".join("01"[each] for each in entrant.right.tolist())
            standing.low, standing.high = self._comparisons.interval(entrant.right)
            standing.mean_average_precision = entrant.mean_average_precision
            standing.seconds_per_query = entrant.seconds_per_query
        else:
            standing.answers, standing.low, standing.high = "", None, None
            standing.mean_average_precision = standing.seconds_per_query = None

    def _measure_compression(self, entrant: Entrant, standing: Standing) -> None:
        """The sizes of the gallery's images are in the cache by now."""
        method, gallery = entrant.distance.method, entrant.contest.gallery
        (layout,) = self._bench.registry.select(Concatenation, defaults.SEQUENCE)
        plain = DirectDistance(self._bench.measurer, method, layout)
        described = plain.describe(gallery)
        seconds, bits = plain.tally.seconds, float(described.features[:, 0].sum())
        detailed = [item for item in described.items if not item.flat] or described.items
        self_ncd = float(np.median(plain.self_ncd(detailed[:: -(-len(detailed) // _SELF_NCD_IMAGES)])))
        if not plain.tally.failure:
            if method.component.name not in defaults.SIZES_NOT_IN_BITS:
                standing.bits_per_pixel = bits / sum(math.prod(item.shape[:2]) for item in gallery)
            standing.mb_per_second = sum(item.size for item in gallery) / seconds / 1e6 if seconds else None
            standing.self_ncd = self_ncd
            if prepares(method.component):
                image = gallery[0].array().view()
                image.flags.writeable = False
                standing.lossy = not np.array_equal(method.component.prepare(image), image)

    def keep_confusions(self) -> dict[str, bytes]:
        """Gives the best of these methods its commonest confusions, and returns their thumbnails."""
        entrants = {id(standing): entrant for entrant, standing in self._field.items()}
        best = next((each for each in self.board.scored if id(each) in entrants), None)
        if best is None:
            return {}
        mistakes = [mistake for _, mistake in sorted(entrants[id(best)].mistakes.items())]
        best.confusions = _commonest(mistakes)
        items = {item.name: item for item in (*self.contest.gallery, *self.contest.queries)}
        names = names_in([each.example for each in best.confusions])
        return {name: self._bench.loader.thumbnail(items[name]) for name in names}


def _commonest(mistakes: list[Confusion]) -> list[Confusion]:
    """The commonest kinds, each with its first example."""
    counts = Counter((each.group, each.taken_for) for each in mistakes)
    firsts = {(each.group, each.taken_for): each for each in reversed(mistakes)}
    return [replace(firsts[kind], count=count) for kind, count in counts.most_common(_CONFUSIONS_KEPT)]
