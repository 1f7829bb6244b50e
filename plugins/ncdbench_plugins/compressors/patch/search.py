"""Proposes warps: a sweep of poses on small views of two images, then refinement of the best few."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Shape
from ncdbench_plugins.compressors.patch import search_kernel as kernels
from ncdbench_plugins.compressors.patch.plane_kernel import Affine, Plane, resample
from ncdbench_plugins.compressors.patch.preparation import thumbnail
from ncdbench_plugins.compressors.patch.warp import Warp

_VIEW_SIZE = 32
_ZOOMS = 1.12 ** np.arange(-6, 6)
_TURNS = np.radians(np.arange(-24, 25, 8))
_POSES = np.array(
    [
        zoom * np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
        for zoom in _ZOOMS
        for turn in _TURNS
    ]
)
_MIRROR = np.array([1, -1], np.int16)
_QUARTER_TURNS = np.array(
    [
        np.diag([down, across, 0])[order, :]
        for order in ([0, 1], [1, 0])
        for down in (1, -1)
        for across in (1, -1)
    ]
)
"""The eight ways to lay one frame exactly over another."""
_STARTS = 6
_FIRST_STEPS = 3
_LAST_STEPS = 4
_ROUGH_STRIDE = 3
_FLAT_TEXTURE = 0.5
_WORTH_CODING = 0.35
"""The correlation below which a warp seldom repays the time of trying it."""
_FINER_SIZES = 96, 288, 864


def _blurred(plane: Plane, passes: int) -> Plane:
    out = np.empty_like(plane)
    kernels.blur(plane, passes, out, np.empty_like(plane))
    return out


class View:
    """What the search needs of one image, at a size that makes its cost independent of the image's."""

    def __init__(self, image: Plane, size: int = _VIEW_SIZE) -> None:
        self.image = image
        fits = 0.9 < image.size / size**2 < 1.1 and min(image.shape) >= size // 2
        self.plane = image if fits else thumbnail(image.astype(np.uint8), size).astype(np.float32)
        self._smooth = _blurred(self.plane, 1)
        band = self._smooth - _blurred(self._smooth, 4)
        self.texture: Plane = band / (_blurred(np.abs(band), 3) + np.float32(_FLAT_TEXTURE))

    def directions(self, spacing: float) -> kernels.Directions:
        height, width = (round(side / spacing) for side in self.plane.shape)
        sampled, out = np.empty((height, width), np.float32), np.empty((height, width, 2), np.int16)
        resample(self._smooth, np.array([[spacing, 0, 0], [0, spacing, 0]], np.float64), sampled)
        kernels.directions(sampled, float(spacing), out)
        return out

    @cached_property
    def _linearised(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        slopes, curvature = np.empty((*self.texture.shape, 2)), np.eye(6)
        kernels.linearise(self.texture, slopes, curvature)
        return slopes, np.linalg.inv(curvature).astype(np.float64)

    def refine(self, first: "View", affine: Affine, steps: int, stride: int) -> float:
        """Improves, in place, a map from this view into `first`, and gives their correlation."""
        return kernels.refine(first.texture, self.texture, *self._linearised, affine, steps, stride)


def proposals(first: Plane, seconds: Sequence[Plane]) -> list[list[Warp]]:
    """For each second image, the warps that are worth coding it with."""
    reference, views = View(first), [View(second) for second in seconds]
    directions = reference.directions(0.5)
    by_shape: dict[Shape, list[int]] = defaultdict(list)
    for index, view in enumerate(views):
        by_shape[view.plane.shape].append(index)
    warps = [[Warp(), Warp(mirrored=True)] for _ in views]
    for indices in by_shape.values():
        starts = _swept(directions, np.array([views[index].directions(kernels.STRIDE) for index in indices]))
        for index, affines in zip(indices, starts, strict=True):
            warps[index] += _refined(reference, views[index], list(affines))
    return [list(dict.fromkeys(each)) for each in warps]


def _swept(first: kernels.Directions, seconds: kernels.Directions) -> Affine:
    """For each of several second images of one shape, the maps at which the directions agree best."""
    count, rows, columns, _ = seconds.shape
    # Mirroring the second images costs less than posing the first twice as often.
    both = np.stack([seconds, seconds[:, :, ::-1] * _MIRROR], axis=1).reshape(2 * count, rows, columns, 2)
    scores = np.empty((2 * count, len(_POSES)), np.float32)
    shifts = np.empty((*scores.shape, 2), np.float32)
    area = (rows + 2 * kernels.LONGEST_SHIFT) * (columns + 2 * kernels.LONGEST_SHIFT)
    work = np.zeros((2 * count + 1, 2 * area + kernels.VECTOR), np.int16)
    kernels.sweep(first, both, _POSES, work[0], work[1:], scores, shifts)
    best = np.argsort(-scores.reshape(count, -1), kind="stable")[:, :_STARTS]
    poses = np.concatenate([_POSES, _POSES * _MIRROR])[best]
    places = np.take_along_axis(shifts.reshape(count, -1, 2), best[..., None], axis=1)
    return np.concatenate([poses, places[..., None]], axis=3)


def best_affine(first: Plane, second: Plane) -> tuple[Affine, float]:
    """The map from the second image into the first that their views suggest, and their correlation."""
    ours, theirs = View(first), View(second)
    (starts,) = _swept(ours.directions(0.5), theirs.directions(kernels.STRIDE)[None])
    affine, correlation = _best_of(ours, theirs, list(starts))
    return affine * _to_images(ours, theirs), correlation


def _best_of(first: View, second: View, starts: list[Affine]) -> tuple[Affine, float]:
    frames = _QUARTER_TURNS * np.array(first.plane.shape)[:, None] / (*second.plane.shape, 1)
    starts.append(max(frames, key=lambda affine: second.refine(first, affine, 0, _ROUGH_STRIDE)))
    affine = max(starts, key=lambda affine: second.refine(first, affine, _FIRST_STEPS, _ROUGH_STRIDE))
    return affine, second.refine(first, affine, _LAST_STEPS, 1)


def _refined(first: View, second: View, starts: list[Affine]) -> list[Warp]:
    """The warp that the best of these starts leads to, if it is good enough."""
    affine, correlation = _best_of(first, second, starts)
    if not correlation > _WORTH_CODING:
        return []
    for size in _FINER_SIZES:
        if size**2 > 2.5 * min(first.image.size, second.image.size):
            break
        affine = affine * _to_images(first, second)
        first, second = View(first.image, size), View(second.image, size)
        affine /= _to_images(first, second)
        second.refine(first, affine, 2 * _LAST_STEPS, _ROUGH_STRIDE)
    return [Warp.nearest(affine * _to_images(first, second), first.image.shape, second.image.shape)]


def _to_images(first: View, second: View) -> Affine:
    """The factors that turn a map between two views into the map between their images."""
    rows = np.divide(first.image.shape, first.plane.shape)
    return np.outer(rows, (*np.divide(second.plane.shape, second.image.shape), 1))
