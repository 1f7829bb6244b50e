"""The work that a run would do, and how long it would take."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import PIL.Image

from ncdbench import datasets
from ncdbench.api import Compressor
from ncdbench.engine.engine import Engine
from ncdbench.engine.jobs import Job, Picture, Request, Tally, Work
from ncdbench.errors import SpecError
from ncdbench.results import Estimate
from ncdbench.results.base import Provenance
from ncdbench.results.housekeeping import Workload

_MAX_PROBE_SIDE = 256


class Planned(Exception):
    """Ends a dry run where the work would start."""

    def __init__(self, estimate: Estimate) -> None:
        self.estimate = estimate


def estimate(command: Callable[..., object], *arguments: Any, **options: Any) -> Estimate:
    """What `command(*arguments, **options)` would cost, as `--dry-run` gives it."""
    try:
        command(*arguments, **options, dry_run=True)
    except Planned as planned:
        return planned.estimate
    raise SpecError(f"{command.__name__} has no dry run")


def estimate_work(engine: Engine, work: list[Work], provenance: Provenance, advice: str) -> Estimate:
    by_method: dict[str, list[Work]] = defaultdict(list)
    for each in work:
        by_method[each.method.label].append(each)
    workloads = [
        Workload(
            label,
            sum(each.jobs for each in parts),
            sum(each.jobs * each.pixels for each in parts) / 1e6,
            sum(each.jobs * each.method.component.seconds(each.pixels) for each in parts)
            * _correction(engine, parts[0]),
        )
        for label, parts in by_method.items()
    ]
    seconds = sum(workload.cpu_seconds for workload in workloads) / engine.backend.slots
    notes = [
        "Each compressor was timed on one small image. Sizes already in the cache take no time.",
        f"To shorten it: {advice}.",
    ]
    return Estimate(workloads, engine.backend.slots, seconds, provenance=provenance, notes=notes)


def _correction(engine: Engine, work: Work) -> float:
    """Plugins rarely state their speed, and machines differ."""
    if not isinstance(work.method.component, Compressor):
        return 1.0
    side = min(math.isqrt(work.pixels), _MAX_PROBE_SIDE)
    with PIL.Image.open(datasets.PHOTOGRAPHS[0]) as photograph:
        smooth = np.asarray(photograph.resize((side, side)))
    probe, tally = (
        Picture.of("probe", smooth ^ np.random.default_rng(0).integers(0, 8, smooth.shape, np.uint8)),
        Tally(),
    )
    engine.measure(work.method, Request([Job(probe)], 1, tally))
    return (
        engine.forecast.correction(work.method)
        or tally.seconds / work.method.component.seconds(probe.size)
        or 1.0
    )
