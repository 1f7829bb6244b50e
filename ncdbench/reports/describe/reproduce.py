"""`reproduce`: the paper's cell beside ours."""

from ncdbench.reports.document import Bullets, Column, Document, Entry, Heading, Paragraph, Table
from ncdbench.reports.text import MISSING
from ncdbench.results import ReproduceResult
from ncdbench.results.reproduce import Comparison


def reproduce(result: ReproduceResult) -> Document:
    document = Document(result.title)
    if result.sampling:
        document.blocks.append(Paragraph(f"Sampling: {result.sampling}"))
    if result.comparisons:
        legend = (
            f"Each cell is the paper's, then ours: paper|ours. * they differ; {MISSING} no figure; ! failed."
        )
        document.blocks += [_grid(result.comparisons), Paragraph(legend, "muted")]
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
        [Column("", "name"), *(Column(column, "mark") for column in columns)],
        [[row, *(entries.get((row, column), "") for column in columns)] for row in rows],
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
        if all(other.status == status for other in comparisons if other.row == each.row):
            place = each.row
        elif all(other.status == status for other in comparisons if other.column == each.column):
            place = each.column
        else:
            place = f"{each.row}, {each.column}"
        lines.setdefault(place, []).append(each)
    methods = {
        place: dict.fromkeys(each.method for each in cells if each.method) for place, cells in lines.items()
    }
    return [f"{place}: {', '.join(used)}" if used else place for place, used in methods.items()]
