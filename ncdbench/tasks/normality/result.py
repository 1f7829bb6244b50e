"""The result of `normality`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ncdbench.runs.result import Result, Row, pick

Normality = Literal["normal", "partial", "blind", "failed"]


@dataclass
class SweepPoint:
    side: int
    """Of a square of noise. With bytes as the input, every side is a length in bytes."""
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
    """The side from which it cannot recognise a copy, if it can at some smaller side."""


@dataclass(repr=False)
class NormalityResult(Result):
    kind = "normality"
    columns = ("method", "concat", "image", "self_ncd", "verdict", "normal_up_to", "blind_from")
    plots = ("size",)

    images: list[str]
    checks: list[str]
    axioms: list[Axioms] = field(default_factory=list)
    conclusion: list[str] = field(default_factory=list)
    """The verdict, in plain sentences."""

    def rows(self) -> list[Row]:
        """After `columns`, a row has the worst violation of each check."""
        return [
            dict.fromkeys(self.columns)
            | pick(each, self.columns[:2] + self.columns[4:])
            | {"image": image, "self_ncd": ncd}
            | each.violations
            for each in self.axioms
            for image, ncd in zip(self.images, each.self_ncd, strict=True)
        ]

    def contradictions(self) -> Iterator[str]:
        for axioms in self.axioms:
            if len(axioms.self_ncd) != len(self.images):
                yield f"{axioms.method} does not have a self-distance for each image"
            if not all(0 < point.side < 2**31 for point in axioms.sweep):
                yield f"the sweep of {axioms.method} has an impossible size"
