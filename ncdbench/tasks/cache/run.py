"""What the cache holds."""

import os
import sqlite3
from contextlib import closing, suppress

from ncdbench.engine.cache import SHARES, Cache, cache_files, cache_folder, cache_path, cap_megabytes
from ncdbench.errors import NcdbenchError
from ncdbench.tasks.cache.result import CacheResult


def cache(clear: bool = False) -> CacheResult:
    """Where the cache is and how much it holds, after emptying it if asked."""
    notes: list[str] = []
    entries = size = 0
    if clear:
        with suppress(OSError):
            for outdated in cache_folder().glob("cache-v1.sqlite*"):
                outdated.unlink()
    # Path.exists raises where the folder is forbidden.
    for part in (part for part in SHARES if os.path.exists(cache_path(part))):  # noqa: PTH110
        try:
            with closing(Cache(part, notes.append)) as store:
                if clear:
                    store.clear()
                entries += store.count()
        except sqlite3.Error as error:
            raise NcdbenchError(
                f"cannot clear the cache ({error}). It is safe to delete {cache_folder()}"
            ) from error
        size += sum(path.stat().st_size for path in cache_files(cache_path(part)) if path.exists())
    return CacheResult(str(cache_folder()), entries, round(size / 1e6, 2), cap_megabytes(), notes=notes)
