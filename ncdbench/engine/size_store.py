"""Sizes in the cache. Those that start with one item lie in a few entries, each an array."""

import hashlib
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Method
from ncdbench.components.identity import Chosen
from ncdbench.engine.blocks import Jobs, Places
from ncdbench.engine.engine import Engine
from ncdbench.engine.execution import core_hash
from ncdbench.engine.protocol import ALONE
from ncdbench.inputs.item import Item

RECORD = np.dtype([("id", "<u8"), ("value", "<f8"), ("seconds", "<f4")])

LOOKUP_SECONDS = 2e-6
"""About what it costs to store a size and look it up. Quicker jobs are not stored."""


def item_key(method: Chosen[Method], what: str, item: Item) -> bytes:
    return hashlib.sha256(f"{core_hash()}|{method.identity}|{what}|{item.digest}".encode()).digest()[:16]


class SizeStore:
    def __init__(self, engine: Engine, jobs: Jobs) -> None:
        self._jobs = jobs
        self._caches = [engine.cache(part, jobs.lasting) for part in ("items", "pairs")]
        first = jobs.table["first"]
        self._entries = np.where(first == ALONE, 2 * jobs.table["second"], 2 * first + 1)

    def _key(self, entry: int) -> bytes:
        return item_key(self._jobs.method, "pairs" if entry % 2 else "alone", self._jobs.items[entry // 2])

    def known(self) -> NDArray[np.void]:
        """All that is stored beside these jobs, theirs or not."""
        entries = np.flatnonzero(np.bincount(self._entries)).tolist()
        stored = [
            value
            for part, cache in enumerate(self._caches)
            for _, value in cache.get_many([self._key(entry) for entry in entries if entry % 2 == part])
        ]
        return np.frombuffer(b"".join(stored), RECORD)

    def put(self, places: Places, values: NDArray[np.float64], seconds: NDArray[np.float32]) -> None:
        if not (worth := ~np.isnan(values) & (seconds > LOOKUP_SECONDS)).any():
            return
        records = np.rec.fromarrays([self._jobs.ids[places], values, seconds], RECORD)[worth].view(np.ndarray)
        entries = self._entries[places][worth]
        for start, end in pairwise([0, *np.flatnonzero(np.diff(entries)) + 1, len(entries)]):
            self._caches[entries[start] % 2].put(self._key(entries[start]), records[start:end].tobytes())
