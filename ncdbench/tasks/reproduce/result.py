"""The result of `reproduce`."""

from dataclasses import dataclass, field
from typing import Literal

from ncdbench.runs.result import Result, Row, pick


@dataclass
class Comparison:
    row: str
    column: str
    paper: str
    ours: str = ""
    agrees: bool | None = None
    """None unless both have a figure."""
    method: str = ""
    """What we ran, or would have run."""
    status: Literal["run", "stand-in", "not run", "failed"] = "run"


@dataclass(repr=False)
class ReproduceResult(Result):
    kind = "reproduce"
    columns = ("row", "column", "paper", "ours", "agrees", "method", "status")

    title: str
    rule: str
    """What counts as agreement."""
    sampling: str = ""
    comparisons: list[Comparison] = field(default_factory=list)

    def rows(self) -> list[Row]:
        return [pick(comparison, self.columns) for comparison in self.comparisons]

    def agreement(self) -> tuple[int, int]:
        """How many cells agree, and how many could be compared."""
        compared = [each.agrees for each in self.comparisons if each.agrees is not None]
        return sum(compared), len(compared)
