"""The result of `benchmark`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from ncdbench.runs.result import Result, Row, pick
from ncdbench.runs.scores.rankings import Ranking
from ncdbench.stats.paired import Answers

Task = Literal["classes", "copies"]

ROUGH_BELOW = 50

_LEADERS_NAMED = 3


@dataclass
class Confusion:
    """One kind of mistake."""

    example: Ranking
    """A query, the wrong image that was nearest, and the nearest right one."""
    group: str
    """The query's class, or the edit that made it."""
    taken_for: str = ""
    """The class of the wrong image."""
    count: int = 1


@dataclass
class Standing:
    """One method on one data set."""

    method: str
    baseline: bool
    command: str = ""
    """One that uses the method on this data."""
    answers: str = ""
    """1 for right and 0 for wrong, for the first so many queries. Empty if the method failed."""
    finalist: bool = True
    """False if the race dropped it before the last query."""
    tied_with_best: bool = False
    low: float | None = None
    high: float | None = None
    mean_average_precision: float | None = None
    cpu_seconds: float = 0.0
    seconds_per_query: float | None = None
    """To describe one image and set it against the whole gallery."""
    bits_per_pixel: float | None = None
    mb_per_second: float | None = None
    self_ncd: float | None = None
    confusions: list[Confusion] = field(default_factory=list)
    """Only the best method's are kept."""
    lossy: bool = False
    """Whether the compressor changes an image before it codes it, so that its bits are no ratio."""

    @property
    def right(self) -> Answers:
        return np.array([answer == "1" for answer in self.answers], bool)

    @property
    def queries(self) -> int:
        return len(self.answers)

    @property
    def rough(self) -> bool:
        """Whether it has so few queries that a tie says little."""
        return self.queries < ROUGH_BELOW

    @property
    def accuracy(self) -> float | None:
        return self.answers.count("1") / self.queries if self.answers else None


@dataclass
class Board:
    """One data set, with the best method first."""

    dataset: str
    task: Task
    fingerprint: str
    """Of the gallery, its classes and the queries. Boards with one fingerprint can be merged."""
    gallery: int
    found: int
    """The files that the gallery was drawn from."""
    sampled: bool
    classes: int
    chance: float
    preparation: str
    images: list[int]
    """For each query, the place in the gallery of the image that it is, or was made from."""
    suites: list[str] = field(default_factory=list)
    """For each copy, the suite that its edit came from."""
    standings: list[Standing] = field(default_factory=list)

    @property
    def scored(self) -> list[Standing]:
        return [standing for standing in self.standings if standing.answers]


@dataclass(repr=False)
class BenchmarkResult(Result):
    kind = "benchmark"
    columns = (
        *("dataset", "task", "method", "accuracy", "low", "high", "queries", "finalist", "tied_with_best"),
        *("cpu_seconds", "bits_per_pixel", "mb_per_second", "self_ncd", "mean_average_precision"),
        *("seconds_per_query", "baseline", "lossy", "gallery", "chance"),
    )
    plots = ("cost", "sweep")

    boards: list[Board] = field(default_factory=list)
    thumbnails: dict[str, bytes] = field(default_factory=dict)
    """Small JPEGs, by image name."""

    def rows(self) -> list[Row]:
        return [
            pick(board, self.columns[:2])
            | pick(standing, self.columns[2:-2])
            | pick(board, self.columns[-2:])
            for board in self.boards
            for standing in board.standings
        ]

    def standings(self) -> str | None:
        for board in reversed(self.boards):
            if leaders := board.scored[:_LEADERS_NAMED]:
                scores = ", ".join(f"{each.method} {each.accuracy:.0%} of {each.queries}" for each in leaders)
                return f"{board.dataset}: {scores}"
        return None

    def contradictions(self) -> Iterator[str]:
        for board in self.boards:
            if min(board.images, default=-1) < 0 or max(board.images) >= board.gallery:
                yield f"the queries of {board.dataset} do not come from its gallery"
            if len(board.suites) not in (0, len(board.images)):
                yield f"{board.dataset} does not have a suite for each copy"
            for each in board.scored:
                if set(each.answers) - set("01") or each.queries > len(board.images):
                    yield f"the answers of {each.method} do not fit the queries of {board.dataset}"
                if None in (each.low, each.high, each.seconds_per_query):
                    yield f"{each.method} has answers on {board.dataset}, but no interval or time"

    def merged(self, others: Sequence[Self]) -> "BenchmarkResult":
        from ncdbench.tasks.benchmark.merging import merge

        return merge([self, *others])
