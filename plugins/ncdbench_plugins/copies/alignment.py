"""Guesses at how one picture lies in another, from their stored features alone."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.copies.agreement import FARTHEST_CODE, Matches
from ncdbench_plugins.copies.features import Features
from ncdbench_plugins.copies.planes import Plane, blurred, resized, scaled_shape
from ncdbench_plugins.copies.points import MIRRORED, NEGATED

Map = NDArray[Any]
"""A homography. Unless it says otherwise, it is between pictures whose sides each run from 0 to 1."""

_ALIKE_FRAMES = 0.5
_ALIKE_THUMBNAILS = 0.6
_FEWEST_MATCHES, _MATCHES_FOR_A_SLANT = 4, 12
_FEW_POINTS = 150
_TOLERANCE = 0.02
_TRIES = 3

UPRIGHT_MAPS = np.array(
    [
        np.array([[across, 0, across < 0], [0, down, down < 0], [0, 0, 1]], float)[order]
        for order in ([0, 1, 2], [1, 0, 2])
        for down in (1, -1)
        for across in (1, -1)
    ]
)
"""The eight ways to lay one frame exactly over another."""


class Alignment(NamedTuple):
    map: Map
    negated: bool


def alignments(first: Features, second: Features) -> Iterator[Alignment]:
    """The cheapest first. There may be several, since a shared mark aligns as well as a shared picture."""
    if first["plain"] or second["plain"]:
        return
    yield from _by_frames(first["thumbnail"], second["thumbnail"])
    yield from _by_points(first, second)
    if min(first["count"], second["count"]) < _FEW_POINTS:
        yield from _by_search(first, second)


def _texture(thumbnail: Plane) -> Plane:
    plane = thumbnail.astype(np.float32)
    band = blurred(plane, 0.6) - blurred(plane, 2)
    band /= blurred(abs(band), 2) + 1
    return np.asarray(band / (np.linalg.norm(band) + 1e-6))


def _by_frames(first: Plane, second: Plane) -> Iterator[Alignment]:
    one, other = _texture(first), _texture(second)
    likeness = [
        np.vdot(one[::down, ::across], each)
        for each in (other, other.T)
        for down in (1, -1)
        for across in (1, -1)
    ]
    if abs(likeness[best := np.argmax(np.abs(likeness))]) > _ALIKE_FRAMES:
        yield Alignment(UPRIGHT_MAPS[best], bool(likeness[best] < 0))


def _by_points(first: Features, second: Features) -> Iterator[Alignment]:
    ours, theirs = first["points"][: first["count"]], second["points"][: second["count"]]
    if min(len(ours), len(theirs)) < _FEWEST_MATCHES:
        return
    distances, nearest = cv2.batchDistance(
        ours["code"].copy(), theirs["code"].copy(), cv2.CV_32S, normType=cv2.NORM_HAMMING, K=1
    )
    near = distances[:, 0] <= FARTHEST_CODE
    matches = Matches.of(
        ours["frame"][near], first["aspect"], theirs["frame"][nearest[near, 0]], second["aspect"]
    )
    each = np.arange(near.sum())
    agreed, left = matches.agree(each[:, None], each), np.ones(len(each), bool)
    for _ in range(_TRIES):
        if (support := (agreed & left).sum(1) * left).max(initial=0) < _FEWEST_MATCHES - 1:
            return
        seed = support.argmax()
        chosen, form = (agreed[seed] | (each == seed)) & left, matches.form[seed]
        if (fitted := _fit(matches, chosen, (matches.form == form) & left)) is not None:
            ours_up = np.diag([first["aspect"], (-1 if form & MIRRORED else 1) / first["aspect"], 1])
            theirs_down = np.diag([1 / second["aspect"], second["aspect"], 1])
            yield Alignment(theirs_down @ fitted[0] @ ours_up, bool(form & NEGATED))
            chosen |= fitted[1]
        left &= ~chosen


def _fit(
    matches: Matches, chosen: NDArray[np.bool_], allowed: NDArray[np.bool_]
) -> tuple[Map, NDArray[np.bool_]] | None:
    """The map that most of the chosen matches follow, and all the matches that follow it."""
    start, end = (each.view(np.float32).reshape(-1, 2) for each in (matches.start, matches.end))
    if chosen.sum() < _MATCHES_FOR_A_SLANT:
        affine, _ = cv2.estimateAffinePartial2D(start[chosen], end[chosen], None, cv2.RANSAC, _TOLERANCE, 100)
        fitted = None if affine is None else np.vstack([affine, [0, 0, 1]])
    else:
        fitted, _ = cv2.findHomography(start[chosen], end[chosen], cv2.RANSAC, _TOLERANCE, maxIters=200)
    if fitted is None:
        return None
    follow = allowed & (np.hypot(*(mapped(fitted, start) - end).T) < _TOLERANCE)
    return (fitted, follow) if follow.sum() >= _FEWEST_MATCHES else None


def _by_search(first: Features, second: Features) -> Iterator[Alignment]:
    """`patch`'s own search of thumbnails, which needs no points."""
    from ncdbench_plugins.compressors.patch.search import best_affine

    ours, theirs = (
        resized(each["thumbnail"], scaled_shape((32 / each["aspect"], 32 * each["aspect"]), 1)).astype(
            np.float32
        )
        for each in (first, second)
    )
    affine, likeness = best_affine(ours, theirs)
    if likeness > _ALIKE_THUMBNAILS:
        # It runs from the second's centre to the first's, in rows and columns.
        backwards = np.vstack([affine[::-1][:, [1, 0, 2]], [0, 0, 1]])
        yield Alignment(np.linalg.inv(backwards @ _centred(theirs)) @ _centred(ours), False)


def _centred(plane: Plane) -> Map:
    height, width = plane.shape
    return np.array([[width, 0, -width / 2], [0, height, -height / 2], [0, 0, 1]])


def mapped(homography: Map, places: Plane) -> Plane:
    return np.asarray(cv2.perspectiveTransform(np.asarray(places, np.float32)[None], homography)[0])
