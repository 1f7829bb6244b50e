"""The result of `match`."""

from dataclasses import dataclass, field

from ncdbench.runs.result import Configured, Result, Row
from ncdbench.runs.scores.rankings import Ranking


@dataclass(repr=False)
class MatchResult(Result):
    kind = "match"
    columns = ("query", "rank", "match", "distance", "close")

    configuration: Configured
    gallery: int
    threshold: float | None = None
    """A match is close if its distance is at most this."""
    rankings: list[Ranking] = field(default_factory=list)
    thumbnails: dict[str, bytes] = field(default_factory=dict)
    """Small JPEGs, by image name."""

    def rows(self) -> list[Row]:
        return [
            dict(zip(self.columns, (ranking.query, rank, hit.image, hit.distance, hit.good), strict=True))
            for ranking in self.rankings
            for rank, hit in enumerate(ranking.hits, 1)
        ]
