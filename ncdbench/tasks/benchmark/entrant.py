"""One method answering one contest's queries, always against the whole gallery."""

from functools import cached_property

import numpy as np

from ncdbench.api import Compressor
from ncdbench.distances.base import Described, Distance
from ncdbench.distances.baseline import BaselineDistance
from ncdbench.distances.copies import CopyDistance
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Numbers
from ncdbench.inputs.item import typical_size
from ncdbench.runs.scores.rankings import Hit, Ranking
from ncdbench.stats import scoring
from ncdbench.stats.paired import Answers, Places
from ncdbench.stats.race import Runner
from ncdbench.tasks.benchmark.contest import Contest
from ncdbench.tasks.benchmark.result import Confusion

_FIRST_RIVALS = 4
_PAIRS_AT_ONCE = 1 << 22
_LEAST_PAIR_SECONDS = 1e-7
_CALL_SECONDS = 5e-5
"""To start a compressor. It is most of the cost on tiny images, and a speed leaves it out."""


class Entrant(Runner):
    def __init__(self, distance: Distance, contest: Contest) -> None:
        self.distance, self.contest = distance.fitted(contest.gallery), contest
        self._pixels = typical_size(contest.gallery)
        self._per_pair = max(_LEAST_PAIR_SECONDS, _declared(self.distance.work(self._pixels, 0, 1)))
        per_copy = _declared(self.distance.work(self._pixels, contest.task == "copies", 0))
        super().__init__(
            per_copy + self._per_pair * len(contest.gallery), not isinstance(distance, BaselineDistance)
        )
        self.mistakes: dict[int, Confusion] = {}
        self._precisions: list[float] = []
        self._unfinished: dict[int, Numbers] = {}
        """The rows of queries that were left early, with NaN for each distance that was not needed."""
        self._upsets = np.zeros(len(contest.gallery), int)
        """How often each image has beaten a query's own. Under NCD, a few images are near to everything."""
        self._item_seconds = self._pair_seconds = 0.0
        self._pairs = 0

    def work(self, seconds: float) -> list[Work]:
        """What remains to do before `spent` is this much, for the time estimate."""
        queries = max(0.0, seconds - self.spent) / self.per_query
        gallery = self.contest.gallery
        items = (0 if len(self.right) else len(gallery)) + queries * (self.contest.task == "copies")
        return self.distance.work(self._pixels, round(items), round(queries * len(gallery)))

    @property
    def mean_average_precision(self) -> float | None:
        return None if self._unfinished else float(np.mean(self._precisions))

    @property
    def seconds_per_query(self) -> float:
        return self._item_seconds + self._pair_seconds / self._pairs * len(self.contest.gallery)

    @cached_property
    def _gallery(self) -> Described:
        described = self.distance.describe(self.contest.gallery)
        self._item_seconds = self.distance.tally.seconds / len(described.items)
        return described

    def _described(self, queries: Places) -> Described:
        if self.contest.task == "classes":
            return self._gallery.subset(self.contest.images[queries])
        return self.distance.describe([self.contest.queries[query] for query in queries])

    def advance(self, queries: int, whole: bool) -> None:
        _ = self._gallery
        whole = whole or isinstance(self.distance, CopyDistance)  # It makes a shortlist of its own.
        if whole and self._unfinished:
            left, rows = np.array(list(self._unfinished)), np.array(list(self._unfinished.values()))
            self._fill(rows, self._described(left), np.isnan(rows))
            self._score(left, rows)
        while len(self.right) < queries and not self.distance.tally.failure:
            new = np.arange(len(self.right), queries)[: 1 + _PAIRS_AT_ONCE // len(self.contest.gallery)]
            self.right = np.append(self.right, np.zeros(len(new), bool))
            self._precisions += [0.0] * len(new)
            self._score(new, self._whole_rows(new) if whole else self._needed_of_rows(new))
        saved = sum(int(np.isnan(row).sum()) for row in self._unfinished.values())
        self.spent = len(self.right) * self.per_query - saved * self._per_pair
        self.failed = bool(self.distance.tally.failure)

    def _whole_rows(self, queries: Places) -> Numbers:
        described = self._described(queries)
        before = self.distance.tally.seconds
        return self._timed(self.distance.matrix(described, self._gallery), before)

    def _needed_of_rows(self, queries: Places) -> Numbers:
        """A query is wrong, and can be left, once another image is as near as the nearest of its own."""
        described, contest = self._described(queries), self.contest
        rows = np.where([contest.candidates(query) for query in queries], np.nan, np.inf)
        relevant = np.array([contest.relevant(query) for query in queries])
        self._fill(rows, described, relevant)
        own = np.where(relevant, rows, np.inf).min(axis=1, keepdims=True)
        untried, count = np.random.default_rng(0).permutation(len(contest.gallery)), _FIRST_RIVALS
        still_right = np.isfinite(own[:, 0])
        while len(untried) and still_right.any() and not self.distance.tally.failure:
            untried = untried[np.argsort(-self._upsets[untried], kind="stable")]
            wanted = np.zeros(rows.shape, bool)
            wanted[np.ix_(still_right, untried[:count])] = True
            self._fill(rows, described, wanted := wanted & np.isnan(rows))
            upsets = wanted & (rows <= own)
            self._upsets += upsets.sum(axis=0)
            still_right &= ~upsets.any(axis=1)
            untried, count = untried[count:], count * 3 // 2
        return rows

    def _fill(self, rows: Numbers, described: Described, wanted: Answers) -> None:
        if wanted.any():
            # By candidate, since a compressor can resume from the image that goes first.
            indices, before = np.argwhere(wanted.T)[:, ::-1], self.distance.tally.seconds
            values = self.distance.pairs(described, self._gallery, indices)
            rows[indices[:, 0], indices[:, 1]] = self._timed(values, before)

    def _timed(self, values: Numbers, seconds_before: float) -> Numbers:
        """A distance that does not exist becomes infinite, since NaN stands for one that was not needed."""
        self._pairs += values.size
        self._pair_seconds += self.distance.tally.seconds - seconds_before
        return np.where(np.isnan(values), np.inf, values)

    def _score(self, queries: Places, rows: Numbers) -> None:
        for query, row in zip(queries.tolist(), rows, strict=True):
            candidates, relevant = self.contest.candidates(query), self.contest.relevant(query)
            if np.isnan(row).any():
                self._unfinished[query] = row
                continue
            self._unfinished.pop(query, None)
            outcome = scoring.retrieved(row[candidates], relevant[candidates])
            order = np.flatnonzero(candidates)[outcome.order]
            self.right[query], self._precisions[query] = relevant[order[0]], outcome.average_precision
            if not self.right[query] and np.isfinite(row[own := order[relevant[order].argmax()]]):
                self.mistakes[query] = self._mistake(query, row, own, order[0])

    def _mistake(self, query: int, row: Numbers, own: int, other: int) -> Confusion:
        contest = self.contest
        hits = [Hit(contest.gallery[each].name, float(row[each]), bool(each == own)) for each in (other, own)]
        ranking = Ranking(contest.queries[query].name, hits)
        if contest.task == "copies":
            return Confusion(ranking, contest.edits[query].label)
        return Confusion(ranking, *(contest.class_names[contest.labels[each]] for each in (own, other)))


def _declared(work: list[Work]) -> float:
    calls = sum(each.jobs for each in work if each.pixels and isinstance(each.method.component, Compressor))
    return sum(each.rough_seconds for each in work) + calls * _CALL_SECONDS
