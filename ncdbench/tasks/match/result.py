"""The result of `match`."""

from dataclasses import dataclass, field

from ncdbench.api import Relation
from ncdbench.runs.result import Configured, Result, Row
from ncdbench.runs.scores.rankings import Hit


@dataclass
class Match(Hit):
    relation: Relation | None = None
    """Format 1 has none."""


@dataclass
class Matches:
    query: str
    hits: list[Match]


@dataclass(repr=False)
class MatchResult(Result):
    kind = "match"
    columns = ("query", "rank", "match", "distance", "close", "relation")

    configuration: Configured
    gallery: int
    threshold: float | None = None
    """If there is one, a match is close if its distance is at most this."""
    rankings: list[Matches] = field(default_factory=list)
    thumbnails: dict[str, bytes] = field(default_factory=dict)
    """Small JPEGs, by image name."""

    @property
    def has_relations(self) -> bool:
        return any(hit.relation for ranking in self.rankings for hit in ranking.hits)

    @property
    def format_version(self) -> int:
        return 2 if self.has_relations else 1

    def rows(self) -> list[Row]:
        return [
            dict(
                zip(
                    self.columns,
                    (each.query, rank, hit.image, hit.distance, hit.good, hit.relation),
                    strict=True,
                )
            )
            for each in self.rankings
            for rank, hit in enumerate(each.hits, 1)
        ]
