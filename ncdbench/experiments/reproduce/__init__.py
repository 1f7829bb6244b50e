"""A paper's table beside ours."""

from collections.abc import Iterable
from typing import Unpack

from ncdbench.errors import require
from ncdbench.experiments.reproduce import coltuc, pinho
from ncdbench.experiments.reproduce.data import Folder
from ncdbench.experiments.reproduce.run import Run
from ncdbench.experiments.session import Options, Session
from ncdbench.registry import as_list
from ncdbench.results import ReproduceResult
from ncdbench.signatures import Samples, checked_samples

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
    with Session("reproduce", options) as session:
        return TABLES[table](Run(session, table, data, as_list(compressor), samples))
