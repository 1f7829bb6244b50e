"""Makes one picture look as much like another as resampling, toning and filtering can."""

from collections.abc import Sequence

import cv2
import numpy as np
import PIL.Image

from ncdbench.api import Image, Shape
from ncdbench_plugins.copies.planes import Plane, grey_of

_SAMPLES = 4000
_REACH = 2
_KNOTS, _KNOTS_OF_LINE_ART = 12, 3
"""A supple curve could turn a faint stamp or a shaded row of a page into bare paper."""


def renditions(grey: Plane, shape: Shape) -> list[Plane]:
    """At this size, as each of the usual ways of shrinking gives it. Each aliases in its own way."""
    if grey.shape == shape:
        return [grey]
    smooth = PIL.Image.fromarray(grey).resize((shape[1], shape[0]), PIL.Image.Resampling.BICUBIC)
    ways = cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_NEAREST_EXACT
    return [np.asarray(smooth), *(cv2.resize(grey, shape[::-1], interpolation=way) for way in ways)]


def channel_by_channel(source: Image, wanted: Image) -> list[Plane]:
    """Other greys of a colour picture: its channels, and its grey if each is first toned like `wanted`'s."""
    channels = cv2.split(source)
    targets = cv2.split(wanted) if wanted.ndim == 3 else [wanted] * 3
    toned = [
        cv2.LUT(each, _tone_curve(each, target, _KNOTS))
        for each, target in zip(channels, targets, strict=True)
    ]
    return [grey_of(cv2.merge(toned)), *(each.astype(np.float32) for each in channels)]


def misfit(sources: Sequence[Plane], wanted: Plane, line_art: bool, extras: Sequence[Plane] = ()) -> Plane:
    """What is left of `wanted` after the best tone curve, mix of the sources and extras, and small filter."""
    curve = _tone_curve(sources[0], wanted, _KNOTS_OF_LINE_ART if line_art else _KNOTS)
    source, *others = (cv2.LUT(each, curve) for each in sources)
    others = [each - source for each in (*others, *extras)]
    side, (rows, columns) = 2 * _REACH + 1, _sample(wanted)
    windows = np.lib.stride_tricks.sliding_window_view(source, (side, side))[rows - _REACH, columns - _REACH]
    known = np.column_stack(
        [
            np.full(len(rows), 128.0),
            windows.reshape(len(rows), -1) - 128,
            *(each[rows, columns] for each in others),
        ]
    )
    error = wanted[rows, columns] - source[rows, columns]
    weights = np.linalg.solve(known.T @ known + len(rows) * np.eye(known.shape[1]), known.T @ error)
    offset, taps, mix = np.split(weights, [1, 1 + side**2])
    fitted = source + cv2.filter2D(source, -1, taps.reshape(side, side), delta=128 * (offset[0] - taps.sum()))
    for weight, other in zip(mix.tolist(), others, strict=True):
        fitted += weight * other
    return np.asarray(wanted - fitted.clip(0, 255))


def _sample(grey: Plane) -> tuple[Plane, Plane]:
    """Places away from the border, with a large share of them on edges, which are few in a page."""
    rng = np.random.default_rng(0)
    rows, columns = (rng.integers(_REACH, side - _REACH, min(grey.size, 8 * _SAMPLES)) for side in grey.shape)
    kept = abs(grey[rows - 1, columns - 1].astype(np.int16) - grey[rows + 1, columns + 1]) > 8
    kept[: _SAMPLES // 4] = True
    return rows[kept][:_SAMPLES], columns[kept][:_SAMPLES]


def _tone_curve(source: Plane, wanted: Plane, knots: int) -> Plane:
    """A rising curve with few bends, from the greys of one to those of the other."""
    step = 1 + int((source.size / 60_000) ** 0.5)
    greys, targets = source[::step, ::step].ravel(), wanted[::step, ::step].ravel()
    counts = np.bincount(greys, minlength=256)
    means, weights = np.bincount(greys, targets, 256) / counts.clip(1), counts**0.25
    spaced = np.linspace(source.min(), int(source.max()) + 1, knots)
    hats = np.array([np.interp(np.arange(256), spaced, each) for each in np.eye(knots)]).T
    bends = 0.3 * np.diff(np.eye(knots), 2, axis=0)
    equations = np.vstack([hats * weights[:, None], bends])
    heights = np.linalg.lstsq(equations, np.r_[means * weights, np.zeros(len(bends))])[0]
    return np.asarray(hats @ np.maximum.accumulate(heights), np.float32)
