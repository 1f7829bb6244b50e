"""Two pictures laid over each other, at the resolution of the coarser."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from ncdbench.api import Shape
from ncdbench_plugins.copies.alignment import Map, mapped
from ncdbench_plugins.copies.planes import Plane, correlation, detail_of, local_mean, resized, scaled_shape

CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)

_MOST_SLANT = 4
_FEWEST_PIXELS, _LEAST_PART = 500, 0.02
_IN_REGISTER = 0.95
_TRACKS, _FEWEST_TRACKS = 100, 8
_TRACKING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02)


def area(polygon: Plane) -> float:
    return cv2.contourArea(polygon) if len(polygon) > 2 else 0.0


def from_pixels(shape: Shape) -> Map:
    return np.array([[1 / shape[1], 0, 0.5 / shape[1]], [0, 1 / shape[0], 0.5 / shape[0]], [0, 0, 1]])


def part_within(homography: Map) -> Plane:
    """The polygon of a picture that a map takes into the other's frame. It is empty if the map is absurd."""
    across, down, depth = homography * np.sign(homography[2] @ (0.5, 0.5, 1))
    polygon = np.c_[CORNERS, np.ones(4)]
    for side in (across, depth - across, down, depth - down):
        inside, kept = polygon @ side, []
        for at in range(len(polygon)):
            if (inside[at - 1] < 0) != (inside[at] < 0):
                step = inside[at - 1] / (inside[at - 1] - inside[at])
                kept.append(polygon[at - 1] + step * (polygon[at] - polygon[at - 1]))
            if inside[at] >= 0:
                kept.append(polygon[at])
        polygon = np.reshape(kept, (-1, 3))
    depths = polygon @ depth
    sane = len(polygon) > 2 and 0 < depths.max() < _MOST_SLANT * depths.min()
    return np.array(polygon[: len(polygon) * sane, :2], np.float32)


@dataclass(frozen=True)
class Rendering:
    inner: Plane
    outer: Plane
    shared: Plane
    """1 where both have pixels, and 0 elsewhere."""
    to_inner: Map
    """From these planes' pixels."""

    @cached_property
    def details(self) -> tuple[Plane, Plane]:
        return detail_of(self.inner) * self.shared, detail_of(self.outer) * self.shared

    @cached_property
    def likeness(self) -> float:
        return correlation(*self.details)


@dataclass(frozen=True)
class Overlay:
    """The work is done in the frame of `inner`, the picture that lies more wholly in the other."""

    inner: Plane
    outer: Plane
    map: Map
    swapped: bool
    """Whether `inner` is the second of the pair."""
    _rendered: dict[float, Rendering] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, first: Plane, second: Plane, guess: Map) -> "Overlay | None":
        if not (overlay := cls(first, second, guess, False)).usable:
            return None
        if area(overlay.outer_part) > area(overlay.inner_part):
            overlay = cls(second, first, np.linalg.inv(guess), True)
        return overlay if overlay.usable else None

    @property
    def usable(self) -> bool:
        return (
            self.pixels >= _FEWEST_PIXELS and min(area(self.inner_part), area(self.outer_part)) > _LEAST_PART
        )

    @cached_property
    def inner_part(self) -> Plane:
        return part_within(self.map)

    @cached_property
    def outer_part(self) -> Plane:
        return mapped(self.map, self.inner_part) if len(self.inner_part) else self.inner_part

    @property
    def pixels(self) -> float:
        """In the shared part of the coarser picture."""
        return min(area(self.inner_part) * self.inner.size, area(self.outer_part) * self.outer.size)

    def render(self, most_pixels: float) -> Rendering:
        if (pixels := min(most_pixels, self.pixels)) not in self._rendered:
            self._rendered[pixels] = self._render(pixels)
        return self._rendered[pixels]

    def _render(self, pixels: float) -> Rendering:
        inner, outer = (
            resized(plane, scaled_shape(plane.shape, (pixels / area(part) / plane.size) ** 0.5))
            for plane, part in ((self.inner, self.inner_part), (self.outer, self.outer_part))
        )
        in_pixels = self.inner_part * inner.shape[::-1]
        left, top = np.minimum(np.rint(in_pixels.min(0)), np.subtract(inner.shape[::-1], 1)).astype(int)
        right, bottom = np.maximum(np.rint(in_pixels.max(0)), (left + 1, top + 1)).astype(int)
        to_inner = from_pixels(inner.shape) @ np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
        inner = inner[top:bottom, left:right]
        to_outer = np.linalg.inv(from_pixels(outer.shape)) @ self.map @ to_inner
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        outer = cv2.warpPerspective(outer, to_outer, inner.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
        shared = np.zeros(inner.shape, np.uint8)
        cv2.fillConvexPoly(shared, np.rint(in_pixels - (left, top) - 0.5).astype(np.int32), (1,))
        return Rendering(inner, outer, shared, to_inner)

    def refined(self, most_pixels: float, good_enough: float = _IN_REGISTER) -> "Overlay | None":
        """Fitted to the motion of small windows (Lucas and Kanade 1981). None if they agree on no motion."""
        if (view := self.render(most_pixels)).likeness > good_enough:
            return self
        ours, theirs = (cv2.convertScaleAbs(each, None, 48, 128) for each in view.details)
        start = _trackable(view.details[0])
        end, status, _ = cv2.calcOpticalFlowPyrLK(
            ours, theirs, start, start.copy(), winSize=(16, 16), maxLevel=1, criteria=_TRACKING
        )
        if (found := status[:, 0] > 0).sum() < _FEWEST_TRACKS:
            return None
        motion, agreed = cv2.findHomography(start[found], end[found], cv2.RANSAC, 0.7, maxIters=100)
        if motion is None or agreed.sum() < max(_FEWEST_TRACKS, found.sum() / 6):
            return None
        better = replace(self, map=self.map @ view.to_inner @ motion @ np.linalg.inv(view.to_inner))
        return better if better.usable and better.render(most_pixels).likeness > view.likeness else self


def _trackable(detail: Plane) -> Plane:
    """Places all over a plane that vary both across and down. A window on a line could slide along it."""
    step = max(3, min(round((detail.size / _TRACKS) ** 0.5), *detail.shape))
    bend = local_mean(abs(cv2.Sobel(detail, -1, 1, 1, ksize=3)), 5)
    rows, columns = (side // step for side in detail.shape)
    squares = bend[: rows * step, : columns * step].reshape(rows, step, columns, step).swapaxes(1, 2)
    blocks = squares.reshape(rows * columns, step * step)
    places = np.argwhere(np.ones((rows, columns))) * step + np.c_[np.divmod(blocks.argmax(1), step)]
    kept = places[blocks.max(1) >= bend.max() / 5]
    return np.vstack([kept[:, ::-1], [0, 0]]).astype(np.float32)
