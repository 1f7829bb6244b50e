"""What every result holds: rows of data, and the provenance needed to repeat them."""

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, field
from importlib import import_module
from operator import methodcaller
from pathlib import Path
from typing import Any, ClassVar, Self

import msgspec
import numpy as np

from ncdbench.components import defaults
from ncdbench.distances.direct import DIRECT
from ncdbench.errors import InputError, SpecError
from ncdbench.reports import files, formats
from ncdbench.reports.document import Bullets, Chart, Document, Heading, Paragraph
from ncdbench.reports.provenance import Provenance
from ncdbench.reports.spreadsheet import to_csv

Row = dict[str, Any]

FORMAT, NEWEST_FORMAT = "ncdbench-result", 2
INCOMPLETE = "Incomplete: the run was stopped, and only what had finished is shown."


@dataclass
class Failure:
    method: str
    reason: str


@dataclass
class Configured:
    """Which method a figure belongs to. A baseline has an empty `concat` and `transform`."""

    usual: ClassVar[tuple[str, ...]] = (defaults.SEQUENCE, DIRECT)
    """The layout and transform that go without saying in a label."""

    method: str
    concat: str
    transform: str

    @property
    def label(self) -> str:
        if (self.concat, self.transform) == self.usual:
            return self.method
        return " ".join(part for part in (self.method, self.concat, self.transform) if part)

    def key(self) -> Row:
        return {"method": self.method, "concat": self.concat, "transform": self.transform}


@dataclass(kw_only=True, repr=False)
class Result(ABC):
    """Beside its module, `document.py` has a function named as its kind, and `plots.py` one a plot."""

    kind: ClassVar[str]
    columns: ClassVar[tuple[str, ...]]
    """The keys of each row, in order."""
    total_columns: ClassVar[tuple[str, ...]] = ()
    plots: ClassVar[tuple[str, ...]] = ()
    plots_on_page: ClassVar[bool] = True
    exports: ClassVar[tuple[str, ...]] = ()
    """Extensions of its own, which `export` writes."""

    provenance: Provenance = field(default_factory=Provenance)
    notes: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    complete: bool = True
    """False if the run was stopped."""

    @abstractmethod
    def rows(self) -> list[Row]:
        """Data only, with no totals or timings. A figure that does not exist is None."""

    def total_rows(self) -> list[Row]:
        """A row for each method."""
        raise SpecError(f"a {self.kind} result has no totals; robustness and retrieval have")

    @property
    def format_version(self) -> int:
        """The oldest whose readers would not misread it."""
        return 1

    @property
    def noun(self) -> str:
        """What people call its items."""
        return "file" if self.provenance.settings.get("input") == ["bytes"] else "image"

    def require_format(self, extension: str) -> None:
        """Refuse a format that its kind has, but that this result cannot have."""
        return

    def contradictions(self) -> Iterable[str]:
        """Parts that disagree, as an edited file's may."""
        return ()

    def export(self, extension: str) -> Any:
        """An array for `.npy`, and otherwise text."""
        raise NotImplementedError

    def preview(self) -> Document | None:
        """If it is printed as it grows: the document's start, up to its first table's finished rows."""
        return None

    def merged(self, others: Sequence[Self]) -> "Result":
        """With the others' figures too."""
        raise InputError(f"only benchmarks can be merged, and these are results of {self.kind}")

    def standings(self) -> str | None:
        """If it is a contest: a line on who leads so far."""
        return None

    def describe(self) -> Document:
        document: Document = self._beside("document", self.kind)(self)
        return document

    def charts(self, plot: str | None = None) -> list[Chart]:
        return [
            chart for name in ([plot] if plot else self.plots) for chart in self._beside("plots", name)(self)
        ]

    def _beside(self, module: str, name: str) -> Any:
        """Loaded on use, since plots bring matplotlib."""
        return getattr(import_module(f"{type(self).__module__.rpartition('.')[0]}.{module}"), name)

    def check(self) -> None:
        for problem in self.contradictions():
            raise InputError(f"this {self.kind} result is damaged: {problem}. Run its command again.")

    def document(self) -> Document:
        self.check()
        document = self.describe()
        document.provenance, document.complete = self.provenance, self.complete
        document.charts = self.charts if self.plots_on_page else list
        if self.notes:
            document.blocks += [Heading("Notes"), Bullets(self.notes)]
        if self.failures:
            document.blocks += [
                Heading("Failures"),
                Bullets([f"{each.method}: {each.reason}" for each in self.failures]),
            ]
        if not self.complete:
            document.blocks.append(Paragraph(INCOMPLETE, "bad"))
        return document

    def render(self, format: str, totals: bool = False) -> str:
        """As `table`, `json`, `csv`, `markdown`, `latex` or `html`, ending in a newline.

        With `totals`, CSV holds `total_rows`.
        """
        if format not in formats.TEXT.values():
            raise SpecError(f"unknown format {format!r}. Choose from {', '.join(formats.TEXT.values())}.")
        self.check()
        if format == "json":
            header = {"format": FORMAT, "format_version": self.format_version, "kind": self.kind}
            return (
                msgspec.json.encode(
                    header | msgspec.to_builtins(self, enc_hook=methodcaller("tolist"))
                ).decode()
                + "\n"
            )
        if format != "csv":
            return formats.render(self.document(), format)
        return to_csv(self.total_columns, self.total_rows()) if totals else to_csv(self.columns, self.rows())

    @classmethod
    def check_target(cls, path: str | os.PathLike[str], plot: str | None = None) -> None:
        """Refuse, before any work is done, a file that `save` could not write."""
        files.check_target(path, cls.kind, cls.plots, cls.exports, plot)

    def save(self, path: str | os.PathLike[str], plot: str | None = None, totals: bool = False) -> None:
        """Write the whole file or none of it, in the format that the extension names."""
        self.check_target(path, plot)
        self.require_format(Path(path).suffix.lower())
        self.check()
        if (extension := Path(path).suffix.lower()) in formats.PICTURES:
            failed = ", ".join(dict.fromkeys(failure.method for failure in self.failures))
            remarks = [
                failed and f"Failed: {failed}.",
                "" if self.complete else "Incomplete: the run was stopped.",
            ]
            return files.write(path, formats.picture(self.charts(plot), extension[1:], remarks))
        content = (
            self.export(extension)
            if extension in self.exports
            else self.render(formats.TEXT[extension], totals)
        )
        if isinstance(content, str):
            return files.write(path, content.encode())
        np.save(file := io.BytesIO(), content)
        return files.write(path, file.getvalue())

    def __repr__(self) -> str:
        return self.render("table")

    def _repr_html_(self) -> str:
        return formats.render(self.document(), "notebook")


def has_shape(rows: Sequence[Sized], height: int, width: int) -> bool:
    return len(rows) == height and all(len(row) == width for row in rows)


def optional(values: Any) -> Any:
    """Nested lists, with None for NaN."""
    return np.where(np.isnan(values), np.array(None), values).tolist()


def pick(record: object, columns: tuple[str, ...]) -> Row:
    return {column: getattr(record, column) for column in columns}
