"""Standard output carries the result and nothing else, and a failure to write it is one message."""

import io
import os
import sys
from typing import Any

from ncdbench.errors import NcdbenchError


class _Sink(io.RawIOBase):
    """Keeps the first error and drops the rest, so that a run can still save its files."""

    def __init__(self, descriptor: int | None) -> None:
        self._descriptor = descriptor
        self.error: str | None = None

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._descriptor is not None and os.isatty(self._descriptor)

    def write(self, data: Any) -> int:
        if self._descriptor is None:
            self.error = "it is closed"
        elif not self.error:
            try:
                return os.write(self._descriptor, data)
            except OSError as error:
                self.error = error.strerror
        return len(data)


_guarded: tuple[io.TextIOWrapper, _Sink] | None = None


def guard() -> None:
    global _guarded
    # A closed descriptor's number would go to the next file that is opened, and so would what is printed.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    sys.stderr = sys.stderr or os.fdopen(2, "w")
    sink, encoding = _Sink(os.dup(1) if sys.stdout else None), sys.stdout.encoding if sys.stdout else None
    # A name that the terminal cannot show must not cost the result.
    sys.stdout = io.TextIOWrapper(io.BufferedWriter(sink), encoding, "backslashreplace")
    _guarded = sys.stdout, sink


def divert_prints() -> None:
    """From now on, whatever a plugin or a library prints goes to standard error."""
    if _guarded:
        os.dup2(2, 1)
        sys.stdout = sys.stderr


def check() -> None:
    if _guarded:
        stream, sink = _guarded
        stream.flush()
        if sink.error:
            raise NcdbenchError(f"cannot write to standard output: {sink.error}")
