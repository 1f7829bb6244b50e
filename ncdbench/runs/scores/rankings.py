"""A query's nearest images, and their thumbnails."""

from collections.abc import Sequence
from dataclasses import dataclass

from ncdbench.reports.document import Entry, Strip, Thumbnail
from ncdbench.reports.text import decimal


@dataclass
class Hit:
    image: str
    distance: float
    good: bool
    """Of the query's class in `retrieval`; close in `match`."""


@dataclass
class Ranking:
    query: str
    hits: list[Hit]


def names_in(rankings: Sequence[Ranking]) -> list[str]:
    return [name for ranking in rankings for name in (ranking.query, *(hit.image for hit in ranking.hits))]


def strip(ranking: Ranking, names: dict[str, str], jpegs: dict[str, bytes], good: str, bad: str) -> Strip:
    captions = [(ranking.query, Entry("query"))] + [
        (
            hit.image,
            Entry(f"{good if hit.good else bad} {decimal(hit.distance)}", "good" if hit.good else "bad"),
        )
        for hit in ranking.hits
    ]
    return Strip([Thumbnail(names[image], jpegs.get(image), caption) for image, caption in captions])
