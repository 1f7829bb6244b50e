"""Direct distances between images."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np

from ncdbench.api import Compressor, Concatenation, Input
from ncdbench.components import defaults
from ncdbench.components.registry import Spec, Specs, as_list
from ncdbench.distances.base import Distance, work_of
from ncdbench.distances.direct import DirectDistance
from ncdbench.errors import InputError
from ncdbench.inputs.item import likeness
from ncdbench.inputs.sources import Sources, input_of, source_list
from ncdbench.runs.choosing import choose_baselines, direct_distance, require_some
from ncdbench.runs.options import Options
from ncdbench.runs.record import Settings, names_of
from ncdbench.runs.result import optional
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.distance.result import DistanceResult, Matrix

ADVICE = "a faster compressor (-c), or --prepare resize:size=256"
ADVICE_FOR_BYTES = "a faster compressor, such as -c zstd"


def distance(
    images: Sources,
    *,
    against: Sources = None,
    compressor: Specs = None,
    concat: Specs = None,
    baseline: Specs = None,
    measure: Spec | None = None,
    input: Input | None = None,
    **options: Unpack[Options],
) -> DistanceResult:
    """The distance between every two items, in both orders, or from each to each of `against`."""
    images, others = source_list(images), source_list(against)
    with Workbench(options, input := input_of(images + others, input)) as bench:
        distances = choose_baselines(bench, baseline, default=[])
        if as_list(compressor) or not distances:
            distances[:0] = [
                direct_distance(bench, method, layout, measure, query_first=True)
                for layout in bench.registry.select(Concatenation, concat, defaults.SEQUENCE)
                for method in bench.registry.select(
                    Compressor, compressor, defaults.direct_compressor(layout.component.name, input)
                )
            ]
        require_some(distances, "method")
        rows, columns = bench.open(images, distances), bench.open(others, distances, skip_damaged=True)
        if against is not None and not (rows and columns):
            reasons = [failure.reason for failure in bench.record.failures]
            raise InputError(
                "\n".join([*reasons, "distance needs at least one item on each side of `against`"])
            )
        if len(items := rows + columns) < 2:
            raise InputError(f"distance needs at least two images, and got {len(items)}")
        bench.record.note_flat(items)
        bench.record.note_padding(distances, items)

        def steps(result: DistanceResult) -> Iterator[None]:
            if len(items) == 2 and items[0].digest == items[1].digest:
                alike = "identical" if input == "bytes" else likeness(*items)
                bench.record.note(f"The two {result.noun}s are {alike}.")
            for each in distances:
                described = each.describe(rows)
                values = each.matrix(described, each.describe(columns) if columns else described)
                result.matrices.append(matrix := Matrix(*each.names, values, _measure_of(each)))
                if columns:
                    twice = np.arange(len(rows)).repeat(2).reshape(-1, 2)
                    matrix.self_distances = optional(each.pairs(described, described, twice))
                if bench.record.succeeded(each) and isinstance(each, DirectDistance):
                    bench.record.note(each.blindness(described.items))
                yield

        measures = ", ".join(dict.fromkeys(filter(None, map(_measure_of, distances)))) or defaults.NCD
        result = DistanceResult(
            [item.name for item in rows], measures, against=[item.name for item in columns]
        )
        work = work_of(distances, items, len(items), len(rows) * len(columns or rows))
        settings: Settings = {"against": names_of(others), "compressor": compressor, "concat": concat}
        settings |= {"baseline": baseline, "measure": measure}
        advice = ADVICE_FOR_BYTES if input == "bytes" else ADVICE
        return bench.run(Plan(result, steps, work, advice, images, settings))


def _measure_of(distance: Distance) -> str:
    return distance.measure.label if isinstance(distance, DirectDistance) and distance.measure else ""
