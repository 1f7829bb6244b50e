"""The result of `screen`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ncdbench.components.defaults import SEQUENCE
from ncdbench.reports.document import Document
from ncdbench.runs.result import Configured, Result, Row, has_shape, pick

Verdict = Literal["P", "L", "B", "failed"]


@dataclass
class Cell(Configured):
    usual = ()  # Each is one of a row's many configurations.

    verdict: Verdict
    correct: int | None = None
    total: int | None = None
    separation: float | None = None
    margin: float | None = None
    samples: int = 0
    """Of each original. A copy may have fewer."""
    settled: bool = True
    """False if more samples might still change the verdict."""
    reason: str = ""
    """Why it failed, or why it has no separation."""
    compressions: int = 0
    """Sizes behind the cell, counting those that it shares with other cells."""
    cpu_seconds: float = 0.0
    steps: list[float] = field(default_factory=list)
    curves: list[list[float | None]] = field(default_factory=list)
    """Signatures at `steps`: each image's, then the copies' in the order of `ScreenResult.copies`.

    None where a copy was not sampled.
    """
    distances: list[list[float | None]] = field(default_factory=list)
    """From each copy to each image: NCD if direct, else 1 - r."""

    def points(self) -> list[tuple[int, float]]:
        """The place of each curve, with each step at which it has a value."""
        return [
            (place, step)
            for place, curve in enumerate(self.curves)
            for step, value in zip(self.steps, curve, strict=True)
            if value is not None
        ]


@dataclass
class Copy:
    image: int
    """Its original's place in `ScreenResult.images`."""
    attack: str


@dataclass(repr=False)
class ScreenResult(Result):
    kind = "screen"
    columns = (
        *("method", "concat", "transform", "verdict", "correct", "total", "separation", "margin"),
        *("samples", "settled", "reason"),
    )
    plots, plots_on_page = ("verdicts", "signatures"), False

    images: list[str]
    copies: list[Copy]
    methods: list[str]
    """Every row that was asked for, cheapest first."""
    layout: list[tuple[str, str]]
    """The concatenation and transform of each column."""
    cells: list[Cell] = field(default_factory=list)
    compressions: int = 0
    """Distinct sizes behind all the cells."""
    next_command: str = ""
    """Tests the best configuration further."""

    @property
    def format_version(self) -> int:
        return 2 if any(None in curve for cell in self.cells for curve in cell.curves) else 1

    def rows(self) -> list[Row]:
        return [pick(cell, self.columns) for cell in self.cells]

    def best(self) -> list[Cell]:
        """The P and L cells, best first: by verdict, then copies right, then margin.

        Among near equals `sequence` leads, since it copes best with copies of another size.
        """

        def rank(cell: Cell) -> tuple[float, ...]:
            margin = cell.margin or 0
            return (
                cell.verdict != "P",
                -(cell.correct or 0),
                -round(margin, 2),
                cell.concat != SEQUENCE,
                -margin,
            )

        return sorted((cell for cell in self.cells if cell.verdict in ("P", "L")), key=rank)

    def preview(self) -> Document:
        document: Document = self._beside("document", "preview")(self)
        return document

    def contradictions(self) -> Iterator[str]:
        images, copies = len(self.images), len(self.copies)
        if not all(0 <= copy.image < images for copy in self.copies):
            yield "a copy's original is not among the images"
        for cell in self.cells:
            if cell.method not in self.methods or (cell.concat, cell.transform) not in self.layout:
                yield f"the table has no place for {cell.label}"
            if cell.curves and not has_shape(cell.curves, images + copies, len(cell.steps)):
                yield f"the curves of {cell.label} do not have a value for each image, copy and step"
            if cell.distances and not has_shape(cell.distances, copies, images):
                yield f"{cell.label} does not have a distance from each copy to each image"
