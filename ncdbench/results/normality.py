"""The result of `normality`."""

from dataclasses import dataclass, field
from typing import Literal

from ncdbench.results.base import Result, Row

NORMAL_BELOW = 0.1
BLIND_ABOVE = 0.9

Normality = Literal["normal", "partial", "blind", "failed"]


@dataclass
class SweepPoint:
    side: int
    """Of a square of noise."""
    self_ncd: float | None


@dataclass
class Axioms:
    method: str
    concat: str
    self_ncd: list[float | None]
    """For each of `NormalityResult.images`."""
    violations: dict[str, float | None]
    """The worst for each check, as a fraction of an image's compressed size."""
    sweep: list[SweepPoint]
    normal_up_to: int | None
    """The largest side in the sweep at which it is normal; None if there is none."""
    limit_found: bool
    """False if it was still normal at the largest side tried."""
    verdict: Normality
    blind_from: int | None = None
    """The side from which it sees nothing across the pair, if it does at some smaller side."""


@dataclass(repr=False)
class NormalityResult(Result):
    kind = "normality"
    columns = ("method", "concat", "image", "self_ncd", "verdict", "normal_up_to", "blind_from")

    images: list[str]
    checks: list[str]
    axioms: list[Axioms] = field(default_factory=list)
    conclusion: list[str] = field(default_factory=list)
    """The verdict, in plain sentences."""

    def rows(self) -> list[Row]:
        """After `columns`, a row has the worst violation of each check."""
        return [
            dict(
                zip(
                    self.columns,
                    (a.method, a.concat, image, ncd, a.verdict, a.normal_up_to, a.blind_from),
                    strict=True,
                )
            )
            | a.violations
            for a in self.axioms
            for image, ncd in zip(self.images, a.self_ncd, strict=True)
        ]
