"""A result described once, in blocks that every human format can render.

All text here is plain. Each format escapes it in its own way.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal

from ncdbench.reports.provenance import Provenance

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

_LONGEST_WORD = 24

Look = dict[str, Any]
Tone = Literal["plain", "good", "fair", "bad", "muted"]
Content = Literal["name", "number", "mark", "prose"]


@dataclass(frozen=True)
class Column:
    title: str
    content: Content = "number"
    group: str = ""
    """A title over neighbouring columns."""
    reserve: int = 0
    """Room for entries that are still to come."""


@dataclass(frozen=True)
class Entry:
    text: str
    tone: Tone = "plain"
    """Only ever repeats what the text says, since colour may be absent."""
    opens: str = ""
    """The key of the `Detail` behind it."""
    strong: bool = False
    """Set in bold."""


class Table:
    """The first column names the row. Only LaTeX has the caption, for a table that is pasted into a paper."""

    def __init__(
        self, columns: Sequence[Column], rows: Sequence[Sequence[Entry | str]], caption: str = ""
    ) -> None:
        self.columns, self.caption = list(columns), caption
        self.rows = [[Entry(each) if isinstance(each, str) else each for each in row] for row in rows]

    def groups(self) -> list[tuple[str, int]]:
        """Each group's title and number of columns; nothing if no column is in a group."""
        titles = [column.group for column in self.columns]
        return [(title, len(list(run))) for title, run in groupby(titles)] if any(titles) else []


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Command:
    """Kept on one line, to be copied."""

    text: str


@dataclass
class Chart:
    title: str
    draw: Callable[["SubFigure"], None]
    height: float = 3.6
    """In inches, without the title and the legend."""
    legend: list[tuple[str, Look]] = field(default_factory=list)
    redraws: bool = False
    """Whether `draw` replaces the lines on the axes that it finds, so that charts can share a frame."""


@dataclass(frozen=True)
class Thumbnail:
    name: str
    jpeg: bytes | None
    caption: Entry
    outline: Sequence[Sequence[float]] = ()
    """The corners of a region to mark, as fractions of the width and height."""
    aspect: float = 1.0
    """Width over height, which places the outline."""


@dataclass(frozen=True)
class Strip:
    """A query, then its hits."""

    thumbnails: Sequence[Thumbnail]
    large: bool = False
    title: str = ""
    """Strips that have one are short, and stand side by side."""


@dataclass(frozen=True)
class Detail:
    """Blocks that would swamp a printed page, so only HTML has them."""

    title: str
    blocks: Sequence["Block | Chart | Strip"]
    key: str = ""
    """If set, it shows while the entry that `opens` it is chosen. Otherwise it folds."""
    shown: bool = False


Block = Table | Heading | Paragraph | Bullets | Command


@dataclass
class Document:
    title: str
    blocks: list[Block | Detail] = field(default_factory=list)
    charts: Callable[[], list[Chart]] = list
    """Those that a page shows. Only then are they made."""
    provenance: Provenance = field(default_factory=Provenance)
    complete: bool = True
    conclusion: list[Block] = field(default_factory=list)
    """Goes where the eye lands: last in print, and first on a page."""

    def printed(self) -> list[Block]:
        return [block for block in self.blocks if not isinstance(block, Detail)] + self.conclusion


def column_titles(names: Sequence[str]) -> tuple[list[str], list[Bullets]]:
    """The titles, with a number for each name that cannot wrap, and the key to any such numbers."""
    long = dict.fromkeys(name for name in names if max(map(len, name.split(" "))) > _LONGEST_WORD)
    numbers = {name: f"({number})" for number, name in enumerate(long, 1)}
    key = [f"{number} {name}" for name, number in numbers.items()]
    return [numbers.get(name, name) for name in names], [Bullets(key)] if key else []
