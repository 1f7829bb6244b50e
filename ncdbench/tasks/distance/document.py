"""`distance` as a document."""

from collections.abc import Iterator

import numpy as np

from ncdbench.reports.document import Block, Bullets, Column, Document, Entry, Heading, Paragraph, Table
from ncdbench.reports.text import MISSING, counted, decimal, short_names
from ncdbench.tasks.distance.result import DistanceResult, Matrix

_LARGEST_MATRIX = 24


def distance(result: DistanceResult) -> Document:
    short = short_names(result.images + result.against)
    names, others = ([short[name] for name in side] for side in (result.images, result.against))
    span = f"from {counted(len(names), result.noun)} to {len(others):,}" if others else ""
    span = span or f"between {counted(len(names), result.noun)}"
    only_baselines = result.matrices and not any(matrix.concat for matrix in result.matrices)
    document = Document(
        f"Distance {span}" if only_baselines else f"Distance ({result.measure.upper()}) {span}"
    )
    if len(names) == 2 and not others:
        document.blocks += _pair(names, result.matrices)
        return document
    whole = max(result.shape) <= _LARGEST_MATRIX
    if whole and others:
        document.blocks.append(Bullets([f"{number}: {name}" for number, name in enumerate(others, 1)]))
    for matrix in result.matrices:
        table = (_matrix if whole else _neighbours)(result.noun, names, others, matrix)
        document.blocks += [Heading(f"{matrix.method} {matrix.concat}"), table]
    if result.matrices:
        diagonal = "" if others else f" The diagonal is each {result.noun}'s distance to itself."
        hint = (
            f"The row's {result.noun} goes first.{diagonal}"
            if whole
            else f"Each {result.noun}'s nearest neighbour is shown. CSV, JSON and .npy hold the whole matrix."
        )
        document.blocks.append(Paragraph(hint, "muted"))
    return document


def _pair(names: list[str], matrices: list[Matrix]) -> Iterator[Block]:
    yield Bullets([f"A: {names[0]}", f"B: {names[1]}"])
    pairs = {"A to B": (0, 1), "B to A": (1, 0), "A to A": (0, 0), "B to B": (1, 1)}
    columns = [
        Column(title, group="self-distance" if a == b else "distance") for title, (a, b) in pairs.items()
    ]
    yield Table(
        [Column("method", "name"), *columns],
        [
            [
                f"{matrix.method} {matrix.concat}",
                *(decimal(matrix.values[a][b], 4) for a, b in pairs.values()),
            ]
            for matrix in matrices
        ],
    )


def _matrix(noun: str, names: list[str], others: list[str], matrix: Matrix) -> Table:
    digits = len(str(len(names)))
    return Table(
        [Column(noun, "name"), *(Column(str(b + 1)) for b in range(len(others or names)))],
        [
            [name if others else f"{a + 1:0{digits}} {name}"]
            + [
                Entry(decimal(value), "muted" if a == b and not others else "plain")
                for b, value in enumerate(row)
            ]
            for a, (name, row) in enumerate(zip(names, matrix.values, strict=True))
        ],
    )


def _neighbours(noun: str, names: list[str], others: list[str], matrix: Matrix) -> Table:
    rows = []
    for a, (values, to_itself) in enumerate(zip(matrix.values, matrix.to_itself(), strict=True)):
        rivals = np.flatnonzero(~np.isnan(values) & (np.arange(len(values)) != (-1 if others else a)))
        found = [MISSING] * 3
        if len(rivals):
            nearest = rivals[values[rivals].argmin()]
            found = [decimal(np.median(values[rivals])), decimal(values[nearest]), (others or names)[nearest]]
        rows.append([names[a], decimal(to_itself), *found])
    figures = [Column(title, group="distance to") for title in ("itself", "median", "nearest")]
    return Table([Column(noun, "name"), *figures, Column("which is", "name")], rows)
