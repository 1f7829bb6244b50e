"""Sorts pictures under their best copies, with few comparisons even where there are thousands of one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import numpy as np

from ncdbench.api import Verdict
from ncdbench.distances.base import Described
from ncdbench.distances.copies import CopyDistance, Pair

_LOOKALIKES, _CANDIDATES = 4, 7
"""Each list includes the picture itself."""
_SAMPLE = 8
_GREYED = -0.5


class Grouping:
    """Pictures are known by their places. A pair is the worse picture and then the better.

    A picture joins a head only on a verdict between those two, so likeness never chains.
    """

    def __init__(self, copies: CopyDistance, pictures: Described, rank: Callable[[int], Any]) -> None:
        self._copies, self._pictures, self._rank = copies, pictures, rank
        self.members: dict[int, list[int]] = {place: [] for place in range(len(pictures.items))}
        """By head."""
        self.verdicts: dict[Pair, Verdict] = {}

    def run(self) -> None:
        # Plain copies are merged first, or they would fill each other's shortlists.
        while True:
            heads = len(self.members)
            self._merge_crowds(links := self._links(_LOOKALIKES, "whole"))
            self._merge(links)
            if len(self.members) >= heads:
                break
        self._merge(self._links(_CANDIDATES, "likely"))

    def edits(self) -> dict[Pair, Verdict]:
        """Between heads, by the copy and then its original. The verdicts are as they were given."""
        found: dict[Pair, Verdict] = {}
        for (worse, better), verdict in self.verdicts.items():
            if verdict.relation != "none" and worse in self.members and better in self.members:
                found[(better, worse) if verdict.original == 1 else (worse, better)] = verdict
        originals = defaultdict(set)
        for copy, original in found:
            originals[copy].add(original)
        # Two edits of one original are alike too, which says nothing more.
        return {pair: each for pair, each in found.items() if not originals[pair[0]] & originals[pair[1]]}

    def _links(self, count: int, reach: Literal["whole", "likely"]) -> list[Pair]:
        heads = list(self.members)
        some = self._pictures.subset(np.array(heads, int))
        listed = self._copies.shortlisted(some, some, count, reach)
        unordered = {(min(row, column), max(row, column)) for row, column in listed if row != column}
        pairs = (sorted((heads[row], heads[column]), key=self._rank) for row, column in unordered)
        return sorted(((worse, better) for better, worse in pairs), key=lambda pair: pair[::-1])

    def _same(self, pairs: Sequence[Pair]) -> list[Pair]:
        new = [pair for pair in pairs if pair not in self.verdicts]
        self.verdicts.update(
            zip(new, self._copies.verdicts(self._pictures, self._pictures, new), strict=True)
        )
        # A grey picture cannot stand for a colour one, however much larger it is.
        return [
            pair
            for pair in pairs
            if self.verdicts[pair].relation in ("identical", "same") and self.verdicts[pair].fading > _GREYED
        ]

    def _merge(self, pairs: Iterable[Pair]) -> None:
        same = self._same([pair for pair in pairs if pair[0] in self.members and pair[1] in self.members])
        followers: list[Pair] = []
        for worse, better in sorted(same, key=lambda pair: self._rank(pair[1])):
            if worse in self.members and better in self.members:
                followers += [(member, better) for member in self.members.pop(worse)]
                self.members[better].append(worse)
        kept = set(self._same(followers))
        for member, head in followers:
            if (member, head) in kept:
                self.members[head].append(member)
            else:
                self.members[member] = []

    def _merge_crowds(self, links: Sequence[Pair]) -> None:
        """Where a sample of many linked pictures are mostly the same as their best, tries all against it."""
        crowds = [sorted(each, key=self._rank) for each in _components(links) if len(each) > _LOOKALIKES - 1]
        samples = [[(each, best) for each in rest[:: len(rest) // _SAMPLE + 1]] for best, *rest in crowds]
        same = set(self._same([pair for sample in samples for pair in sample]))
        self._merge(
            (each, best)
            for (best, *rest), sample in zip(crowds, samples, strict=True)
            if 4 * len(same.intersection(sample)) >= len(sample)
            for each in rest
        )


def _components(links: Sequence[Pair]) -> list[list[int]]:
    if not links:
        return []
    from scipy.cluster.hierarchy import DisjointSet

    sets = DisjointSet(place for link in links for place in link)
    for link in links:
        sets.merge(*link)
    return [list(each) for each in sets.subsets()]
