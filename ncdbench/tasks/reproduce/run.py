"""A paper's table beside ours."""

from collections.abc import Iterable
from typing import Unpack

from ncdbench.components.registry import as_list
from ncdbench.distances.signature import Samples, checked_samples
from ncdbench.errors import require
from ncdbench.runs.options import Options
from ncdbench.runs.workbench import Workbench
from ncdbench.tasks.reproduce import coltuc, pinho
from ncdbench.tasks.reproduce.data import Folder
from ncdbench.tasks.reproduce.reproduction import Reproduction
from ncdbench.tasks.reproduce.result import ReproduceResult

TABLES = {
    "coltuc-table1": coltuc.table1,
    "coltuc-table2": coltuc.table2,
    "coltuc-table3": coltuc.table3,
    "coltuc-ucmerced": coltuc.uc_merced,
    "coltuc-feret": coltuc.feret,
    "pinho-table1": pinho.table1,
    "pinho-normality": pinho.normality,
}


def reproduce(
    table: str,
    data: Folder = None,
    *,
    compressor: str | Iterable[str] | None = None,
    samples: Samples | None = None,
    **options: Unpack[Options],
) -> ReproduceResult:
    """Rerun one of `TABLES` on the images under `data`; with `compressor`, only those compressors' cells."""
    require(table in TABLES, f"unknown table {table!r}; the tables are {', '.join(TABLES)}")
    samples = None if samples is None else checked_samples(samples)
    with Workbench(options) as bench:
        bench.shrinker = None  # The papers' experiments keep the papers' sizes.
        return TABLES[table](Reproduction(bench, table, data, as_list(compressor), samples))
