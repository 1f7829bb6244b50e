"""The result of `screen`."""

from dataclasses import dataclass, field

from ncdbench.results.base import Configured, Result, Row, Verdict, pick


@dataclass
class Cell(Configured):
    verdict: Verdict
    correct: int | None = None
    total: int | None = None
    separation: float | None = None
    margin: float | None = None
    samples: int = 0
    settled: bool = True
    """False if more samples might still change the verdict."""
    reason: str = ""
    """Why it failed, or why it has no separation."""
    compressions: int = 0
    """Sizes behind the cell, counting those that it shares with other cells."""
    cpu_seconds: float = 0.0
    steps: list[float] = field(default_factory=list)
    curves: list[list[float]] = field(default_factory=list)
    """Signatures at `steps`: each image's, then the copies' in the order of `ScreenResult.copies`."""
    distances: list[list[float | None]] = field(default_factory=list)
    """From each copy to each image: NCD if direct, else 1 - r."""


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
                cell.concat != "sequence",
                -margin,
            )

        return sorted((cell for cell in self.cells if cell.verdict in ("P", "L")), key=rank)
