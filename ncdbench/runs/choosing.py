"""From what the user names to distances."""

from collections.abc import Sequence

from ncdbench.api import Baseline, Compressor, Concatenation, CopyFinder, Measure, Transform
from ncdbench.components import defaults
from ncdbench.components.identity import Chosen
from ncdbench.components.registry import Spec, Specs, as_list
from ncdbench.distances.base import Distance
from ncdbench.distances.baseline import BaselineDistance
from ncdbench.distances.copies import CopyDistance
from ncdbench.distances.direct import DIRECT, DirectDistance
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples, SignatureDistance
from ncdbench.errors import NcdbenchError, require
from ncdbench.inputs.previews import Previews
from ncdbench.runs.workbench import Workbench


def choose_distances(
    bench: Workbench,
    compressors: Sequence[Chosen[Compressor]],
    transform: Specs,
    concat: Specs,
    samples: Samples = DEFAULT_SAMPLES,
    measure: Spec | None = None,
    query_first: bool = False,
) -> list[Distance]:
    """Unless the user says otherwise, distances are direct and in sequence, and signatures side by side."""
    distances: list[Distance] = []
    named = [spec for spec in as_list(transform) if spec != DIRECT]
    for method in compressors:
        for each in bench.registry.select(Transform, named, []):
            require(measure in (None, defaults.NCD), f"{measure} is only for direct distances")
            require(bench.registry.input == "grey", "signatures are of grey images: leave out -t or --input")
            for layout in bench.registry.select(Concatenation, concat, defaults.SIGNATURE_LAYOUT):
                distances.append(
                    SignatureDistance(bench.measurer, method, layout, each, samples, bench.shrinker)
                )
        if not named or DIRECT in as_list(transform):
            for layout in bench.registry.select(Concatenation, concat, defaults.SEQUENCE):
                distances.append(direct_distance(bench, method, layout, measure, query_first))
    return distances


def direct_distance(
    bench: Workbench,
    method: Chosen[Compressor],
    layout: Chosen[Concatenation],
    measure: Spec | None = None,
    query_first: bool = False,
) -> DirectDistance:
    """With no `measure`, by the one that the compressor is meant for."""
    formulas = bench.registry.select(Measure, measure, method.component.default_measure)
    require(len(formulas) == 1, "name one measure")
    if measure is None and formulas[0].label != defaults.NCD:
        bench.record.note(f"{method.label} uses the measure that it is meant for, {formulas[0].label}.")
    query_first = query_first or formulas[0].component.query_first
    return DirectDistance(bench.measurer, method, layout, formulas[0], query_first)


def choose_baselines(bench: Workbench, wanted: Specs, default: Specs = None) -> list[Distance]:
    return [
        (CopyDistance if isinstance(each.component, CopyFinder) else BaselineDistance)(bench.measurer, each)
        for each in bench.registry.select(Baseline, wanted, default)
    ]


def copy_distance(bench: Workbench, chosen: Distance | None = None) -> CopyDistance:
    """The one that was chosen if it finds copies, or else the default. It judges the files, in colour."""
    if not isinstance(chosen, CopyDistance):
        chosen = CopyDistance(bench.measurer, bench.registry.select(Baseline, defaults.COPY_FINDER)[0])
    chosen.previews = Previews.like(bench.loader, chosen.method.component.feature_pixels)
    return chosen


def require_some(chosen: Sequence[object], what: str) -> None:
    if not chosen:
        raise NcdbenchError(f"there is no {what} to run. `ncdbench plugins` lists them.")
