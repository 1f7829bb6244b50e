"""The results of `robustness`, `retrieval` and `match`."""

from dataclasses import dataclass, field

from ncdbench.results.base import Configured, Result, Row, pick


@dataclass
class Score(Configured):
    """One method's total. `correct` is None if any part of it failed."""

    correct: int | None = None
    total: int = 0
    interval: tuple[float, float] | None = None
    """Wilson's 95% interval for the fraction correct."""
    ties: int = 0
    cpu_seconds: float = 0.0


@dataclass
class Miss:
    image: str
    taken_for: str


@dataclass
class Trial:
    attack: str
    correct: int | None
    total: int
    ties: int = 0
    misses: list[Miss] = field(default_factory=list)


@dataclass
class RobustnessScore(Score):
    trials: list[Trial] = field(default_factory=list)


@dataclass(repr=False)
class RobustnessResult(Result):
    kind = "robustness"
    columns = ("method", "concat", "transform", "attack", "correct", "total", "ties")

    attacks: list[str]
    originals: int
    distractors: int
    scores: list[RobustnessScore] = field(default_factory=list)

    def rows(self) -> list[Row]:
        return [
            score.key() | pick(trial, self.columns[3:]) for score in self.scores for trial in score.trials
        ]


@dataclass
class Hit:
    image: str
    distance: float
    good: bool
    """Of the query's class in `retrieval`; under the threshold in `match`."""


@dataclass
class Ranking:
    query: str
    hits: list[Hit]


@dataclass
class ClassScore:
    name: str
    correct: int | None
    total: int
    ties: int = 0
    average_precision: float | None = None
    ranking: Ranking | None = None
    """The head of the list, for the first reference that was tried."""


@dataclass
class RetrievalScore(Score):
    mean_average_precision: float | None = None
    classes: list[ClassScore] = field(default_factory=list)


@dataclass(repr=False)
class RetrievalResult(Result):
    kind = "retrieval"
    columns = ("method", "concat", "transform", "class", "correct", "total", "ties", "average_precision")

    scores: list[RetrievalScore] = field(default_factory=list)
    thumbnails: dict[str, bytes] = field(default_factory=dict)
    """Small JPEGs, by image name."""

    def rows(self) -> list[Row]:
        return [
            score.key() | {"class": each.name} | pick(each, self.columns[4:])
            for score in self.scores
            for each in score.classes
        ]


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
