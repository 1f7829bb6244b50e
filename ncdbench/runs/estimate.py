"""The work that a run would do, and how long it would take."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import PIL.Image

from ncdbench.api import Compressor
from ncdbench.engine.blocks import Block, Tally
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Measurer
from ncdbench.errors import SpecError
from ncdbench.inputs.folders import PHOTOGRAPHS
from ncdbench.inputs.item import Item
from ncdbench.reports.document import Column, Document, Paragraph, Table
from ncdbench.reports.provenance import Provenance
from ncdbench.reports.text import counted, duration
from ncdbench.runs.result import Result, Row, pick

_MAX_PROBE_SIDE, _MAX_PROBES = 256, 16


@dataclass
class Workload:
    method: str
    jobs: int
    megapixels: float
    cpu_seconds: float


@dataclass(repr=False)
class Estimate(Result):
    kind = "estimate"
    columns = ("method", "jobs", "megapixels", "cpu_seconds")

    workloads: list[Workload]
    workers: int
    seconds: float
    """On the clock, with an empty cache."""

    def rows(self) -> list[Row]:
        return [pick(workload, self.columns) for workload in self.workloads]

    def describe(self) -> Document:
        table = Table(
            [Column("method", "name"), Column("jobs"), Column("megapixels"), Column("CPU")],
            [
                [each.method, f"{each.jobs:,}", f"{each.megapixels:,.1f}", duration(each.cpu_seconds)]
                for each in self.workloads
            ],
        )
        clock = f"About {duration(self.seconds)} with {counted(self.workers, 'worker')} and an empty cache."
        return Document("Estimate of the work", [table, Paragraph(clock)])


def estimate(command: Callable[..., object], *arguments: Any, **options: Any) -> Estimate:
    """What `command(*arguments, **options)` would cost, as `--dry-run` gives it."""
    if not isinstance(planned := command(*arguments, **options | {"dry_run": True}), Estimate):
        raise SpecError(f"{command.__name__} has no dry run")
    return planned


def estimate_work(measurer: Measurer, work: Iterable[Work], provenance: Provenance, advice: str) -> Estimate:
    by_method: dict[str, list[Work]] = defaultdict(list)
    for each in work:
        by_method[each.method.label].append(each)
    workloads = [
        Workload(
            label,
            sum(each.jobs for each in parts),
            sum(each.jobs * each.pixels for each in parts) / 1e6,
            sum(each.rough_seconds for each in parts) * _correction(measurer, parts[0]),
        )
        for label, parts in by_method.items()
    ]
    seconds = sum(workload.cpu_seconds for workload in workloads) / measurer.engine.backend.slots
    notes = [
        "Each compressor was timed on a small sample. Sizes already in the cache take no time.",
        f"To shorten it: {advice}.",
    ]
    return Estimate(workloads, measurer.engine.backend.slots, seconds, provenance=provenance, notes=notes)


def _correction(measurer: Measurer, work: Work) -> float:
    """Plugins rarely state their speed, and machines differ."""
    if not isinstance(work.method.component, Compressor):
        return 1.0
    side = min(math.isqrt(work.pixels) or 1, _MAX_PROBE_SIDE)
    with PIL.Image.open(PHOTOGRAPHS[0]) as photograph:
        smooth = np.asarray(photograph.resize((side, side)))
    count = min(_MAX_PROBES, _MAX_PROBE_SIDE**2 // side**2)
    noises = np.random.default_rng(0).integers(0, 8, (1 + count, side, side), np.uint8)
    first, *probes = (Item.of("probe", smooth ^ noise) for noise in noises)
    # A library's first call can take as long as a hundred tiny images.
    measurer.measure(work.method, (Block.alone([first]), Tally()))
    measurer.measure(work.method, (Block.alone(probes), tally := Tally()))
    return tally.seconds / (count * work.method.component.seconds(first.size)) or 1.0
