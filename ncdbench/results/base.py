"""What every result holds: rows of data, and the provenance needed to repeat them."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

Row = dict[str, Any]
Verdict = Literal["P", "L", "B", "failed"]

DIRECT = "direct"
"""The `transform` of a plain distance."""


@dataclass
class Input:
    name: str
    sha256: str
    """Of the size and the grey pixels, after `--prepare`."""
    width: int
    height: int


@dataclass
class Failure:
    method: str
    reason: str


@dataclass
class Provenance:
    command: str = ""
    """A shell command that repeats the run."""
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: list[Input] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)


@dataclass
class Configured:
    """Which method a figure belongs to. A baseline has an empty `concat` and `transform`."""

    method: str
    concat: str
    transform: str

    @property
    def label(self) -> str:
        return " ".join(part for part in (self.method, self.concat, self.transform) if part)

    def key(self) -> Row:
        return {"method": self.method, "concat": self.concat, "transform": self.transform}


@dataclass(kw_only=True, repr=False)
class Result(ABC):
    kind: ClassVar[str]
    columns: ClassVar[tuple[str, ...]]
    """The keys of each row, in order."""

    provenance: Provenance = field(default_factory=Provenance)
    notes: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    complete: bool = True
    """False if the run was stopped."""

    @abstractmethod
    def rows(self) -> list[Row]:
        """Data only, with no totals or timings. A figure that does not exist is None."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write in the format that the extension names."""
        from ncdbench import reports

        reports.save(self, path)

    def __repr__(self) -> str:
        from ncdbench import reports

        return reports.render(self, "table")

    def _repr_html_(self) -> str:
        from ncdbench import reports

        return reports.notebook_html(self)


def pick(record: object, columns: tuple[str, ...]) -> Row:
    return {column: getattr(record, column) for column in columns}
