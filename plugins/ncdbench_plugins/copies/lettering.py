"""Text and line art, which are judged more finely and more strictly than photographs."""

import cv2
import numpy as np

from ncdbench.api import Shape
from ncdbench_plugins.copies.overlay import Rendering
from ncdbench_plugins.copies.planes import Plane, cells, correlation, detail_of, local_range, resized

OF_PHOTOGRAPHS, OF_LINE_ART = 0.4, 0.52
"""Nearly all photographs are less `drawn` than the first, and nearly all line art more than the second."""

_SLIDES = range(8, 14)
_BARE_BESIDE_LETTERS, _MUCH, _EVEN = 0.3, 0.09, 0.55
_GRAIN, _GRAIN_A_NOISE = (10, 30), 6
_BOLD, _WASHED_OUT, _TOO_MUCH = 90, 0.5, 0.05


def drawn(view: Rendering) -> float:
    """How far what two pictures have in common is marks on a bare ground, or runs in rows or columns."""
    ours, theirs = view.details
    common = cells(ours * theirs).clip(0, 0.5) + 1e-6
    bare = ((_bare(view.inner) + _bare(view.outer)) * common).sum() / common.sum() / 2
    # Two ruled pages stay alike when one slides along the other, and two tables when it slides by a row.
    slid = max(
        max(np.vdot(ours[by:], theirs[:-by]), np.vdot(ours[:, by:], theirs[:, :-by])) for by in _SLIDES
    )
    return float(bare) + float(np.clip(slid / (abs(np.vdot(ours, theirs)) + 1e-9), 0, 1)) / 2


def likeness(view: Rendering) -> float:
    """The correlation of all but level and upright lines."""
    ours, theirs = (cv2.Sobel(each, -1, 1, 1, ksize=5) for each in view.details)
    return correlation(ours, theirs)


def rewritten(view: Rendering) -> bool:
    """Whether each has much lettering that the other lacks, as two slides on one backdrop have."""
    ours, theirs = marks(view.inner) * view.shared, marks(view.outer) * view.shared
    common, shares = cells(ours * theirs), []
    for grey, detail in ((view.inner, ours), (view.outer, theirs)):
        strength, (low, high) = cells(detail * detail), local_range(grey, 7)
        own = (common < strength / 2) & (_bare(grey) > _BARE_BESIDE_LETTERS) & (cells(high - low) > _BOLD)
        shares.append(strength[own].sum() / (strength.sum() + 1e-6))
    # What a caption or a sticker hides may be bold too, but there is much less of it.
    return bool(min(shares) > max(_MUCH, _EVEN * max(shares)))


def marks(grey: Plane) -> Plane:
    """The detail of line art, less the ripples of lossy coding and the grain of a scanner."""
    steps: Plane = abs(np.diff(grey[::3].astype(np.int16), append=0))
    noise = float(np.percentile(steps, 40))
    return detail_of(grey, float(np.clip(_GRAIN_A_NOISE * noise, *_GRAIN)))


def _bare(grey: Plane) -> Plane:
    """The share of each cell that is as light, or else as dark, as anything near it."""
    low, high = local_range(grey, 7)
    margin = (high - low) // 12
    return np.asarray(np.maximum(cells(grey - low <= margin), cells(high - grey <= margin)))


def illegible_at(grey: Plane, shape: Shape) -> bool:
    """Whether the strokes of line art wash out at that size, where a changed word would not show."""
    if (reduction := len(grey) / shape[0]) < 2.2:
        return False
    low, high = local_range(grey, round(5 * reduction))
    before = cv2.resize(high - low, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    low, high = local_range(resized(grey, shape), 9)
    washed_out = (high - low < _WASHED_OUT * before)[before > _BOLD]
    return bool(washed_out.sum() > _TOO_MUCH * len(washed_out))
