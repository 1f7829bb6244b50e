"""`distance` and `signature`."""

from collections.abc import Iterator
from statistics import median

from ncdbench.reports.describe.titles import column_titles
from ncdbench.reports.document import Block, Bullets, Column, Document, Entry, Heading, Paragraph, Table
from ncdbench.reports.text import MISSING, counted, decimal, short_names
from ncdbench.results import DistanceResult, SignatureResult
from ncdbench.results.distance import Matrix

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
        others = [(value, names[b]) for b, value in enumerate(values) if b != a and value is not None]
        nearest, name = min(others, default=(None, MISSING))
        typical = median(value for value, _ in others) if others else None
        rows.append([names[a], decimal(values[a]), decimal(typical), decimal(nearest), name])
    figures = [Column(title, group="distance to") for title in ("itself", "median", "nearest")]
    return Table([Column("image", "name"), *figures, Column("which is", "name")], rows)


def signature(result: SignatureResult) -> Document:
    short = short_names(result.images)
    titles, key = column_titles([short[image] for image in result.images])
    document = Document("Signatures: NCD between each image and its transformed self", [*key])
    for group in result.signatures:
        rows = [
            [decimal(step, 4), *(decimal(vector[place], 4) for vector in group.values)]
            for place, step in sorted(enumerate(group.steps), key=lambda pair: pair[1])
        ]
        document.blocks += [Heading(group.label), Table([Column("step", "name"), *map(Column, titles)], rows)]
    if result.signatures:
        document.blocks.append(Paragraph("A step is a fraction of the transform's full cycle.", "muted"))
    return document
