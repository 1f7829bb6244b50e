"""`distance` as a document."""

from collections.abc import Iterator

import numpy as np

from ncdbench.reports.document import Block, Bullets, Column, Document, Entry, Heading, Paragraph, Table
from ncdbench.reports.text import MISSING, counted, decimal, short_names
from ncdbench.tasks.distance.result import DistanceResult, Matrix

_LARGEST_MATRIX = 24


def distance(result: DistanceResult) -> Document:
    short = short_names(result.images)
    names = [short[image] for image in result.images]
    document = Document(f"Distance ({result.measure.upper()}) between {counted(len(names), 'image')}")
    if len(names) == 2:
        document.blocks += _pair(names, result.matrices)
        return document
    whole = len(names) <= _LARGEST_MATRIX
    for matrix in result.matrices:
        table = _matrix(names, matrix) if whole else _neighbours(names, matrix)
        document.blocks += [Heading(f"{matrix.method} {matrix.concat}"), table]
    if result.matrices:
        hint = (
            "The row's image goes first. The diagonal is each image's distance to itself."
            if whole
            else "Each image's nearest neighbour is shown. CSV, JSON and .npy hold the whole matrix."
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


def _matrix(names: list[str], matrix: Matrix) -> Table:
    digits = len(str(len(names)))
    return Table(
        [Column("image", "name"), *(Column(str(b + 1)) for b in range(len(names)))],
        [
            [f"{a + 1:0{digits}} {name}"]
            + [Entry(decimal(value), "muted" if a == b else "plain") for b, value in enumerate(values)]
            for a, (name, values) in enumerate(zip(names, matrix.values, strict=True))
        ],
    )


def _neighbours(names: list[str], matrix: Matrix) -> Table:
    rows = []
    for a, values in enumerate(matrix.values):
        others = np.flatnonzero(~np.isnan(values) & (np.arange(len(values)) != a))
        found = [MISSING] * 3
        if len(others):
            nearest = others[values[others].argmin()]
            found = [decimal(np.median(values[others])), decimal(values[nearest]), names[nearest]]
        rows.append([names[a], decimal(values[a]), *found])
    figures = [Column(title, group="distance to") for title in ("itself", "median", "nearest")]
    return Table([Column("image", "name"), *figures, Column("which is", "name")], rows)
