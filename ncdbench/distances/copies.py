"""A distance that looks at few pairs: features propose them, and their pixels are judged."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Verdict
from ncdbench.distances.base import Described
from ncdbench.distances.baseline import BaselineDistance
from ncdbench.engine.blocks import Block, Places
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Numbers
from ncdbench.engine.protocol import exhibit
from ncdbench.inputs.item import Item
from ncdbench.inputs.previews import Previews

Pair = tuple[int, int]
"""A query's place and a candidate's."""

IDENTICAL = Verdict("identical", (1.0, 1.0))
FARTHEST_SAME, FARTHEST_COPY = 0.1, 0.6
SHORTLIST = 8
_SECONDS_AN_ITEM, _SECONDS_A_PAIR = 0.02, 3e-4


def distance_of(verdict: Verdict) -> float:
    """Each relation has a band of its own. Within it, more in common is nearer, and so is the same colour."""
    least, most = sorted(verdict.shares)
    if verdict.relation == "identical":
        return 0.0
    if verdict.relation == "same":
        return FARTHEST_SAME * (0.01 + 0.2 * (1 - least) + 0.79 * abs(verdict.fading))
    if verdict.relation == "edited":
        return FARTHEST_COPY - (FARTHEST_COPY - FARTHEST_SAME) * (0.79 * most + 0.2 * least)
    return 1 - (1 - FARTHEST_COPY) * 0.99 * most


@dataclass
class CopyDistance(BaselineDistance):
    """In a matrix, a pair that is not on the shortlist is at 1, as is one that cannot be aligned."""

    previews: Previews | None = None
    """If set, the items are its own, and are judged at more than the size that their features came from."""
    _pictures: dict[str, Item] = field(default_factory=dict)

    def work(self, pixels: int, items: int, pairs: int) -> list[Work]:
        # Only a few pairs an item are ever looked at.
        each = min(_SECONDS_A_PAIR, _SECONDS_AN_ITEM * max(1, items) / max(1, pairs))
        return [Work(self.method, items, pixels, _SECONDS_AN_ITEM), Work(self.method, pairs, 0, each)]

    def describe(self, items: Sequence[Item]) -> Described:
        self._pictures.update((item.digest, item) for item in items)
        described = super().describe(items)
        if failed := [place for place, item in enumerate(described.items) if not item.prepared_by]:
            super().pairs(described, described, np.c_[failed, failed])  # This finds the reason.
        return described

    def matrix(self, queries: Described, candidates: Described) -> Numbers:
        values = np.ones((len(queries.items), len(candidates.items)))
        pairs = np.reshape(self.shortlisted(queries, candidates, SHORTLIST, "any"), (-1, 2)).astype(int)
        values[*pairs.T] = self.pairs(queries, candidates, pairs)
        values[np.equal.outer(*([item.digest for item in side.items] for side in (queries, candidates)))] = 0
        return values

    def pairs(self, queries: Described, candidates: Described, indices: Places) -> Numbers:
        return np.array([distance_of(each) for each in self.verdicts(queries, candidates, indices.tolist())])

    def shortlisted(
        self, queries: Described, candidates: Described, count: int, reach: Literal["whole", "likely", "any"]
    ) -> list[Pair]:
        """Query by query, and the likeliest first."""
        (rows, ours), (columns, theirs) = _features(queries), _features(candidates)
        if not (rows and columns):
            return []
        lists = self.method.component.shortlist(ours, theirs, min(count, len(columns)), reach)
        followed = self.measurer.followed("searching", lists, len(rows), self.tally)
        return [(row, columns[at]) for found, row in zip(followed, rows, strict=True) for at in found]

    def identities(self, items: Sequence[Item]) -> list[Hashable]:
        """Equal only for identical pictures. Just those with equal features are read again to make sure."""
        if not self.previews:
            return [item.digest for item in items]
        looks = {item.digest: (item.shape, hash(item.array().tobytes())) for item in items}
        counts = Counter(looks.values())
        return [self._exact(item) if counts[looks[item.digest]] > 1 else item.digest for item in items]

    def verdicts(self, queries: Described, candidates: Described, pairs: Sequence[Pair]) -> list[Verdict]:
        """The candidate is each verdict's first picture. It depends on nothing but the two."""
        items = [(candidates.items[column], queries.items[row]) for row, column in pairs]
        verdicts = [IDENTICAL if first.digest == second.digest else Verdict() for first, second in items]
        if unsure := [place for place, each in enumerate(verdicts) if each is not IDENTICAL]:
            rough = self.measurer.measure(self.method, (_block([items[at] for at in unsure]), self.tally))[0]
            if aligned := np.compress(rough < 1, unsure).tolist():
                block = _block([tuple(map(self._exhibit, items[at])) for at in aligned])
                for at, verdict in zip(
                    aligned, self.measurer.judged(self.method, block, self.tally), strict=True
                ):
                    verdicts[at] = self._of_files(items[at], verdict or Verdict())
        return verdicts

    def _of_files(self, pair: tuple[Item, Item], verdict: Verdict) -> Verdict:
        """Files can hold more than the pixels that were judged, such as further frames or bands."""
        first, second = pair
        if verdict.relation != "same" or not self.previews:
            return verdict
        if first.shape == second.shape and self._exact(first) == self._exact(second):
            return IDENTICAL
        return replace(verdict, relation="edited") if first.remarks or second.remarks else verdict

    def _exact(self, item: Item) -> str:
        assert self.previews
        return self.previews.exact_digest(self._pictures[item.digest])

    def _exhibit(self, item: Item) -> Item:
        # Workers know an array by its item's digest, and may hold the preview under the item's own.
        digest = hashlib.sha256(f"exhibit {item.digest}".encode()).hexdigest()
        return replace(item, digest=digest, array=partial(self._pixels_and_features, item), prepared_by="")

    def _pixels_and_features(self, item: Item) -> NDArray[Any]:
        picture, pixels = self._pictures[item.digest], self.method.component.verdict_pixels
        return exhibit(
            self.previews.view(picture, pixels) if self.previews else picture.array(), item.array()
        )


def _features(described: Described) -> tuple[list[int], list[NDArray[Any]]]:
    places = [place for place, item in enumerate(described.items) if item.prepared_by]
    return places, [described.items[place].array() for place in places]


def _block(pairs: Sequence[Sequence[Item]]) -> Block:
    firsts, seconds = zip(*pairs, strict=True)
    return Block(firsts, seconds, np.arange(len(pairs)), np.arange(len(pairs)))
