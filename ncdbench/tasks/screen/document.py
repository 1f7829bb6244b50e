"""`screen`, laid out like Table 1 of Coltuc et al."""

from collections.abc import Iterable, Iterator

from ncdbench.distances.direct import DIRECT
from ncdbench.reports.curves import Curve, curves_chart
from ncdbench.reports.document import (
    Block,
    Bullets,
    Chart,
    Column,
    Command,
    Detail,
    Document,
    Entry,
    Heading,
    Paragraph,
    Table,
    Tone,
)
from ncdbench.reports.text import MISSING, counted, decimal, duration, short_names
from ncdbench.tasks.screen.result import Cell, ScreenResult

BEST_SHOWN = 5
_WORTH = "A P is only a lead: in our tests, under half of the signatures' Ps held on another pair of images."
_LONGEST_TITLE = 6
_TONES: dict[str, Tone] = {"P": "good", "L": "fair", "B": "bad", "failed": "muted"}
_MEANINGS = {"P": "promising", "L": "low robustness", "B": "bad"}
_ABBREVIATIONS = {
    **{"shift-x": "x", "shift-y": "y", "shift-diag": "diag", "shift-antidiag": "anti", "rotate": "rot"},
    **{"horizontal": "hor", "vertical": "ver", "sequence": "seq", "interleave": "int"},
}


def screen(result: ScreenResult) -> Document:
    document = _opening(result)
    started = {cell.method for cell in result.cells}
    document.blocks += [verdict_table(result, [method for method in result.methods if method in started])]
    document.blocks += [_legend(result), Paragraph(_WORTH, "muted"), *_details(result)]
    if waiting := [method for method in result.methods if method not in started]:
        document.blocks.append(Paragraph(f"No result for: {', '.join(waiting)}."))
    document.blocks += _best(result)
    return document


def _opening(result: ScreenResult) -> Document:
    """What comes before the table, all known before the first cell is."""
    names = list(short_names(result.images).values())
    images = ", ".join(names) if 0 < len(names) <= 4 else counted(len(result.images), "image")
    attacks = ", ".join(dict.fromkeys(copy.attack for copy in result.copies))
    copies = counted(len(result.copies), "copy", "copies")
    return Document(
        "Screen: which configurations recognise an altered copy?",
        [Paragraph(f"{images}; {copies} by {attacks or 'no attack'}.")],
    )


def verdict_table(result: ScreenResult, methods: Iterable[str]) -> Table:
    """The rows of `methods`, in columns whose widths do not depend on which have finished."""
    titles = _column_titles(result)
    columns = [Column("method", "name", reserve=max(map(len, result.methods), default=0))] + [
        Column(titles[concat], "mark", "direct NCD", 2)
        if transform == DIRECT
        else Column(titles[transform], "mark", concat, 2)
        for concat, transform in result.layout
    ]
    entries = {
        (cell.method, cell.concat, cell.transform): Entry(_mark(cell), _TONES[cell.verdict], _key(place))
        for place, cell in enumerate(result.cells)
    }
    absent = Entry(MISSING, "muted")
    return Table(
        columns,
        [
            [method, *(entries.get((method, *column), absent) for column in result.layout)]
            for method in methods
        ],
    )


def preview(result: ScreenResult) -> Document:
    scored = {(cell.method, cell.concat, cell.transform) for cell in result.cells}
    finished = [
        method for method in result.methods if all((method, *each) in scored for each in result.layout)
    ]
    document = _opening(result)
    document.blocks.append(verdict_table(result, finished))
    return document


def cell_chart(result: ScreenResult, cell: Cell) -> Chart:
    names = short_names(result.images)
    lines = [(names[image], family, 0) for family, image in enumerate(result.images)]
    attacks = list(dict.fromkeys(copy.attack for copy in result.copies))
    lines += [
        (label, copy.image, 1 + attacks.index(copy.attack))
        for label, copy in zip(_copy_names(result), result.copies, strict=True)
    ]
    curves = [
        Curve(label, values, *style) for (label, *style), values in zip(lines, cell.curves, strict=True)
    ]
    return curves_chart(f"Signatures by {cell.label}: {cell.verdict}", cell.steps, curves)


def _key(place: int) -> str:
    return f"cell-{place}"


def _mark(cell: Cell) -> str:
    return "!" if cell.verdict == "failed" else cell.verdict + ("" if cell.settled else "?")


def _column_titles(result: ScreenResult) -> dict[str, str]:
    """Narrow titles, with a number for any name that is long or would be mistaken for another."""
    names = dict.fromkeys(concat if transform == DIRECT else transform for concat, transform in result.layout)
    titles = {name: _ABBREVIATIONS.get(name, name) for name in names}
    unfit = [
        name
        for name in names
        if name not in _ABBREVIATIONS and (len(name) > _LONGEST_TITLE or name in _ABBREVIATIONS.values())
    ]
    return titles | {name: f"({number})" for number, name in enumerate(unfit, 1)}


def _legend(result: ScreenResult) -> Bullets:
    items = [
        "P promising: every copy right, and separation > 0.1",
        "L low robustness: neither P nor B",
        "B bad: no copy right, or separation < 0.01",
    ]
    if any(not cell.settled and cell.verdict != "failed" for cell in result.cells):
        items.append("? unsettled: more samples might change the verdict")
    if any(cell.verdict == "failed" for cell in result.cells):
        items.append("! failed")
    if len(result.cells) < len(result.layout) * len({cell.method for cell in result.cells}):
        items.append(f"{MISSING} not run")
    if shortened := [f"{title}={name}" for name, title in _column_titles(result).items() if title != name]:
        items.append(f"Columns: {', '.join(shortened)}")
    return Bullets(items)


def _best(result: ScreenResult) -> Iterator[Block]:
    if best := result.best()[:BEST_SHOWN]:
        titles = ("right", "separation", "margin", "sizes", "CPU")
        yield Heading("Best configurations")
        yield Table(
            [Column("configuration", "name"), Column("", "mark"), *map(Column, titles)],
            [
                [
                    cell.label,
                    Entry(_mark(cell), _TONES[cell.verdict]),
                    *_figures(cell),
                    f"{cell.compressions:,}",
                    duration(cell.cpu_seconds),
                ]
                for cell in best
            ],
        )
        yield Paragraph(
            "Separation is how far apart the originals are; margin is the narrowest lead of a copy's own "
            "original over another. Sizes and CPU are what one cell costs; the whole table took "
            f"{counted(result.compressions, 'compressed size')}.",
            "muted",
        )
    elif result.cells:
        yield Paragraph("No configuration is P or L on these images.", "bad")
    if result.next_command:
        yield Heading("Test the best further")
        yield Command(result.next_command)
    if result.cells:
        yield Heading("To choose a compressor, rank them all on your own images")
        yield Command("ncdbench benchmark FOLDER")


def _figures(cell: Cell) -> list[str]:
    right = MISSING if cell.correct is None else f"{cell.correct}/{cell.total}"
    return [right, decimal(cell.separation), decimal(cell.margin)]


def _copy_names(result: ScreenResult) -> list[str]:
    names = short_names(result.images)
    return [f"{names[result.images[copy.image]]}, {copy.attack}" for copy in result.copies]


def _details(result: ScreenResult) -> Iterator[Detail]:
    first = next(iter(result.best() + result.cells), None)
    for place, cell in enumerate(result.cells):
        verdict = f"{cell.verdict}, {_MEANINGS[cell.verdict]}" if cell.verdict in _MEANINGS else cell.verdict
        yield Detail(f"{cell.label}: {verdict}", list(_evidence(result, cell)), _key(place), cell is first)


def _evidence(result: ScreenResult, cell: Cell) -> Iterator[Block | Chart]:
    if cell.verdict != "failed":
        right, separation, margin = _figures(cell)
        fewer = " (fewer of some copies)" if any(None in curve for curve in cell.curves) else ""
        samples = f"{counted(cell.samples, 'sample')}{fewer}, " if cell.transform != DIRECT else ""
        yield Paragraph(
            f"{right} copies right, separation {separation}, margin {margin}. {samples}"
            f"{counted(cell.compressions, 'compressed size')}, {duration(cell.cpu_seconds)} of CPU."
            + ("" if cell.settled else " Unsettled: more samples might change the verdict.")
        )
    if cell.reason:
        yield Paragraph(cell.reason, "bad")
    if cell.curves:
        yield cell_chart(result, cell)
    if cell.distances:
        names = short_names(result.images)
        measure = "NCD" if cell.transform == DIRECT else "1 - r"
        columns = [Column("copy", "name"), Column("own original", group=f"{measure} to")]
        columns += [Column("nearest other", group=f"{measure} to"), Column("which is", "name")]
        rows = []
        for label, copy, distances in zip(_copy_names(result), result.copies, cell.distances, strict=True):
            others = [
                (distance, names[image])
                for place, (image, distance) in enumerate(zip(result.images, distances, strict=True))
                if place != copy.image and distance is not None
            ]
            nearest, name = min(others, default=(None, MISSING))
            own = distances[copy.image]
            wins = own is not None and nearest is not None and own < nearest
            outcome = Entry("right", "good") if wins else Entry("wrong", "bad")
            rows.append(
                [Entry(label), Entry(decimal(own, 4)), Entry(decimal(nearest, 4)), Entry(name), outcome]
            )
        yield Table([*columns, Column("", "mark")], rows)
