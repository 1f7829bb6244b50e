"""A result that scores methods."""

from abc import abstractmethod
from collections.abc import Sequence

from ncdbench.runs.result import Result, Row
from ncdbench.runs.scores.records import Score


class ScoredResult(Result):
    total_columns = (
        *("method", "concat", "transform", "correct", "total"),
        *("accuracy", "low", "high", "ties", "cpu_seconds"),
    )

    scores: Sequence[Score]

    @abstractmethod
    def part_rows(self) -> list[Row]: ...

    def rows(self, totals: bool = False) -> list[Row]:
        """With `totals`, one row for each method."""
        return self.total_rows() if totals else self.part_rows()

    def total_rows(self) -> list[Row]:
        return [score.row() for score in self.scores]

    @property
    def format_version(self) -> int:
        """A reader of format 1 would call the intervals Wilson's."""
        return 2 if any(score.interval_by == "image" for score in self.scores) else 1
