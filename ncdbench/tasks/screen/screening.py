"""One compressor's row of P/L/B cells."""

from collections.abc import Sequence

import numpy as np

from ncdbench.api import Compressor, Concatenation, Transform
from ncdbench.components.identity import Chosen
from ncdbench.distances.base import Distance
from ncdbench.distances.direct import DirectDistance
from ncdbench.distances.signature import Samples, SignatureDistance, signature_values
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Numbers
from ncdbench.inputs.edits import Edit
from ncdbench.inputs.item import Item, typical_size
from ncdbench.runs.result import optional
from ncdbench.runs.workbench import Workbench
from ncdbench.stats import adaptive, scoring
from ncdbench.tasks.screen.result import Cell
from ncdbench.tasks.screen.sampling import Sampling

Column = tuple[Chosen[Concatenation], Chosen[Transform] | None]


class Screening:
    def __init__(
        self,
        bench: Workbench,
        originals: Sequence[Item],
        edits: Sequence[Edit],
        columns: Sequence[Column],
        samples: Samples | None,
    ) -> None:
        self._bench, self._originals, self._columns, self._samples = bench, originals, columns, samples
        self._copies = [copy for edit in edits for copy in bench.loader.edited(originals, edit)]
        self._owners = np.tile(np.arange(len(originals)), len(edits))
        self.items = [*originals, *self._copies]

    def distances(self, method: Chosen[Compressor]) -> list[Distance]:
        """One for each column."""
        measurer, samples = self._bench.measurer, self._samples or adaptive.EXPECTED_SAMPLES
        return [
            SignatureDistance(measurer, method, layout, each, samples).fitted(self._originals)
            if each
            else DirectDistance(measurer, method, layout)
            for layout, each in self._columns
        ]

    def work(self, method: Chosen[Compressor]) -> list[Work]:
        signed = [each for each in self.distances(method) if isinstance(each, SignatureDistance)]
        moved = sum({each.transform: len(each.steps) for each in signed}.values())
        joint = len(self.items) * sum(len(each.steps) for each in signed) + self._direct_sizes()
        pixels = typical_size(self.items)
        return [Work(method, len(self.items) * (1 + moved), pixels), Work(method, joint, 2 * pixels)]

    def _direct_sizes(self) -> int:
        return sum(each is None for _, each in self._columns) * len(self._originals) * len(self._copies)

    def row(self, method: Chosen[Compressor]) -> tuple[list[Cell], int]:
        """The cells, and how many sizes stand behind them."""
        distances = self.distances(method)
        cells = self._signature_cells([each for each in distances if isinstance(each, SignatureDistance)])
        row = [cells.get(each.names) or self._direct_cell(each) for each in distances]
        self._bench.measurer.forecast.finish(method)
        # At the identity, every transform gives the same pair, and the image itself.
        joint = {
            (cell.concat, place, (cell.transform, step) if step % 1 else None)
            for cell in row
            for place, step in cell.points()
        }
        moved = {(place, move) for _, place, move in joint if move}
        return row, len(self.items) + len(moved) + len(joint) + self._direct_sizes()

    def _signature_cells(self, distances: list[SignatureDistance]) -> dict[object, Cell]:
        """Each round measures what all the cells lack at once."""
        cells = [
            (each, Sampling(each.cycle, self._owners, each.steps if self._samples else ()))
            for each in distances
        ]
        while growing := [(each, at) for each, at in cells if not each.tally.failure and at.missing()]:
            points = [(each, np.array(at.missing())) for each, at in growing]
            wanted = [(each, pairs[:, 0].astype(int), pairs[:, 1]) for each, pairs in points]
            for (_, sampling), values in zip(growing, signature_values(self.items, wanted), strict=True):
                sampling.add(values)
        return {each.names: self._signature_cell(each, sampling) for each, sampling in cells}

    def _signature_cell(self, distance: Distance, sampling: Sampling) -> Cell:
        cell = self._cell(distance, sampling.distances, sampling.separation)
        if cell.verdict != "failed":
            cell.settled, cell.steps, cell.samples = sampling.settled, sampling.steps, len(sampling.steps)
            cell.curves = optional(sampling.curves(range(len(self.items)), cell.steps).round(7))
            cell.compressions = len(self.items) + 2 * len(cell.points())
            if cell.separation is None or cell.margin is None:
                cell.reason = "a signature is constant, so it has no correlation"
        return cell

    def _direct_cell(self, distance: Distance) -> Cell:
        values = distance.matrix(distance.describe(self._copies), distance.describe(self._originals))
        return self._cell(distance, values, scoring.leads(values, self._owners).mean(keepdims=True)[0])

    def _cell(self, distance: Distance, values: Numbers, separation: Numbers) -> Cell:
        if not self._bench.record.succeeded(distance):
            return Cell(*distance.names, "failed", reason=distance.tally.failure)
        leads = scoring.leads(values, self._owners)
        return Cell(
            *distance.names,
            scoring.verdict(leads, separation),
            correct=int((leads > 0).sum()),
            total=len(leads),
            separation=optional(separation),
            margin=optional(leads.min()),
            compressions=distance.tally.jobs,
            cpu_seconds=distance.tally.seconds,
            distances=optional(values),
        )
