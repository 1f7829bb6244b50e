"""The result of `robustness`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ncdbench.runs.result import Row, pick
from ncdbench.runs.scores.records import Score
from ncdbench.runs.scores.result import ScoredResult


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
    outcomes: list[bool] = field(default_factory=list)
    """Whether each original's copy was right, in the order of the result's `images`."""
    left_out: bool = False
    """The attack could not be made on these images, so it counts in no total."""


@dataclass
class RobustnessScore(Score):
    trials: list[Trial] = field(default_factory=list)


@dataclass(repr=False)
class RobustnessResult(ScoredResult):
    kind = "robustness"
    columns = ("method", "concat", "transform", "attack", "correct", "total", "ties")
    plots = ("strength", "cost", "sweep")

    attacks: list[str]
    originals: int
    distractors: int
    scores: list[RobustnessScore] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    """The originals."""

    def part_rows(self) -> list[Row]:
        return [
            score.key() | pick(trial, self.columns[3:]) for score in self.scores for trial in score.trials
        ]

    def contradictions(self) -> Iterator[str]:
        return (each for score in self.scores for each in score.contradictions(score.trials))
