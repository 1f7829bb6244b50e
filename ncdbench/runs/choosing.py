"""From what the user names to distances."""

from collections.abc import Sequence

from ncdbench.api import Baseline, Compressor, Concatenation, Transform
from ncdbench.components import defaults
from ncdbench.components.identity import Chosen
from ncdbench.components.registry import Specs, as_list
from ncdbench.distances.base import Distance
from ncdbench.distances.baseline import BaselineDistance
from ncdbench.distances.direct import DIRECT, DirectDistance
from ncdbench.distances.formulas import Measure
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples, SignatureDistance
from ncdbench.errors import NcdbenchError, require
from ncdbench.runs.workbench import Workbench


def choose_distances(
    bench: Workbench,
    compressors: Sequence[Chosen[Compressor]],
    transform: Specs,
    concat: Specs,
    samples: Samples = DEFAULT_SAMPLES,
    measure: Measure = "ncd",
    query_first: bool = False,
) -> list[Distance]:
    """Unless the user says otherwise, distances are direct and in sequence, and signatures side by side."""
    distances: list[Distance] = []
    named = [spec for spec in as_list(transform) if spec != DIRECT]
    for method in compressors:
        for each in bench.registry.select(Transform, named, []):
            require(measure == "ncd", f"{measure} is only for direct distances")
            for layout in bench.registry.select(Concatenation, concat, defaults.SIGNATURE_LAYOUT):
                distances.append(SignatureDistance(bench.measurer, method, layout, each, samples))
        if not named or DIRECT in as_list(transform):
            for layout in bench.registry.select(Concatenation, concat, defaults.SEQUENCE):
                distances.append(DirectDistance(bench.measurer, method, layout, measure, query_first))
    return distances


def choose_baselines(bench: Workbench, wanted: Specs, default: Specs = None) -> list[Distance]:
    return [
        BaselineDistance(bench.measurer, each) for each in bench.registry.select(Baseline, wanted, default)
    ]


def require_some(chosen: Sequence[object], what: str) -> None:
    if not chosen:
        raise NcdbenchError(f"there is no {what} to run. `ncdbench plugins` lists them.")
