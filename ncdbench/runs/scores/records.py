"""A method's count of right answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from ncdbench.runs.result import Configured
from ncdbench.stats.scoring import wilson_interval


class Count(Protocol):
    correct: int | None
    total: int
    ties: int


@dataclass
class Score(Configured):
    """One method's total. `correct` is None if any part of it failed."""

    correct: int | None = None
    total: int = 0
    interval: tuple[float, float] | None = None
    """Wilson's 95% interval for the fraction correct."""
    ties: int = 0
    cpu_seconds: float = 0.0

    def add_up(self, parts: Sequence[Count], cpu_seconds: float) -> None:
        counts = [part.correct for part in parts]
        self.correct = None if None in counts else sum(filter(None, counts))
        self.total, self.ties = sum(part.total for part in parts), sum(part.ties for part in parts)
        self.interval = None if self.correct is None else wilson_interval(self.correct, self.total)
        self.cpu_seconds = cpu_seconds

    def contradictions(self, parts: Sequence[Count]) -> Iterator[str]:
        for count in (self, *parts):
            if not 0 <= (count.correct or 0) <= count.total:
                yield f"{self.label} has {count.correct} right out of {count.total}"
        if self.cpu_seconds < 0:
            yield f"{self.label} has a negative CPU time"
