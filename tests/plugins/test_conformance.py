import ast
from pathlib import Path

import pytest

import ncdbench_plugins
from ncdbench import testing
from ncdbench.api import Compressor
from ncdbench.components.discovery import KINDS
from ncdbench.components.registry import Registry

BUILT_IN = [(base, each.label) for base in KINDS for each in Registry().available(base)]
VARIANTS = [
    "gzip:scan=hilbert",
    "fpaq0f:scan=column",
    "patch:size=0",
    "ppmd:variant=I",
    "tiff:compression=lzw",
]


@pytest.mark.parametrize(("base", "spec"), BUILT_IN + [(Compressor, spec) for spec in VARIANTS])
def test_every_built_in_keeps_the_contract(base, spec):
    component = Registry().choose(base, spec).component
    outcomes = testing.check(component)
    assert {check: fault for check, fault in outcomes.items() if fault} == {}
    assert base is not Compressor or spec in ("jbig", "lzw", "mpeg1") or "round trip" in outcomes


def test_no_built_in_is_broken():
    assert Registry().problems == []


def test_only_kernel_modules_import_numba():
    importers = {
        path.stem
        for path in Path(ncdbench_plugins.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom) and "numba" in ast.unparse(node)
    }
    assert {name for name in importers if not name.endswith("kernel")} == {"jit"}
