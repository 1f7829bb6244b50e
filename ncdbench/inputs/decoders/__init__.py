"""One module a format, imported when first needed. Its `frames(stream)` yields a `Picture` for each frame."""

import io
import os
from collections.abc import Hashable
from dataclasses import dataclass
from typing import IO

from ncdbench.inputs.sources import stamp


@dataclass(frozen=True)
class Stream:
    file: IO[bytes]
    identity: Hashable
    """Changes whenever the content does."""
    format: str = ""
    page: int | None = None
    """From 1. With none, a TIFF's pages are its frames."""
    pixels: int | None = None
    """How many would be enough, for a decoder that is quicker at a reduced size."""

    @classmethod
    def holding(cls, content: bytes) -> "Stream":
        return cls(io.BytesIO(content), (len(content), hash(content)))

    @classmethod
    def on(cls, file: IO[bytes]) -> "Stream":
        status = os.fstat(file.fileno())
        return cls(file, (status.st_dev, stamp(status)))

    def content(self) -> bytes:
        self.file.seek(0)
        return self.file.read()
