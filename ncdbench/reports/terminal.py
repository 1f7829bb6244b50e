"""Documents as lines of text. Nothing is ever redrawn, so a pipe gets what a terminal does."""

from collections.abc import Iterable, Iterator
from itertools import chain

from rich.console import Console
from rich.text import Text

from ncdbench.reports.document import Block, Bullets, Command, Document, Heading, Paragraph, Table
from ncdbench.reports.grid import STYLES, Panel, panels, wrap
from ncdbench.reports.text import printable

PLAIN_WIDTH = 80


def plain(document: Document) -> str:
    return "".join(f"{line.plain}\n" for line in _document(document, PLAIN_WIDTH))


class Printer:
    """Prints one document, whose first table may arrive a few rows at a time."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._width = console.width
        self._begun = False
        self._printed: set[str] = set()

    def update(self, preview: Document) -> None:
        *opening, table = preview.printed()
        assert isinstance(table, Table)
        panel = panels(table, self._width)[0]
        if not self._begun:
            self._print(
                chain(_document(Document(preview.title, [*opening]), self._width), [Text()], panel.header())
            )
            self._begun = True
        self._print(line for row in table.rows if row[0].text not in self._printed for line in panel.row(row))
        self._printed.update(row[0].text for row in table.rows)

    def finish(self, document: Document) -> None:
        if not self._begun:
            self._print(_document(document, self._width))
            return
        blocks = document.printed()
        place, table = next((place, each) for place, each in enumerate(blocks) if isinstance(each, Table))
        begun, *further = panels(table, self._width)
        self._print(line for row in table.rows if row[0].text not in self._printed for line in begun.row(row))
        self._print(line for panel in further for line in (Text(), *_panel(panel, table)))
        self._print(_blocks(blocks[place + 1 :], self._width))

    def _print(self, lines: Iterable[Text]) -> None:
        if batch := list(lines):
            self._console.print(Text("\n").join(batch), soft_wrap=True)


def _document(document: Document, width: int) -> Iterator[Text]:
    yield from (Text(line, "bold") for line in wrap(document.title, width))
    yield from _blocks(document.printed(), width)


def _blocks(blocks: list[Block], width: int) -> Iterator[Text]:
    after_heading = False
    for block in blocks:
        if not after_heading:
            yield Text()
        yield from _block(block, width)
        after_heading = isinstance(block, Heading)


def _block(block: Block, width: int) -> Iterator[Text]:
    match block:
        case Heading():
            yield from (Text(line, "bold") for line in wrap(block.text, width))
        case Paragraph():
            yield from (Text(line, STYLES[block.tone]) for line in wrap(block.text, width))
        case Bullets():
            for item in block.items:
                first, *rest = wrap(item, width - 4)
                yield Text(f"  {first}")
                yield from (Text(f"    {line}") for line in rest)
        case Command():
            yield Text(f"  {printable(block.text)}", "cyan")
        case Table():
            for place, panel in enumerate(panels(block, width)):
                yield from [Text()] if place else []
                yield from _panel(panel, block)


def _panel(panel: Panel, table: Table) -> Iterator[Text]:
    yield from panel.header()
    for row in table.rows:
        yield from panel.row(row)
