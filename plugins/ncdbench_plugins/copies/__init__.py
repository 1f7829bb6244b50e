"""`copies`: shortlist, align, then let compression decide. docs/copies.md describes it."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Baseline, CopyFinder, Image, Verdict, hookimpl

# OpenCV, FAISS and Numba are imported on use, since listing the plugins should not wait for them.


@dataclass(frozen=True)
class Copies(CopyFinder):
    """What `match` and `duplicates` use: SIFT points align two pictures, and `patch`'s model judges them."""

    name = "copies"
    libraries = ("faiss-cpu", "numba", "numpy", "opencv-python-headless", "pillow")
    by_default = False
    feature_pixels = 1 << 16
    verdict_pixels = 3_000_000

    def version(self) -> str:
        table = (resources.files(__name__) / "projection.npy").read_bytes()
        return f"{super().version()}, projection {zlib.crc32(table):08x}"

    def load(self) -> None:
        import cv2

        from ncdbench_plugins.copies.savings import savings

        cv2.setNumThreads(1)
        savings(blank := np.zeros((8, 8), np.float32), blank, line_art=False)

    def seconds(self, pixels: int) -> float:
        return 0.002

    def prepare(self, image: Image) -> NDArray[Any]:
        from ncdbench_plugins.copies.features import describe

        return describe(image)

    def shortlist(
        self, queries: Sequence[NDArray[Any]], candidates: Sequence[NDArray[Any]], count: int, reach: str
    ) -> Iterator[Sequence[int]]:
        from ncdbench_plugins.copies.shortlist import shortlist

        return shortlist(queries, candidates, count, reach)

    def distance(self, candidate: NDArray[Any], query: NDArray[Any]) -> float:
        from ncdbench_plugins.copies.alignment import alignments
        from ncdbench_plugins.copies.features import records

        return float(next(alignments(*records([candidate, query])), None) is None)

    def judge(self, images: Sequence[Image], features: Sequence[NDArray[Any]]) -> Verdict:
        from ncdbench_plugins.copies.features import records
        from ncdbench_plugins.copies.verdict import judge

        first, second = records(features)
        return judge(images[0], first, images[1], second)


@hookimpl
def ncdbench_baselines() -> list[type[Baseline]]:
    return [Copies]
