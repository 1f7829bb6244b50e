"""The hooks. Each takes no arguments and returns component classes."""

from collections.abc import Iterable

import pluggy

from ncdbench.api import Attack, Baseline, Check, Compressor, Concatenation, Measure, Transform

hookspec = pluggy.HookspecMarker("ncdbench")


@hookspec
def ncdbench_compressors() -> Iterable[type[Compressor]] | None:
    """Compressors, for `--compressor`."""


@hookspec
def ncdbench_transforms() -> Iterable[type[Transform]] | None:
    """Signature transforms, for `--transform`."""


@hookspec
def ncdbench_concatenations() -> Iterable[type[Concatenation]] | None:
    """Ways to join two images, for `--concat`."""


@hookspec
def ncdbench_attacks() -> Iterable[type[Attack]] | None:
    """Edits, for `--attack` and `--prepare`."""


@hookspec
def ncdbench_baselines() -> Iterable[type[Baseline]] | None:
    """Distances without compression, for `--baseline`."""


@hookspec
def ncdbench_checks() -> Iterable[type[Check]] | None:
    """Axioms that `normality` measures."""


@hookspec
def ncdbench_measures() -> Iterable[type[Measure]] | None:
    """Formulas from sizes to a distance, for `--measure`."""
