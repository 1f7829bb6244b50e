"""Each query's nearest gallery images, with a verdict on each."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncdbench.api import Verdict
from ncdbench.distances.base import Described, Distance
from ncdbench.distances.copies import IDENTICAL, SHORTLIST, CopyDistance, distance_of
from ncdbench.engine.measurer import Numbers
from ncdbench.inputs.item import Item

_GALLERY_AT_ONCE = 512
_LONGER = 8


class Found(NamedTuple):
    place: int
    distance: float
    verdict: Verdict


def by_shortlist(
    copies: CopyDistance, asked: Sequence[Item], gallery: Sequence[Item], top: int
) -> list[list[Found]]:
    queries, originals = copies.describe(asked), copies.describe(gallery)
    identities, equals = copies.identities([*queries.items, *originals.items]), defaultdict(list)
    for place, identity in enumerate(identities[len(asked) :]):
        equals[identity].append(place)
    verdicts = [dict.fromkeys(equals[identity][:top], IDENTICAL) for identity in identities[: len(asked)]]
    rows, count = list(range(len(asked))), max(top, SHORTLIST)
    for length in (count, _LONGER * count):
        listed = copies.shortlisted(queries.subset(np.array(rows, int)), originals, length, "any")
        pairs = [(rows[row], place) for row, place in listed if place not in verdicts[rows[row]]]
        for (row, place), verdict in zip(pairs, copies.verdicts(queries, originals, pairs), strict=True):
            verdicts[row][place] = verdict
        rows = [row for row in rows if _crowded([each.relation for each in verdicts[row].values()], count)]
    for judged in verdicts:
        # What the search passed over is as far as can be, and only fills the list.
        judged |= {place: Verdict() for place in range(min(top, len(gallery))) if place not in judged}
    found = ([Found(place, distance_of(each), each) for place, each in row.items()] for row in verdicts)
    return [sorted(each, key=lambda hit: hit.distance)[:top] for each in found]


def _crowded(relations: list[str], count: int) -> bool:
    """Whether near misses, such as the versions of one page, may have kept the true copy off the list."""
    return relations.count("edited") > count / 2 and not {"identical", "same"}.intersection(relations)


def by_distance(
    distance: Distance, copies: CopyDistance, asked: Sequence[Item], gallery: Sequence[Item], top: int
) -> list[list[Found]]:
    """Every pair is measured, and the nearest are then judged as the default method's would be."""
    values, places = _nearest(distance, distance.describe(asked), gallery, top)
    listed = [
        (row, int(places[row, rank]), float(values[row, rank]))
        for row, rank in np.argwhere(~np.isnan(values))
    ]
    wanted = {place: at for at, place in enumerate(sorted({place for _, place, _ in listed}), len(asked))}
    assert copies.previews
    named = [(item.name, item.source) for item in (*asked, *(gallery[place] for place in wanted))]
    pictures = copies.describe(copies.previews.open_named(named))
    identities = copies.identities(pictures.items)
    verdicts = copies.verdicts(pictures, pictures, [(row, wanted[place]) for row, place, _ in listed])
    found: list[list[Found]] = [[] for _ in asked]
    for (row, place, value), verdict in zip(listed, verdicts, strict=True):
        found[row].append(
            Found(place, value, IDENTICAL if identities[row] == identities[wanted[place]] else verdict)
        )
    return [sorted(each, key=lambda hit: (hit.distance, distance_of(hit.verdict))) for each in found]


def _nearest(
    distance: Distance, queries: Described, gallery: Sequence[Item], top: int
) -> tuple[Numbers, np.ndarray]:
    """The best distances so far and their places in the gallery are all that outlives each part of it."""
    best, places = np.empty((len(queries.items), 0)), np.empty((len(queries.items), 0), int)
    for start in range(0, len(gallery), _GALLERY_AT_ONCE):
        distances = distance.matrix(queries, distance.describe(gallery[start : start + _GALLERY_AT_ONCE]))
        best = np.hstack([best, distances])
        places = np.hstack([places, np.broadcast_to(start + np.arange(distances.shape[1]), distances.shape)])
        order = np.argsort(best, kind="stable")[:, :top]
        best, places = np.take_along_axis(best, order, 1), np.take_along_axis(places, order, 1)
    return best, places
