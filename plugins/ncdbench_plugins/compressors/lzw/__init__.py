"""Distances between LZW dictionaries: NDD (Macedonas et al. 2008) and FCD (Cerra and Datcu 2012)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Compressor, Image, Measure, TableCompressor, hookimpl, require


@dataclass(frozen=True)
class Lzw(TableCompressor):
    """Counts the phrases of an LZW dictionary, not bits. A pair's is the union of the two."""

    name = "lzw"
    libraries = ("numba",)
    accepted_inputs = ("grey", "colour", "bytes")
    default_measure = "ncd"
    speed = 50.0
    pair_seconds = 2e-5
    by_default = False
    levels: int = 256
    """Values are first cut to this many even steps."""

    def __post_init__(self) -> None:
        require(2 <= self.levels <= 256, "levels must be from 2 to 256")

    def load(self) -> None:
        table = self.table(np.zeros((1, 1), np.uint8))
        self.joint_bits([table], [table])

    def table(self, image: Image) -> NDArray[np.uint64]:
        """A hash of each phrase: every value that occurs, and every string that LZW adds, reading by rows."""
        from ncdbench_plugins.compressors.lzw.kernel import phrases

        steps = (np.arange(256) * self.levels // 256).astype(np.uint8)
        return phrases(steps[image.ravel()])

    def table_bits(self, table: NDArray[Any]) -> float:
        return float(len(table))

    def joint_bits(self, firsts: Sequence[NDArray[Any]], seconds: Sequence[NDArray[Any]]) -> NDArray[Any]:
        from ncdbench_plugins.compressors.lzw.kernel import shared_phrases

        apart = np.add.outer([len(table) for table in firsts], [len(table) for table in seconds])
        return np.asarray(apart - shared_phrases(firsts, seconds), np.float64)


@dataclass(frozen=True)
class Fcd(Measure):
    """(C(ab) - C(b)) / C(a). With `lzw`, the share of a's phrases that b lacks (Cerra and Datcu 2012)."""

    name = "fcd"
    sizes = ("a", "b", "ab")
    query_first = True

    def distance(self, bits: Callable[[str], NDArray[np.float64]]) -> NDArray[np.float64]:
        return (bits("ab") - bits("b")) / bits("a")


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Lzw]


@hookimpl
def ncdbench_measures() -> list[type[Measure]]:
    return [Fcd]
