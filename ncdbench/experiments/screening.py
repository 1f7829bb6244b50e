"""One compressor's row of P/L/B cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ncdbench import adaptive, scoring
from ncdbench.api import Compressor, Concatenation, Transform
from ncdbench.engine.jobs import Picture, Tally, Work
from ncdbench.engine.library import Edit
from ncdbench.experiments.comparing import (
    Comparer,
    Configuration,
    Numbers,
    optional,
    signatures_from,
    typical_pixels,
)
from ncdbench.experiments.session import Session
from ncdbench.identity import Chosen
from ncdbench.results.screen import Cell
from ncdbench.signatures import Samples, correlation_distances

Column = tuple[Chosen[Concatenation], Chosen[Transform] | None]


@dataclass
class _Curves:
    """A signature cell while its samples grow."""

    configuration: Configuration
    at_step: dict[float, Numbers] = field(default_factory=dict)
    tally: Tally = field(default_factory=Tally)


class Screening:
    def __init__(
        self,
        session: Session,
        originals: Sequence[Picture],
        edits: Sequence[Edit],
        columns: Sequence[Column],
        samples: Samples | None,
    ) -> None:
        self._session, self._originals, self._columns, self._samples = session, originals, columns, samples
        self._copies = [copy for edit in edits for copy in session.library.edited(originals, edit)]
        self._owners = np.tile(np.arange(len(originals)), len(edits))
        self.pictures = [*originals, *self._copies]

    def work(self, method: Chosen[Compressor]) -> list[Work]:
        pixels, count = typical_pixels(self.pictures), len(self.pictures)
        alone, joint = {}, 0
        for column in self._columns:
            steps = len(
                Configuration(method, *column).steps(
                    self._samples or adaptive.EXPECTED_SAMPLES, self._originals
                )
            )
            alone[column[1]] = steps
            joint += count * steps if column[1] else len(self._originals) * len(self._copies)
        return [Work(method, count * (1 + sum(alone.values())), pixels), Work(method, joint, 2 * pixels)]

    def row(self, method: Chosen[Compressor]) -> tuple[list[Cell], int]:
        """The cells, and how many sizes stand behind them."""
        configurations = [Configuration(method, *column) for column in self._columns]
        cells = self._signature_cells(method, [_Curves(each) for each in configurations if each.transform])
        row = [cells[each] if each.transform else self._direct_cell(each) for each in configurations]
        self._session.engine.forecast.finish(method)
        alone = {(cell.transform, step) for cell in row for step in cell.steps if step % 1}
        joint = sum(
            len(self.pictures) * cell.samples or len(self._originals) * len(self._copies) for cell in row
        )
        return row, len(self.pictures) * (1 + len(alone)) + joint

    def _signature_cells(
        self, method: Chosen[Compressor], growing: list[_Curves]
    ) -> dict[Configuration, Cell]:
        cells, round_number = {}, 0
        while growing:
            samples = [self._sample(curves.configuration, round_number) for curves in growing]
            self._extend(method, growing, samples)
            unsettled = []
            for curves, sample in zip(growing, samples, strict=True):
                cell = cells[curves.configuration] = self._signature_cell(curves, sample)
                if not (cell.settled or sample.last):
                    unsettled.append(curves)
            growing, round_number = unsettled, round_number + 1
        return cells

    def _sample(self, configuration: Configuration, round_number: int) -> adaptive.Sample:
        if self._samples is None:
            return adaptive.sample(configuration.cycle(self._originals), round_number)
        return adaptive.fixed(configuration.steps(self._samples, self._originals))

    def _extend(
        self, method: Chosen[Compressor], growing: list[_Curves], samples: list[adaptive.Sample]
    ) -> None:
        """Measure, for all the cells at once, the steps that each still lacks."""
        pairs = list(zip(growing, samples, strict=True))
        missing = [[step for step in sample.steps if step not in curves.at_step] for curves, sample in pairs]
        requests = [
            curves.configuration.signature_request(self.pictures, steps, curves.tally)
            for curves, steps in zip(growing, missing, strict=True)
        ]
        for curves, steps, sizes in zip(
            growing, missing, self._session.engine.measure(method, *requests), strict=True
        ):
            curves.at_step.update(zip(steps, signatures_from(sizes, len(self.pictures)).T, strict=True))

    def _signature_cell(self, curves: _Curves, sample: adaptive.Sample) -> Cell:
        vectors = np.array([curves.at_step[step] for step in sample.steps]).T
        count = len(self._originals)
        # The first row of weights gives the verdict, and the others show how far it could move.
        distances = correlation_distances(vectors, vectors[:count], sample.weights)
        separations = scoring.closest_pair(distances[:, :count])
        cell = self._cell(curves.configuration, curves.tally, distances[0, count:], separations[0])
        if cell.verdict != "failed":
            resampled = scoring.verdicts(scoring.leads(distances[1:, count:], self._owners), separations[1:])
            cell.settled = adaptive.is_settled(cell.verdict, resampled)
            cell.samples, cell.steps, cell.curves = len(sample.steps), sample.steps, vectors.round(7).tolist()
            cell.compressions = len(self.pictures) * (1 + 2 * cell.samples)
            if cell.separation is None or cell.margin is None:
                cell.reason = "a signature is constant, so it has no correlation"
        return cell

    def _direct_cell(self, configuration: Configuration) -> Cell:
        comparer = Comparer(self._session, configuration)
        distances = comparer.distances(comparer.describe(self._copies), comparer.describe(self._originals))
        return self._cell(
            configuration,
            comparer.tally,
            distances,
            scoring.leads(distances, self._owners).mean(keepdims=True)[0],
        )

    def _cell(
        self, configuration: Configuration, tally: Tally, distances: Numbers, separation: Numbers
    ) -> Cell:
        if not self._session.check(configuration.method.label, tally):
            return Cell(*configuration.names, "failed", reason=tally.failure)
        leads = scoring.leads(distances, self._owners)
        return Cell(
            *configuration.names,
            scoring.verdict(leads, separation),
            correct=int((leads > 0).sum()),
            total=len(leads),
            separation=optional(separation),
            margin=optional(leads.min()),
            compressions=tally.jobs,
            cpu_seconds=tally.seconds,
            distances=optional(distances),
        )
