"""`reproduce`: the paper's cell beside ours."""

from ncdbench.distances.direct import DIRECT
from ncdbench.reports.document import Bullets, Column, Document, Entry, Heading, Paragraph, Table
from ncdbench.reports.text import MISSING
from ncdbench.tasks.reproduce.result import Comparison, ReproduceResult

_LAYOUTS = {"H": "horizontal", "V": "vertical"}


def reproduce(result: ReproduceResult) -> Document:
    document = Document(result.title)
    if result.sampling:
        document.blocks.append(Paragraph(f"Sampling: {result.sampling}"))
    if result.comparisons:
        document.blocks += [_grid(result.comparisons), _legend(result.comparisons)]
    agreeing, compared = result.agreement()
    document.blocks += [
        Heading(f"{agreeing} of {compared} cells agree" if compared else "No cell could be compared"),
        Paragraph(f"Agreement: {result.rule}"),
    ]
    for status, title in (("stand-in", "Stand-ins"), ("not run", "Not run")):
        if items := _with_status(result.comparisons, status):
            document.blocks += [Heading(title), Bullets(items)]
    return document


def _grid(comparisons: list[Comparison]) -> Table:
    entries = {(each.row, each.column): _entry(each) for each in comparisons}
    rows = dict.fromkeys(each.row for each in comparisons)
    columns = dict.fromkeys(each.column for each in comparisons)
    return Table(
        [Column("", "name"), *map(_column, columns)],
        [[row, *(entries.get((row, column), "") for column in columns)] for row in rows],
    )


def _column(name: str) -> Column:
    """Names such as `H_Tphi` get the two-level titles of Coltuc's Table 1, and so fit in 80 columns."""
    layout, _, transform = name.partition("_")
    if layout not in _LAYOUTS or not transform:
        return Column(name, "mark")
    if transform == DIRECT:
        return Column(layout, "mark", "direct NCD")
    return Column(transform, "mark", f"{layout}: {_LAYOUTS[layout]}")


def _legend(comparisons: list[Comparison]) -> Paragraph:
    marks = {
        "* they disagree": any(each.agrees is False for each in comparisons),
        f"{MISSING} no figure": any(not (each.paper and each.ours) for each in comparisons),
        "! failed": any(each.status == "failed" for each in comparisons),
    }
    return Paragraph(
        "; ".join(["Each cell is paper|ours", *(mark for mark, used in marks.items() if used)]) + ".", "muted"
    )


def _entry(comparison: Comparison) -> Entry:
    ours = "!" if comparison.status == "failed" else comparison.ours or MISSING
    text = f"{comparison.paper or MISSING}|{ours}"
    if comparison.agrees is None:
        return Entry(text, "muted")
    return Entry(text, "good") if comparison.agrees else Entry(f"{text}*", "bad")


def _with_status(comparisons: list[Comparison], status: str) -> list[str]:
    """The whole rows and whole columns that have it, then any other cells, each with what we ran."""
    lines: dict[str, list[Comparison]] = {}
    for each in comparisons:
        if each.status != status:
            continue
        row = [other for other in comparisons if other.row == each.row]
        column = [other for other in comparisons if other.column == each.column]
        whole = [
            (len(cells), name)
            for name, cells in ((each.row, row), (each.column, column))
            if all(cell.status == status for cell in cells)
        ]
        _, place = max(whole, key=lambda line: line[0], default=(1, f"{each.row}, {each.column}"))
        lines.setdefault(place, []).append(each)
    methods = {
        place: dict.fromkeys(each.method for each in cells if each.method) for place, cells in lines.items()
    }
    return [f"{place}: {', '.join(used)}" if used else place for place, used in methods.items()]
