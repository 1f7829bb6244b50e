"""A method's count of right answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from ncdbench.runs.result import Configured, Row
from ncdbench.stats.intervals import Interval


class Count(Protocol):
    correct: int | None
    total: int
    ties: int


@dataclass
class Score(Configured):
    """One method's total. `correct` is None if any part of it failed."""

    correct: int | None = None
    total: int = 0
    interval: Interval | None = None
    """The 95% interval for the fraction correct."""
    interval_by: Literal["image", "answer"] = field(default="answer", kw_only=True)
    """What it takes to be independent. Release 0.1.0 saved Wilson's over answers, which is too narrow."""
    ties: int = 0
    cpu_seconds: float = 0.0

    def add_up(self, parts: Sequence[Count], interval: Interval | None, cpu_seconds: float) -> None:
        counts = [part.correct for part in parts]
        self.correct = None if None in counts or not counts else sum(filter(None, counts))
        self.total, self.ties = sum(part.total for part in parts), sum(part.ties for part in parts)
        self.interval, self.interval_by = None if self.correct is None else interval, "image"
        self.cpu_seconds = cpu_seconds

    def row(self) -> Row:
        low, high = self.interval if self.interval and self.interval_by == "image" else (None, None)
        accuracy = self.correct / self.total if self.correct is not None and self.total else None
        figures = {
            "correct": self.correct,
            "total": self.total,
            "accuracy": accuracy,
            "low": low,
            "high": high,
        }
        return self.key() | figures | {"ties": self.ties, "cpu_seconds": self.cpu_seconds}

    def contradictions(self, parts: Sequence[Count]) -> Iterator[str]:
        for count in (self, *parts):
            if not 0 <= (count.correct or 0) <= count.total:
                yield f"{self.label} has {count.correct} right out of {count.total}"
        if self.cpu_seconds < 0:
            yield f"{self.label} has a negative CPU time"


def has_narrow_intervals(scores: Sequence[Score]) -> bool:
    return any(score.interval and score.interval_by == "answer" for score in scores)
