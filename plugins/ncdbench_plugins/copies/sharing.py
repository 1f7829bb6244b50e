"""How much of each other two pictures hold, under the best of the ways to align them."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from ncdbench_plugins.copies import lettering
from ncdbench_plugins.copies.alignment import Alignment, Map, mapped
from ncdbench_plugins.copies.overlay import CORNERS, Overlay, area, from_pixels
from ncdbench_plugins.copies.planes import Plane, cells, detail_of, resized, within
from ncdbench_plugins.copies.savings import Savings, savings

_ROUGH_PIXELS, _PHOTOGRAPH_PIXELS, TEXT_PIXELS = 12_000, 30_000, 500_000
_GLANCE_PIXELS = 150_000
_FEWEST_BITS = 400
"""A plain shape can be bent to fit another, and save about this many by chance."""
_ENOUGH_OF_A_PHOTOGRAPH, _ENOUGH_OF_LINE_ART = 0.42, 0.82
"""Forms, slides and screenshots share much of their lettering with others of their kind."""
_ENOUGH_OF_A_BACKDROP = 0.86
_WORTH_A_LOOK = 0.6
"""Line art that correlates less than this when small cannot share enough at its full size."""
_WHOLE, _ONE_TEMPLATE = 0.98, 0.8
_SAME_PLACE = 0.02
_FULL_STRENGTH = 0.3


class Sharing(NamedTuple):
    overlay: Overlay
    shares: list[float]
    """Of the inner picture's detail bits, and of the outer's."""
    enough: float
    negated: bool
    line_art: bool

    @property
    def margin(self) -> float:
        return max(self.shares) - self.enough


def best_sharing(first: Plane, second: Plane, alignments: Iterable[Alignment]) -> Sharing | None:
    """The first that makes them copies, or else the nearest to that."""
    found: list[Sharing] = []
    tried: list[Plane] = []
    for guess, negated in alignments:
        overlay = Overlay.of(first, ~second if negated else second, guess)
        if not (overlay and (overlay := overlay.refined(_ROUGH_PIXELS))):
            continue
        corners = mapped(np.linalg.inv(overlay.map) if overlay.swapped else overlay.map, CORNERS)
        if any(abs(corners - each).max() < _SAME_PLACE for each in tried):
            continue
        if overlay := overlay.refined(_PHOTOGRAPH_PIXELS):
            tried.append(corners)
            found.append(_sharing(overlay, negated))
            if found[-1].margin >= 0 or _on_one_template(found[-1]):
                break
    return max(found, key=lambda each: each.margin, default=None)


def _on_one_template(sharing: Sharing) -> bool:
    """Then any other alignment would only slide the one along the other's rows."""
    overlay = sharing.overlay
    whole = min(area(overlay.inner_part), area(overlay.outer_part)) > _WHOLE
    return sharing.line_art and whole and overlay.render(_PHOTOGRAPH_PIXELS).likeness > _ONE_TEMPLATE


def _sharing(overlay: Overlay, negated: bool) -> Sharing:
    view = overlay.render(_PHOTOGRAPH_PIXELS)
    ours, theirs = view.details
    drawn = lettering.drawn(view)
    if line_art := drawn > lettering.OF_LINE_ART:
        likeness = view.likeness
        if likeness > _WORTH_A_LOOK:
            overlay = overlay.refined(_GLANCE_PIXELS) or overlay
            likeness = lettering.likeness(overlay.render(_GLANCE_PIXELS))
        if likeness <= _WORTH_A_LOOK:
            return Sharing(overlay, [max(0.0, likeness) / 2] * 2, _ENOUGH_OF_LINE_ART, negated, True)
        overlay = overlay.refined(TEXT_PIXELS, good_enough=0.99) or overlay
        view = overlay.render(TEXT_PIXELS)
        ours, theirs = (lettering.marks(each) * view.shared for each in (view.inner, view.outer))
    inner, outer = savings(ours, theirs, line_art)
    shares = [
        _share(inner, view.to_inner) * _covered(overlay.inner, overlay.inner_part),
        _share(outer, overlay.map @ view.to_inner) * _covered(overlay.outer, overlay.outer_part),
    ]
    enough: float = np.interp(
        drawn,
        (lettering.OF_PHOTOGRAPHS, lettering.OF_LINE_ART),
        (_ENOUGH_OF_A_PHOTOGRAPH, _ENOUGH_OF_LINE_ART),
    )
    if enough <= max(shares) < _ENOUGH_OF_A_BACKDROP and lettering.rewritten(overlay.render(TEXT_PIXELS)):
        enough = _ENOUGH_OF_A_BACKDROP
    return Sharing(overlay, shares, float(enough), negated, line_art)


def _share(cost: Savings, to_picture: Map) -> float:
    weights = _centrality(mapped(to_picture, cost.places))
    return float(cost.saved @ weights / (cost.detail @ weights)) if cost.saved.sum() > _FEWEST_BITS else 0.0


def _centrality(places: Plane) -> Plane:
    """A weight that falls almost to nothing at the frame, where bars, menus and borders are."""
    return np.asarray(np.sin(np.pi * places.clip(0.01, 0.99)).prod(-1))


def _covered(grey: Plane, part: Plane) -> float:
    """The share of a picture's detail that lies in a part of it."""
    if area(part) > _WHOLE:
        return 1.0
    strength = cells(np.square(detail_of(within(grey, _PHOTOGRAPH_PIXELS)))).clip(1e-6, _FULL_STRENGTH)
    places = mapped(from_pixels(strength.shape), np.argwhere(strength)[:, ::-1])
    inside = np.zeros(np.multiply(strength.shape, 4), np.float32)
    cv2.fillConvexPoly(inside, np.rint(part * inside.shape[::-1] - 0.5).astype(np.int32), (1,))
    weights = strength.ravel() * _centrality(places)
    return float(np.average(resized(inside, strength.shape).ravel(), weights=weights))
