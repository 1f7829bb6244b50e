"""SIFT points that agree on one homography (Lowe 2004), by OpenCV."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image, require
from ncdbench_plugins.baselines.blocks import BlockBaseline, Descriptions, Matrix
from ncdbench_plugins.resampling import shrink, to_grey

_DESCRIPTOR_BYTES = 128
_LOWES_RATIO = 0.75
_INLIER_PIXELS = 5.0
_HOMOGRAPHY_POINTS = 4


@dataclass(frozen=True)
class Sift(BlockBaseline):
    """1 / (1 + n), where n matched SIFT points agree on a homography."""

    name = "sift"
    libraries = ("opencv-python-headless", "pillow")
    accepted_inputs = ("grey", "colour")
    by_default = False
    points: int = 400
    megapixels: float = 0.5
    """A larger image is shrunk to this."""

    def __post_init__(self) -> None:
        require(4 <= self.points <= 10_000, "points must be from 4 to 10000")
        require(self.megapixels >= 0.001, "megapixels must be at least 0.001")

    def load(self) -> None:
        import cv2

        cv2.setNumThreads(1)

    def seconds(self, pixels: int) -> float:
        return 4e-9 * self.points**2

    def prepare(self, image: Image) -> NDArray[np.uint8]:
        """A row of bytes for each point: its descriptor, then its place as two floats."""
        import cv2

        grey = np.ascontiguousarray(shrink(to_grey(image), self.megapixels))
        found, descriptors = cv2.SIFT.create(self.points).detectAndCompute(grey, None)
        if not found:
            return np.empty((0, _DESCRIPTOR_BYTES + 8), np.uint8)
        places = np.array([point.pt for point in found], "<f4")
        # OpenCV keeps every point that ties with the last, which on a regular pattern is thousands.
        strongest = np.argsort([-point.response for point in found], kind="stable")[: self.points]
        return np.hstack([descriptors.astype(np.uint8), places.view(np.uint8)])[strongest]

    def distance_matrix(self, candidates: Descriptions, queries: Descriptions) -> Matrix:
        columns = [_unpacked(query) for query in queries]
        inliers = [[_inliers(row, column) for column in columns] for row in map(_unpacked, candidates)]
        return 1 / (1 + np.array(inliers, np.float64))


class _Points(NamedTuple):
    descriptors: NDArray[np.float32]
    half_squares: NDArray[np.float32]
    places: NDArray[np.float32]


def _unpacked(rows: NDArray[np.uint8]) -> _Points:
    descriptors = rows[:, :_DESCRIPTOR_BYTES].astype(np.float32)
    places = rows[:, _DESCRIPTOR_BYTES:].copy().view("<f4")
    return _Points(descriptors, np.vecdot(descriptors, descriptors) / 2, places)


def _inliers(candidate: _Points, query: _Points) -> int:
    import cv2

    if len(candidate.places) < 2 or not len(query.places):
        return 0
    sources, targets = _matches(candidate, query)
    if len(sources) <= _HOMOGRAPHY_POINTS:  # So few always agree.
        return len(sources)
    _, agree = cv2.findHomography(
        query.places[sources], candidate.places[targets], cv2.RANSAC, _INLIER_PIXELS
    )
    return max(_HOMOGRAPHY_POINTS, int(np.count_nonzero(agree)))


def _matches(candidate: _Points, query: _Points) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The query's points that pass the ratio test, and their partners.

    One matrix product finds what OpenCV's brute-force matcher does, sooner. Its sums are exact.
    """
    closeness = query.descriptors @ candidate.descriptors.T
    closeness -= candidate.half_squares
    each, nearest = np.arange(len(closeness)), closeness.argmax(axis=1)
    best = query.half_squares - closeness[each, nearest]
    closeness[each, nearest] = -np.inf
    second = query.half_squares - closeness[each, closeness.argmax(axis=1)]
    passed = np.flatnonzero(best < _LOWES_RATIO**2 * second)
    # Each partner keeps only its best match: many points on one would all fit a homography that collapses.
    passed = passed[np.argsort(best[passed], kind="stable")]
    targets, firsts = np.unique(nearest[passed], return_index=True)
    return passed[firsts], targets
