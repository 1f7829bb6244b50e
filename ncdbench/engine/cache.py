"""Values by key, in SQLite. Any trouble with the file costs time, never a result."""

import math
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from ncdbench.errors import SpecError

SHARES = {"items": 0.75, "pairs": 0.25}
"""Each has its own file and share of the cap, so that pairs never push out what is known of single items."""

_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS entries (key BLOB NOT NULL, value BLOB NOT NULL);"
    "CREATE INDEX IF NOT EXISTS by_key ON entries (key)"
)
_KEYS_A_QUERY = 500
_FLUSH_SECONDS = 0.5
_BUSY_SECONDS = 5
_MAX_PENDING_BYTES = 32 << 20


def cache_folder() -> Path:
    return Path(os.environ.get("NCDBENCH_CACHE_DIR") or platformdirs.user_cache_path("ncdbench")).expanduser()


def cache_path(part: str) -> Path:
    return cache_folder() / f"{part}-v2.sqlite"


def cache_files(database: Path) -> list[Path]:
    return [Path(f"{database}{suffix}") for suffix in ("", "-journal")]


def cap_megabytes() -> float:
    text = os.environ.get("NCDBENCH_CACHE_MB") or "1000"
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise SpecError(f"NCDBENCH_CACHE_MB must be a number of megabytes, not {text!r}")


def _checksum(key: bytes, value: bytes) -> bytes:
    """SQLite does not notice a changed byte inside a row."""
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(4)


class Cache:
    """With no part of `SHARES` it is private, and lasts until it is closed. A key can hold many values."""

    def __init__(self, part: str | None, notify: Callable[[str], None] = lambda message: None) -> None:
        self._path, self._notify = cache_path(part) if part else None, notify
        self._cap = cap_megabytes() * 1e6 * SHARES.get(part or "", 1)
        self._pending: dict[bytes, list[bytes]] = {}
        self._pending_bytes = 0
        self._flush_at = time.monotonic() + _FLUSH_SECONDS
        self._replaced = False
        self._open()

    def _open(self) -> None:
        try:
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._database = sqlite3.connect(self._path or "", timeout=_BUSY_SECONDS, check_same_thread=False)
            # SQLite's default journal, since WAL needs shared memory, which network file systems lack.
            self._database.executescript(
                "PRAGMA synchronous = OFF; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA cache_size = -32000;"
                + _SCHEMA
            )
        except (sqlite3.Error, OSError) as error:
            self._recover(error)

    def _recover(self, error: Exception) -> None:
        """Start a damaged file afresh; after any other trouble, go on without it."""
        if hasattr(self, "_database"):
            self._database.close()
        if self._path is None:
            self._database = sqlite3.connect(":memory:", check_same_thread=False)
            self._database.executescript(_SCHEMA)
            return
        if _is_damage(error) and not self._replaced:
            self._notify(f"the cache in {self._path.parent} was damaged, and starts afresh")
            self._replaced = True
            for file in cache_files(self._path):
                with suppress(OSError):
                    file.unlink()
        else:
            self._notify(f"cannot use the cache in {self._path.parent} ({error}); new sizes will not be kept")
            self._path = None
        self._open()

    def get_many(self, keys: Sequence[bytes]) -> list[tuple[bytes, bytes]]:
        """Each value of each key, with its key."""
        found = []
        try:
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                query = (
                    f"SELECT key, CAST(value AS BLOB) FROM entries WHERE key IN ({','.join('?' * len(some))})"
                )
                for key, stored in self._database.execute(query, some):
                    if isinstance(key, bytes) and stored and stored[:4] == _checksum(key, stored[4:]):
                        found.append((key, stored[4:]))
        except sqlite3.Error as error:
            if not _is_busy(error):
                self._recover(error)
        return found + [(key, value) for key in keys for value in self._pending.get(key, ())]

    def put(self, key: bytes, value: bytes) -> None:
        self._pending.setdefault(key, []).append(value)
        self._pending_bytes += len(value) + 100
        self.flush_if_due()

    def flush_if_due(self) -> None:
        if time.monotonic() > self._flush_at or self._pending_bytes > _MAX_PENDING_BYTES:
            self.flush()

    def flush(self) -> None:
        self._flush_at = time.monotonic() + _FLUSH_SECONDS
        if not self._pending:
            return
        try:
            with self._database:
                rows = (
                    (key, _checksum(key, value) + value)
                    for key, values in self._pending.items()
                    for value in values
                )
                self._database.executemany("INSERT INTO entries VALUES (?, ?)", rows)
            self._pending, self._pending_bytes = {}, 0
            if self._path:
                self._evict()
        except sqlite3.Error as error:
            if _is_busy(error) and self._pending_bytes <= _MAX_PENDING_BYTES:
                self._flush_at += 5
            else:
                self._recover(error)

    def _evict(self) -> None:
        """The oldest quarter goes, as often as it takes."""
        in_use = (
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        while self._database.execute(in_use).fetchone()[0] > self._cap and (count := self.count()):
            with self._database:
                oldest = "SELECT rowid FROM entries ORDER BY rowid LIMIT ?"
                self._database.execute(f"DELETE FROM entries WHERE rowid IN ({oldest})", (count // 4 + 1,))
            self._database.executescript("PRAGMA incremental_vacuum")

    def count(self) -> int:
        try:
            return int(self._database.execute("SELECT count(*) FROM entries").fetchone()[0])
        except sqlite3.Error as error:
            self._recover(error)
            return 0

    def clear(self) -> None:
        """In place, so that a run that shares the file carries on."""
        self._database.executescript("DELETE FROM entries; VACUUM")

    def close(self) -> None:
        self.flush()
        self._database.close()


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0) or 0) & 0xFF


def _is_busy(error: Exception) -> bool:
    return _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def _is_damage(error: Exception) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
