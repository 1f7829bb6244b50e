"""`duplicates` as a document."""

from collections import Counter
from collections.abc import Sequence

from ncdbench.reports.document import (
    Column,
    Detail,
    Document,
    Entry,
    Heading,
    Paragraph,
    Strip,
    Table,
    Thumbnail,
    Tone,
)
from ncdbench.reports.text import MISSING, counted, short_names
from ncdbench.tasks.duplicates.result import DuplicatesResult, Group, Picture

_COLUMNS = [Column("relation", "name"), Column("pixels"), Column("file"), Column("image", "name")]
_TONES: dict[str, Tone] = {"identical": "good", "same": "good", "edited": "fair"}


def duplicates(result: DuplicatesResult) -> Document:
    document = Document("Duplicates: which pictures are copies of each other?", [Paragraph(_summary(result))])
    names = short_names(result.pictures)
    for number, group in enumerate(result.groups, 1):
        members = [(group.original, _title(group)), *((copy.image, copy.relation) for copy in group.copies)]
        rows: list[list[Entry | str]] = [
            [Entry(role, _TONES.get(role, "plain")), *_sizes(result.pictures[name]), names[name]]
            for name, role in members
        ]
        pictures = Detail("Pictures", _strips(group, result.pictures, names), shown=True)
        document.blocks += [Heading(f"Group {number}"), Table(_COLUMNS, rows), pictures]
    return document


def _summary(result: DuplicatesResult) -> str:
    among = f"among {counted(result.images, 'image')}"
    if not result.groups:
        return f"No copies were found {among}." if result.complete else f"The search {among} did not finish."
    counts = Counter(relation for _, relation in {(row["image"], row["relation"]) for row in result.rows()})
    found = ", ".join(f"{counts[relation]:,} {relation}" for relation in _TONES)
    text = f"{counted(len(result.groups), 'group')} {among}: {found}. No file was changed."
    return text + " An edited copy differs from its original, and which came first is a guess." * (
        "edited" in counts
    )


def _title(group: Group) -> str:
    return "original" if all(copy.relation == "edited" for copy in group.copies) else "best copy"


def _sizes(picture: Picture) -> tuple[str, str]:
    size = picture.file_bytes
    file = (
        f"{size / 1e6:.1f} MB" if size >= 999_500 else f"{size / 1e3:.0f} kB" if size >= 1000 else f"{size} B"
    )
    return f"{picture.width}x{picture.height}", file if size else MISSING


def _strips(group: Group, pictures: dict[str, Picture], names: dict[str, str]) -> list[Strip]:
    def shown(name: str, role: str, outline: Sequence[Sequence[float]] = ()) -> Thumbnail:
        picture = pictures[name]
        caption = Entry(", ".join((role, *_sizes(picture))))
        return Thumbnail(names[name], picture.thumbnail, caption, outline, picture.width / picture.height)

    alike = [shown(copy.image, copy.relation) for copy in group.copies if copy.relation != "edited"]
    edits = [
        [shown(group.original, "original", copy.original_outline), shown(copy.image, "edited", copy.outline)]
        for copy in group.copies
        if copy.relation == "edited"
    ]
    rows = [[shown(group.original, "best copy"), *alike]] * bool(alike) + edits
    return [Strip(row, large=True) for row in rows]
