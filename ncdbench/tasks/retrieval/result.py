"""The result of `retrieval`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ncdbench.runs.result import Row, pick
from ncdbench.runs.scores.rankings import Ranking
from ncdbench.runs.scores.records import Score
from ncdbench.runs.scores.result import ScoredResult


@dataclass
class Outcome:
    query: str
    correct: int
    total: int


@dataclass
class ClassScore:
    name: str
    correct: int | None
    total: int
    ties: int = 0
    average_precision: float | None = None
    ranking: Ranking | None = None
    """The head of the list, for the first reference that was tried."""
    outcomes: list[Outcome] = field(default_factory=list)
    """One for each query."""


@dataclass
class RetrievalScore(Score):
    mean_average_precision: float | None = None
    classes: list[ClassScore] = field(default_factory=list)


@dataclass(repr=False)
class RetrievalResult(ScoredResult):
    kind = "retrieval"
    columns = ("method", "concat", "transform", "class", "correct", "total", "ties", "average_precision")
    plots = ("cost", "sweep")

    scores: list[RetrievalScore] = field(default_factory=list)
    thumbnails: dict[str, bytes] = field(default_factory=dict)
    """Small JPEGs, by image name."""

    def part_rows(self) -> list[Row]:
        return [
            score.key() | {"class": each.name} | pick(each, self.columns[4:])
            for score in self.scores
            for each in score.classes
        ]

    def contradictions(self) -> Iterator[str]:
        return (each for score in self.scores for each in score.contradictions(score.classes))
