"""The result of `duplicates`."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ncdbench.api import Relation
from ncdbench.runs.result import Result, Row


@dataclass
class Picture:
    width: int
    height: int
    file_bytes: int
    thumbnail: bytes
    """A small JPEG."""


@dataclass
class Copy:
    image: str
    relation: Relation
    outline: list[list[float]] = field(default_factory=list)
    """Of an edited copy: the corners of the shared region, as fractions of its width and height."""
    original_outline: list[list[float]] = field(default_factory=list)


@dataclass
class Group:
    original: str
    """The best copy. Each of the others was compared with it, and never only with one another."""
    copies: list[Copy]


@dataclass(repr=False)
class DuplicatesResult(Result):
    kind = "duplicates"
    columns = ("group", "image", "original", "relation")

    images: int
    groups: list[Group] = field(default_factory=list)
    pictures: dict[str, Picture] = field(default_factory=dict)
    """Of every image in a group, by name."""

    @property
    def format_version(self) -> int:
        return 2

    def rows(self) -> list[Row]:
        return [
            dict(zip(self.columns, (number, copy.image, group.original, copy.relation), strict=True))
            for number, group in enumerate(self.groups, 1)
            for copy in group.copies
        ]

    def contradictions(self) -> Iterable[str]:
        for row in self.rows():
            for name in (row["image"], row["original"]):
                if (
                    name not in self.pictures
                    or min(self.pictures[name].width, self.pictures[name].height) < 1
                ):
                    yield f"it has no size for {name}"
