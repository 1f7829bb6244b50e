"""Which few candidates each query might be a copy of, without looking at every pair."""

from collections.abc import Iterator, Sequence
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.copies.agreement import FARTHEST_CODE, Matches
from ncdbench_plugins.copies.features import WHOLE_BYTES, Features, records, turned_wholes
from ncdbench_plugins.copies.points import CODE_BYTES, FRAME, MOST_POINTS, POINT

Numbers = NDArray[Any]
Evidence = tuple[Numbers, Numbers, Numbers]
"""Queries, in order, with a candidate and a score for each."""

_NEIGHBOURS = 6
_PARTNERS = 8
"""How many of the next matches with the same picture each match is checked against."""
_AT_ONCE = 128
_FARTHEST_WHOLE = 64
_ENOUGH = 3
"""The agreeing pairs of matches that make a candidate worth aligning."""
_COMPARISONS_A_CODE, _COMPARISONS_A_RUN = 2000, 1e8


class Index:
    """Files codes by their first bits, and looks in a query's own drawer and those one bit away.

    More codes get more drawers, so a search costs about the same among any number. Nothing is trained.
    """

    def __init__(self, code_bytes: int, codes: int, searches: int) -> None:
        affordable = max(_COMPARISONS_A_CODE, _COMPARISONS_A_RUN / max(1, searches))
        bits = next(bits for bits in range(1, 64) if codes * (bits + 1) / 2**bits <= affordable)
        self._index = faiss.IndexBinaryHash(8 * code_bytes, bits)
        self._index.nflip = 1

    def add(self, codes: NDArray[np.uint8]) -> None:
        self._index.add(np.ascontiguousarray(codes))

    def nearest(
        self, codes: NDArray[np.uint8], count: int, farthest: int
    ) -> tuple[Numbers, Numbers, Numbers]:
        """For each find: the place of the code that was sought, that of the one found, and their distance."""
        distances, found = self._index.search(np.ascontiguousarray(codes), count)
        near = (found >= 0) & (distances <= farthest)
        return np.nonzero(near)[0], found[near], distances[near]


def shortlist(
    queries: Sequence[Numbers], candidates: Sequence[Numbers], count: int, reach: str
) -> Iterator[list[int]]:
    """For each query in turn, the places of up to `count` candidates, the likeliest first."""
    wholes = _Wholes(candidates, len(queries), 8 * WHOLE_BYTES if reach == "any" else _FARTHEST_WHOLE)
    voters = None if reach == "whole" else _Voters(candidates, len(queries), 1 if reach == "any" else _ENOUGH)
    for some in _in_parts(queries):
        yield from _best(some, [wholes.scores(some, count), *([voters.votes(some)] if voters else [])], count)


def _in_parts(described: Sequence[Numbers]) -> Iterator[Features]:
    return (records(described[start : start + _AT_ONCE]) for start in range(0, len(described), _AT_ONCE))


def _best(queries: Features, evidence: list[Evidence], count: int) -> Iterator[list[int]]:
    """Each kind of evidence has its turn, so that look-alikes of one kind cannot crowd out the other."""
    for query in range(len(queries)):
        lists = []
        for asker, candidate, score in evidence:
            own = slice(*np.searchsorted(asker, [query, query + 1]))
            order = np.argsort(-score[own], kind="stable")
            lists.append(
                (candidate[own][order], np.arange(len(order)) + count * (score[own][order] < _ENOUGH))
            )
        places, turns = map(np.concatenate, zip(*lists, strict=True))
        ranked = dict.fromkeys(places[np.argsort(turns, kind="stable")].tolist())
        yield [] if queries["plain"][query] else list(ranked)[:count]


class _Wholes:
    """The codes of the candidates as whole pictures."""

    def __init__(self, candidates: Sequence[Numbers], queries: int, farthest: int) -> None:
        self._index, self._farthest = Index(WHOLE_BYTES, len(candidates), 8 * queries), farthest
        usable = []
        for some in _in_parts(candidates):
            usable.append(~some["plain"])
            self._index.add(some["whole"][usable[-1]])
        self._places = np.flatnonzero(np.concatenate(usable))

    def scores(self, queries: Features, count: int) -> Evidence:
        turned = turned_wholes(queries["whole"]).reshape(-1, WHOLE_BYTES)
        sought, found, distance = self._index.nearest(turned, count, self._farthest)
        return sought // 8, self._places[found], _ENOUGH * (_FARTHEST_WHOLE + 1) / (distance + 1)


class _Voters:
    """The candidates' points."""

    def __init__(self, candidates: Sequence[Numbers], queries: int, least: int) -> None:
        self._index, self._least = (
            Index(CODE_BYTES, len(candidates) * MOST_POINTS, queries * MOST_POINTS),
            least,
        )
        parts = []
        for some in _in_parts(candidates):
            points = _points_of(some)
            self._index.add(points["code"].reshape(-1, CODE_BYTES))
            parts.append(
                (
                    some["aspect"].copy(),
                    some["count"].astype(int),
                    points["frame"].view(f"V{FRAME.itemsize}").copy(),
                )
            )
        self._aspects, counts, self._frames = map(np.concatenate, zip(*parts, strict=True))
        self._ends = counts.cumsum()

    def votes(self, queries: Features) -> Evidence:
        """The score is how many pairs of the matches between two pictures agree."""
        points = _points_of(queries)
        sought, found, _ = self._index.nearest(points["code"], _NEIGHBOURS, FARTHEST_CODE)
        asker = np.repeat(np.arange(len(queries)), queries["count"])[sought]
        owner = np.searchsorted(self._ends, found, "right")
        matches = Matches.of(
            points["frame"][sought],
            queries["aspect"][asker],
            self._frames[found].view(FRAME),
            self._aspects[owner],
        )
        pair = asker * len(self._ends) + owner
        order = np.argsort(key := pair * 4 + matches.form, kind="stable")
        agreed = []
        for gap in range(1, _PARTNERS + 1):
            together = key[order[gap:]] == key[order[:-gap]]
            some, others = order[:-gap][together], order[gap:][together]
            agreed.append(pair[some[matches.agree(some, others)]])
        pairs, votes = np.unique(np.concatenate(agreed), return_counts=True)
        return *np.divmod(pairs[votes >= self._least], len(self._ends)), votes[votes >= self._least]


def _points_of(pictures: Features) -> NDArray[np.void]:
    # As plain bytes, which NumPy copies ten times as fast as fields.
    plain = pictures["points"].view(f"V{POINT.itemsize}")
    return np.asarray(plain[np.arange(MOST_POINTS) < pictures["count"][:, None]].view(POINT))
