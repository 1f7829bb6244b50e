"""What the reproductions of all the tables share."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ncdbench.api import Compressor, Concatenation, Transform
from ncdbench.engine.jobs import Work
from ncdbench.errors import SpecError, require
from ncdbench.experiments.comparing import Configuration
from ncdbench.experiments.reproduce.data import Folder
from ncdbench.experiments.session import Session
from ncdbench.identity import Chosen
from ncdbench.results import ReproduceResult
from ncdbench.results.reproduce import Comparison
from ncdbench.signatures import Samples


def paper_table(name: str) -> list[dict[str, str]]:
    with (Path(__file__).with_name("figures") / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class Coder:
    """A compressor of the paper, and how it is run here."""

    paper: str
    spec: str = ""
    stand_in: str = ""


@dataclass(frozen=True)
class Runner:
    spec: str
    status: Literal["run", "stand-in", "not run"]
    method: Chosen[Compressor] | None = None

    def cell(self, row: str, column: str, paper: object) -> Comparison:
        """A cell counts as not run until it has a figure."""
        return Comparison(row, column, str(paper), method=self.spec, status="not run")

    def fill(self, cell: Comparison, ours: str | None, agrees: bool) -> None:
        cell.status = "failed" if ours is None else self.status
        cell.ours, cell.agrees = ours or "", agrees if ours and cell.paper else None

    def fill_count(self, cell: Comparison, ours: int | None, tolerance: int) -> None:
        agrees = ours is not None and abs(ours - int(cell.paper or 0)) <= tolerance
        self.fill(cell, None if ours is None else str(ours), agrees)


@dataclass
class Run:
    session: Session
    table: str
    data: Folder
    only: list[str]
    samples: Samples | None

    def runners(self, *coders: Coder) -> dict[str, Runner]:
        """By the paper's name. With `only`, the others are left out."""
        names = [{name.lower() for name in (each.paper, each.spec, each.stand_in) if name} for each in coders]
        for name in self.only:
            known = ", ".join(each.paper for each in coders)
            require(
                name == "all" or any(name.lower() in each for each in names),
                f"{self.table} has no compressor {name!r}; it has {known}",
            )
        wanted = {name.lower() for name in self.only} - {"all"}
        return {
            each.paper: self._runner(each)
            for each, own in zip(coders, names, strict=True)
            if own & wanted or not wanted
        }

    def _runner(self, coder: Coder) -> Runner:
        for spec in filter(None, (coder.spec, coder.stand_in)):
            try:
                (method,) = self.session.choose(Compressor, spec)
            except SpecError as error:
                self.session.note(f"{coder.paper}: {error}.")
            else:
                return Runner(spec, "run" if spec == coder.spec else "stand-in", method)
        return Runner(coder.spec or coder.stand_in, "not run")

    def configuration(self, method: Chosen[Any], concat: str, transform: str | None = None) -> Configuration:
        return Configuration(
            method,
            *self.session.choose(Concatenation, concat),
            *self.session.choose(Transform, transform, []),
        )

    def begin(self, result: ReproduceResult, work: list[Work]) -> ReproduceResult:
        if self.session.prepares:
            self.session.note("--prepare changed the images, so this is not the paper's experiment.")
        settings = {"data": self.data, "compressor": self.only, "samples": self.samples}
        return self.session.begin(result, self.table, settings, work, "fewer compressors (-c) or --samples")
