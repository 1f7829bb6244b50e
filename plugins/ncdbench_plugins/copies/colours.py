"""Whether two pictures that agree in grey agree in colour."""

import cv2
import numpy as np

from ncdbench.api import Image, Shape
from ncdbench_plugins.copies.outliers import contrast_by_block, stands_out
from ncdbench_plugins.copies.planes import Plane, blurred, resized

_SAMPLES = 6000
_FAINTEST = 2
_SLACK, _MOST_ERROR = 1.5, 0.35
_PHOTOGRAPH, _LINE_ART = (0.0, 30), (0.6, 8)
"""The least saturation that a copy keeps, and the strongest tint. In a chart or a page, colour is content."""


def fading(first: Image, second: Image, shape: Shape, line_art: bool) -> float | None:
    """How much of its colour the second has lost, or if negative the first. None if the colours differ."""
    if first.ndim == second.ndim == 2:
        return 0.0
    planes = [_luma_and_chroma(each, shape) for each in (first, second)]
    ours, theirs = (float(np.sqrt(np.mean(np.square(each[..., 1:])))) for each in planes)
    allowed = _LINE_ART if line_art else _PHOTOGRAPH
    if _differs(planes[0], planes[1], *allowed) and _differs(planes[1], planes[0], *allowed):
        return None
    return (ours - theirs) / max(ours, theirs, _FAINTEST)


def _luma_and_chroma(image: Image, shape: Shape) -> Plane:
    small = resized(image, shape)
    rgb = small if small.ndim == 3 else cv2.cvtColor(small, cv2.COLOR_GRAY2RGB)
    return np.asarray(blurred(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb).astype(np.float32), 1) - np.float32(128))


def _differs(source: Plane, copy: Plane, least_gain: float, most_tint: float) -> bool:
    """Whether the copy's chroma is more than the source's times a gain, plus a tint that goes by the luma."""
    step = 1 + int((source.size / 3 / _SAMPLES) ** 0.5)
    ours, theirs = (each[::step, ::step].reshape(-1, 3) for each in (source, copy))
    known = np.c_[ours[:, 1:].T.ravel(), np.kron(np.eye(2), np.vander(ours[:, 0] / 128, 3))]
    # A lean towards no change settles a picture of one hue, where saturation and tint are the same thing.
    lean = np.diag([0.3] + [0.03] * 6) * len(known) ** 0.5
    gain, *tints = np.linalg.lstsq(np.vstack([known, lean]), np.r_[theirs[:, 1:].T.ravel(), lean[0]])[0]
    curves = (np.reshape(tints, (2, 3)) @ np.vander(np.arange(-1, 1, 1 / 128), 3).T).clip(
        -most_tint, most_tint
    )
    levels = cv2.convertScaleAbs(source, None, 1, 128)
    red, blue = (
        abs(copy[..., plane] - max(float(gain), least_gain) * source[..., plane] - curve[levels[..., 0]])
        for plane, curve in enumerate(curves.astype(np.float32), 1)
    )
    error = np.maximum(red, blue)
    if error.mean() > _FAINTEST + _MOST_ERROR * abs(copy[..., 1:]).mean():
        return True
    return stands_out(error, 2.0 * contrast_by_block(levels)[..., 1:].sum(2), _SLACK)
