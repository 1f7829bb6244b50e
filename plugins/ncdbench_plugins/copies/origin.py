"""A guess at which of two related pictures was made from the other, from the marks that editing leaves."""

import cv2
import numpy as np

from ncdbench_plugins.copies.alignment import mapped
from ncdbench_plugins.copies.overlay import CORNERS, Overlay, area
from ncdbench_plugins.copies.planes import Plane, blurred, local_range, within

_PIXELS = 250_000
_WHOLE = 0.97
_ALONG = np.linspace(0.05, 0.95, 80)[:, None]
_SEAM, _FAINTEST = 1.2, 0.2
_CONTRAST, _CLEARLY, _NOISE = 50, 2, 200


def inner_is_the_copy(overlay: Overlay) -> bool | None:
    """None if nothing tells."""
    if area(overlay.outer_part) > area(overlay.inner_part) + 1 - _WHOLE:  # Refining the map can show this.
        return _has_seam(within(overlay.inner, _PIXELS), mapped(np.linalg.inv(overlay.map), CORNERS))
    if min(area(overlay.inner_part), area(overlay.outer_part)) < _WHOLE:
        # A picture that was set in another leaves a seam around it. A crop leaves none in its original.
        return not _has_seam(within(overlay.outer, _PIXELS), mapped(overlay.map, CORNERS))
    # What is added to a picture is meant to be seen, and has harder edges than what it covers.
    view = overlay.render(_PIXELS)
    gain = blurred(_edges(view.inner) - _edges(view.outer), 1)
    added, lost = (float(np.mean(each.clip(0) ** 4)) for each in (gain, -gain))
    return added > lost if max(added, lost) > _CLEARLY * min(added, lost) + _NOISE else None


def _edges(grey: Plane) -> Plane:
    low, high = local_range(grey, 3)
    return np.asarray((high - low) * np.float32(_CONTRAST / (grey.std() + 1e-6)))


def _has_seam(grey: Plane, outline: Plane) -> bool:
    corners, sides = outline * grey.shape[::-1] - 0.5, []
    for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        normal = (end - start)[::-1] * (1, -1) / (np.hypot(*(end - start)) + 1e-9)
        places = (start + _ALONG * (end - start))[:, None] + np.arange(-9, 10, 2)[:, None] * normal
        inside = ((places > 0) & (places + 1 < grey.shape[::-1])).all((1, 2))
        columns, rows = np.moveaxis(places, 2, 0).astype(np.float32, order="C")
        greys = cv2.remap(grey, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        sides.append(abs(np.diff(greys[inside].astype(int))))
    if not len(steps := np.sqrt(np.concatenate(sides))):
        return False
    # Before the line, on it and after it: one step each, or the sharpest of three if there is a border.
    thirds = steps[:, 3:6], steps.reshape(-1, 3, 3).max(2)
    return any(each[:, 1].mean() > _SEAM * each[:, ::2].mean() + _FAINTEST for each in thirds)
