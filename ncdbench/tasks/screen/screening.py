"""One compressor's row of P/L/B cells."""

from collections.abc import Sequence

import numpy as np

from ncdbench.api import Compressor, Concatenation, Transform
from ncdbench.components.identity import Chosen
from ncdbench.distances.base import Distance
from ncdbench.distances.direct import DirectDistance
from ncdbench.distances.signature import Samples, SignatureDistance, correlation_distances, signatures
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Numbers
from ncdbench.inputs.edits import Edit
from ncdbench.inputs.item import Item, typical_size
from ncdbench.runs.result import optional
from ncdbench.runs.workbench import Workbench
from ncdbench.stats import adaptive, scoring
from ncdbench.tasks.screen.result import Cell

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
        alone, joint = self._sizes(moved, sum(len(each.steps) for each in signed))
        return [Work(method, alone, pixels := typical_size(self.items)), Work(method, joint, 2 * pixels)]

    def _sizes(self, moved: int, samples: int) -> tuple[int, int]:
        """How many sizes a row takes, alone and joined, given its distinct moves and its cells' samples."""
        direct = sum(each is None for _, each in self._columns) * len(self._originals) * len(self._copies)
        return len(self.items) * (1 + moved), len(self.items) * samples + direct

    def row(self, method: Chosen[Compressor]) -> tuple[list[Cell], int]:
        """The cells, and how many sizes stand behind them."""
        distances = self.distances(method)
        cells = self._signature_cells([each for each in distances if isinstance(each, SignatureDistance)])
        row = [cells.get(each.names) or self._direct_cell(each) for each in distances]
        self._bench.measurer.forecast.finish(method)
        moved = {(cell.transform, step) for cell in row for step in cell.steps if step % 1}
        return row, sum(self._sizes(len(moved), sum(cell.samples for cell in row)))

    def _signature_cells(self, growing: list[SignatureDistance]) -> dict[object, Cell]:
        """Each round measures, for all the unsettled cells at once, the steps that each still lacks."""
        cells: dict[object, Cell] = {}
        round_number = 0
        curves: dict[object, dict[float, Numbers]] = {each.names: {} for each in growing}
        while growing:
            sampled = [(each, self._sample(each, round_number)) for each in growing]
            missing = [
                (each, [s for s in sample.steps if s not in curves[each.names]]) for each, sample in sampled
            ]
            for (each, steps), vectors in zip(missing, signatures(self.items, missing), strict=True):
                curves[each.names].update(zip(steps, vectors.T, strict=True))
            cells |= {
                each.names: self._signature_cell(each, curves[each.names], sample) for each, sample in sampled
            }
            growing = [each for each, sample in sampled if not (cells[each.names].settled or sample.last)]
            round_number += 1
        return cells

    def _sample(self, distance: SignatureDistance, number: int) -> adaptive.Sample:
        return adaptive.fixed(distance.steps) if self._samples else adaptive.sample(distance.cycle, number)

    def _signature_cell(
        self, distance: Distance, at_step: dict[float, Numbers], sample: adaptive.Sample
    ) -> Cell:
        vectors, count = np.array([at_step[step] for step in sample.steps]).T, len(self._originals)
        # The first row of weights gives the verdict, and the others show how far it could move.
        values = correlation_distances(vectors, vectors[:count], sample.weights)
        separations = scoring.closest_pair(values[:, :count])
        cell = self._cell(distance, values[0, count:], separations[0])
        if cell.verdict != "failed":
            resampled = scoring.verdicts(scoring.leads(values[1:, count:], self._owners), separations[1:])
            cell.settled = adaptive.is_settled(cell.verdict, resampled)
            cell.samples, cell.steps, cell.curves = len(sample.steps), sample.steps, vectors.round(7).tolist()
            cell.compressions = len(self.items) * (1 + 2 * cell.samples)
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
