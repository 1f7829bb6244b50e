"""Direct distances between images."""

from collections.abc import Iterator
from typing import Unpack

from ncdbench.api import Compressor, Concatenation
from ncdbench.components import defaults
from ncdbench.components.registry import Specs, as_list
from ncdbench.distances.base import work_of
from ncdbench.distances.direct import DirectDistance
from ncdbench.distances.formulas import Measure
from ncdbench.errors import InputError
from ncdbench.inputs.loader import Sources, source_list
from ncdbench.runs.choosing import choose_baselines, require_some
from ncdbench.runs.options import Options
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.distance.result import DistanceResult, Matrix

ADVICE = "a faster compressor (-c), or --prepare resize:size=256"


def distance(
    images: Sources,
    *,
    compressor: Specs = None,
    concat: Specs = None,
    baseline: Specs = None,
    measure: Measure = "ncd",
    **options: Unpack[Options],
) -> DistanceResult:
    """The distance between every two images, in both orders, and from each to itself."""
    images = source_list(images)
    with Workbench(options) as bench:
        distances = choose_baselines(bench, baseline, default=[])
        if as_list(compressor) or not distances:
            distances[:0] = [
                DirectDistance(bench.measurer, method, layout, measure, query_first=True)
                for layout in bench.registry.select(Concatenation, concat, defaults.SEQUENCE)
                for method in bench.registry.select(
                    Compressor, compressor, defaults.direct_compressor(layout.component.name)
                )
            ]
        require_some(distances, "method")
        items = bench.open(images, distances)
        if len(items) < 2:
            raise InputError(f"distance needs at least two images, and got {len(items)}")
        bench.record.note_flat(items)
        bench.record.note_padding(distances, items)
        if len(items) == 2 and items[0].digest == items[1].digest:
            bench.record.note("The two images are identical.")

        def steps(result: DistanceResult) -> Iterator[None]:
            for each in distances:
                described = each.describe(items)
                result.matrices.append(Matrix(*each.names, each.matrix(described, described)))
                if bench.record.succeeded(each) and isinstance(each, DirectDistance):
                    bench.record.note(each.blindness(described.items))
                yield

        result = DistanceResult([item.name for item in items], measure)
        work = work_of(distances, items, len(items), len(items) ** 2)
        settings = {"compressor": compressor, "concat": concat, "baseline": baseline, "measure": measure}
        return bench.run(Plan(result, steps, work, ADVICE, images, settings))
