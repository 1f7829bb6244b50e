"""Tables in a fixed number of columns of text, with nothing cut off.

Rich's tables measure every row before they print one, and shorten what does not fit. Here titles wrap, a long
name takes a line of its own, and columns that still do not fit move to a further panel.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

from rich.cells import cell_len
from rich.text import Text

from ncdbench.reports.document import Column, Entry, Table
from ncdbench.reports.text import printable

STYLES = {"plain": "", "good": "bold green", "fair": "yellow", "bad": "red", "muted": "dim"}

_GAP = 2
_NARROWEST_NAME = 12
_NARROWEST_LAST = 24


def wrap(text: str, width: int) -> list[str]:
    """Break at spaces only, so that a long name can still be copied."""
    lines: list[str] = []
    for word in printable(text).split(" "):
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@dataclass
class Slot:
    """A column, and the width that it gets."""

    place: int
    column: Column
    width: int

    def title_lines(self) -> list[str]:
        return wrap(self.column.title, self.width)

    def pad(self, text: str, style: str = "") -> Text:
        room = " " * (self.width - cell_len(text))
        parts = (room, (text, style)) if self.column.content == "number" else ((text, style), room)
        return Text.assemble(*parts)


@dataclass
class Panel:
    """The first column, and as many of the others as fit beside it."""

    slots: list[Slot]
    page_width: int

    def header(self) -> Iterator[Text]:
        runs = [
            (title, _span(list(run))) for title, run in groupby(self.slots, lambda slot: slot.column.group)
        ]
        if any(title for title, _ in runs):
            yield _join(
                [Text(printable(title) + " " * (span - _length(title)), "bold") for title, span in runs]
            )
        titles = [slot.title_lines()[::-1] for slot in self.slots]
        for line in reversed(list(zip_longest(*titles, fillvalue=""))):
            yield _join([slot.pad(text, "bold") for slot, text in zip(self.slots, line, strict=True)])
        yield _join([Text("-" * span, "dim") for _, span in runs])

    def row(self, row: Sequence[Entry]) -> Iterator[Text]:
        above: list[Text] = []
        beside: list[list[Text]] = []
        below: list[Text] = []
        for slot in self.slots:
            entry = row[slot.place]
            style = f"bold {STYLES[entry.tone]}" if entry.strong else STYLES[entry.tone]
            lines = (
                wrap(entry.text, slot.width) if slot.column.content == "prose" else [printable(entry.text)]
            )
            if max(map(cell_len, lines)) <= slot.width:
                beside.append([slot.pad(line, style) for line in lines])
                continue
            beside.append([slot.pad("")])
            if slot.place == 0:
                above += [Text(line, style) for line in wrap(entry.text, self.page_width)]
            else:
                below += [Text(f"  {line}", style) for line in wrap(entry.text, self.page_width - 2)]
        yield from above
        for parts in zip_longest(*beside):
            yield _join([part or slot.pad("") for slot, part in zip(self.slots, parts, strict=True)])
        yield from below


def panels(table: Table, width: int) -> list[Panel]:
    return [Panel(_under_groups(slots), width) for slots in _fit(table, width)]


def _fit(table: Table, width: int) -> list[list[Slot]]:
    roomy = _measure(table, wrap_titles=False)
    if _span(_under_groups(roomy)) <= width:
        return [roomy]
    first, *others = _measure(table, wrap_titles=True)
    natural = others[-1].width if others else 0
    elastic = bool(others) and others[-1].column.content in ("name", "prose")
    if elastic:
        others[-1].width = min(natural, _NARROWEST_LAST)
    beside = width - _GAP - _span(_under_groups(others))
    if beside >= min(first.width, _NARROWEST_NAME):
        first.width = min(first.width, beside)
        if elastic:
            others[-1].width = min(natural, others[-1].width + beside - first.width)
        return [[first, *others]]
    first.width = min(first.width, max(width * 2 // 5, _longest_word(first.column.title)))
    return [[first, *part] for part in _split(others, width - _GAP - first.width)]


def _measure(table: Table, wrap_titles: bool) -> list[Slot]:
    slots = []
    for place, column in enumerate(table.columns):
        title = _longest_word(column.title) if wrap_titles else _length(column.title)
        # A column with a reserve keeps its width as rows arrive.
        entries = column.reserve or max((_length(row[place].text) for row in table.rows), default=0)
        slots.append(Slot(place, column, max(title, entries)))
    return slots


def _under_groups(slots: list[Slot]) -> list[Slot]:
    """The slots, widened where a group's title is longer than its columns."""
    widened = []
    for title, run in groupby(slots, lambda slot: slot.column.group):
        *rest, last = members = list(run)
        widened += [
            *rest,
            Slot(last.place, last.column, last.width + max(0, _length(title) - _span(members))),
        ]
    return widened


def _split(slots: list[Slot], width: int) -> list[list[Slot]]:
    """Runs that each fit, keeping a group together where it can be."""
    units: list[list[Slot]] = []
    for title, run in groupby(slots, lambda slot: slot.column.group):
        members = list(run)
        units += [members] if title and _span(members) <= width else [[slot] for slot in members]
    parts: list[list[Slot]] = [[]]
    for unit in units:
        if parts[-1] and _span(_under_groups(parts[-1] + unit)) > width:
            parts.append([])
        parts[-1] += unit
    return parts


def _length(text: str) -> int:
    return cell_len(printable(text))


def _longest_word(text: str) -> int:
    return max(map(_length, text.split(" ")))


def _span(slots: list[Slot]) -> int:
    return sum(slot.width + _GAP for slot in slots) - _GAP


def _join(parts: list[Text]) -> Text:
    line = Text(" " * _GAP).join(parts)
    line.rstrip()
    return line
