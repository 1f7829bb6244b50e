"""What the reproductions of all the tables share."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ncdbench.api import Compressor
from ncdbench.components.identity import Chosen
from ncdbench.distances.direct import DIRECT
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples
from ncdbench.engine.forecast import Work
from ncdbench.errors import SpecError, require
from ncdbench.runs.choosing import choose_distances
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.reproduce.data import Folder
from ncdbench.tasks.reproduce.result import Comparison, ReproduceResult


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
class Reproduction:
    bench: Workbench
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
                (method,) = self.bench.registry.select(Compressor, spec)
            except SpecError as error:
                self.bench.record.note(f"{coder.paper}: {error}.")
            else:
                return Runner(spec, "run" if spec == coder.spec else "stand-in", method)
        return Runner(coder.spec or coder.stand_in, "not run")

    def distance(self, method: Chosen[Compressor], concat: str, transform: str = DIRECT) -> Any:
        return choose_distances(self.bench, [method], transform, concat, self.samples or DEFAULT_SAMPLES)[0]

    def carry_out(
        self, result: ReproduceResult, steps: Callable[[ReproduceResult], Iterator[None]], work: list[Work]
    ) -> ReproduceResult:
        if self.bench.loader.prepare.attacks:
            self.bench.record.note("--prepare changed the images, so this is not the paper's experiment.")
        settings = {"data": self.data, "compressor": self.only, "samples": self.samples}
        return self.bench.run(
            Plan(result, steps, work, "fewer compressors (-c) or --samples", self.table, settings)
        )
