"""Which methods take part, and the command that uses each."""

import shlex
from dataclasses import dataclass

from ncdbench.api import Compressor
from ncdbench.components import defaults
from ncdbench.components.identity import Chosen
from ncdbench.components.registry import Spec, Specs, as_list
from ncdbench.distances.base import Distance
from ncdbench.distances.baseline import BaselineDistance
from ncdbench.distances.copies import CopyDistance
from ncdbench.distances.direct import DIRECT, DirectDistance
from ncdbench.distances.signature import Samples, SignatureDistance
from ncdbench.runs.choosing import choose_baselines, choose_distances, require_some
from ncdbench.runs.result import Configured
from ncdbench.runs.workbench import Workbench
from ncdbench.tasks.benchmark.result import Task


@dataclass
class Entry:
    distance: Distance
    named: bool
    """Whether the user asked for it."""

    @property
    def label(self) -> str:
        method, *how = self.distance.names
        if how == [defaults.SIGNATURE_LAYOUT, defaults.SIGNATURE_TRANSFORM]:
            return f"{method} signature"
        return " ".join([Configured(method, *how).label, *self._measure])

    @property
    def is_baseline(self) -> bool:
        """A copy finder is named like one, but it judges by a coder's model."""
        return type(self.distance) is BaselineDistance

    @property
    def _measure(self) -> list[str]:
        """If it is not the compressor's own."""
        measure = self.distance.measure if isinstance(self.distance, DirectDistance) else None
        own = not measure or measure.label == self.distance.method.component.default_measure
        return [measure.label] if measure and not own else []

    def command(self, task: Task, query: str, folder: str, shared: list[str]) -> str:
        method, concat, transform = self.distance.names
        words = [
            "-c" if concat else "--baseline",
            method,
            *(["--measure", *self._measure] if self._measure else []),
        ]
        if isinstance(self.distance, SignatureDistance):
            words += ["-t", transform, "--concat", concat, "--samples", str(self.distance.samples)]
        elif concat not in ("", defaults.SEQUENCE):
            words += ["--concat", concat]
        # Only `match` ranks by a signature, and only `distance` takes a measure or another input.
        plain = not self._measure and "--input" not in shared
        matches = (task == "copies" and plain) or isinstance(self.distance, SignatureDistance)
        start = ["match", query, "--gallery", folder] if matches else ["distance", query, "--against", folder]
        return shlex.join(["ncdbench", *start, *words, *shared])


@dataclass
class Lineup:
    compressor: Specs
    baseline: Specs
    transform: Specs
    concat: Specs
    measure: Spec | None
    samples: Samples

    def entries(self, bench: Workbench, task: Task) -> list[Entry]:
        named, input = bool(as_list(self.compressor)), bench.registry.input
        methods = bench.registry.select(Compressor, self.compressor)
        if not named:
            methods += _installed(bench, defaults.BENCHMARK_EXTRAS[input])
        distances = choose_distances(bench, methods, self.transform, self.concat, self.samples, self.measure)
        if not (named or as_list(self.transform) or as_list(self.concat) or self.measure):
            for name, measure in defaults.BENCHMARK_MEASURES:
                distances += choose_distances(
                    bench, _installed(bench, (name,)), DIRECT, None, measure=measure
                )
            if (task, input) == ("copies", "grey"):
                coders = _installed(bench, (defaults.SIGNATURE_COMPRESSOR,))
                distances += choose_distances(bench, coders, defaults.SIGNATURE_TRANSFORM, None, self.samples)
        entries = [Entry(each, named) for each in distances]
        wanted = as_list(self.baseline) or ["all"]
        entries += [
            Entry(each, wanted != ["all"])
            for each in choose_baselines(bench, wanted)
            if task == "copies" or "all" not in wanted or not isinstance(each, CopyDistance)
        ]
        require_some(entries, "method")
        return list({entry.label: entry for entry in entries}.values())


def _installed(bench: Workbench, names: tuple[str, ...]) -> list[Chosen[Compressor]]:
    usable = [each.label for each in bench.registry.available(Compressor) if each.label in names]
    return bench.registry.select(Compressor, usable, [])
