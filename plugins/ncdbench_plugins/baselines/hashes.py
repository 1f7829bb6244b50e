"""Perceptual hashes, compared by the bits that differ."""

from dataclasses import dataclass

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.api import Image, require
from ncdbench_plugins.baselines.blocks import BlockBaseline, Descriptions, Matrix, hamming_distances
from ncdbench_plugins.extras import NeedsExtra
from ncdbench_plugins.resampling import resize, shrink, to_colour

_PDQ_MEGAPIXELS = 0.5
_PDQ_SHORTEST_SIDE = 5


@dataclass(frozen=True)
class Phash(BlockBaseline):
    """Bits that differ between two perceptual hashes, from the ImageHash library."""

    name = "phash"
    libraries = ("imagehash", "pillow")
    accepted_inputs = ("grey", "colour")
    size: int = 8

    def __post_init__(self) -> None:
        require(2 <= self.size <= 256, "size must be from 2 to 256")

    def load(self) -> None:
        self.prepare(np.zeros((1, 1), np.uint8))

    def prepare(self, image: Image) -> NDArray[np.bool_]:
        import imagehash

        return imagehash.phash(PIL.Image.fromarray(image), self.size).hash

    def distance_matrix(self, candidates: Descriptions, queries: Descriptions) -> Matrix:
        return hamming_distances(candidates, queries)


@dataclass(frozen=True)
class Pdq(NeedsExtra, BlockBaseline):
    """Bits that differ between two of Meta's 256-bit PDQ hashes. Needs the `pdq` extra."""

    name = "pdq"
    extra = "pdq"
    libraries = ("pdqhash", "pillow")
    accepted_inputs = ("grey", "colour")
    by_default = False
    dihedral: bool = False
    """Whether to take the best of the query's eight quarter turns and mirror images."""

    def load(self) -> None:
        self.prepare(np.zeros((1, 1), np.uint8))

    def prepare(self, image: Image) -> NDArray[np.bool_]:
        """A row for each hash, the upright one first."""
        import pdqhash

        image = shrink(image, _PDQ_MEGAPIXELS)
        if min(image.shape[:2]) < _PDQ_SHORTEST_SIDE:  # PDQ gives all such images one hash.
            image = resize(image, 64, 64)
        # The bindings want a writable array, and take it to be in row order without looking.
        pixels = np.array(to_colour(image), order="C")
        hashes, _quality = (pdqhash.compute_dihedral if self.dihedral else pdqhash.compute)(pixels)
        return np.array(hashes, bool, ndmin=2)

    def distance_matrix(self, candidates: Descriptions, queries: Descriptions) -> Matrix:
        upright = [hashes[0] for hashes in candidates]
        turns = [hamming_distances(upright, turn) for turn in np.array(queries).swapaxes(0, 1)]
        return np.asarray(np.min(turns, axis=0))
