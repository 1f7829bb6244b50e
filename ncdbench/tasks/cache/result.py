"""The result of `cache`."""

from dataclasses import dataclass

from ncdbench.reports.document import Bullets, Document
from ncdbench.runs.result import Result, Row, pick


@dataclass(repr=False)
class CacheResult(Result):
    kind = "cache"
    columns = ("folder", "entries", "megabytes", "cap_megabytes")

    folder: str
    entries: int
    megabytes: float
    cap_megabytes: float

    def rows(self) -> list[Row]:
        return [pick(self, self.columns)]

    def describe(self) -> Document:
        size = f"Size: {self.megabytes:,.1f} MB, of at most {self.cap_megabytes:,g} MB"
        return Document("Cache", [Bullets([f"Folder: {self.folder}", f"Entries: {self.entries:,}", size])])
