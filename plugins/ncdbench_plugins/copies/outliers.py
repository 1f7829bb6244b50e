"""Tells a change from noise: noise is about as strong wherever there is as much contrast."""

import cv2
import numpy as np

from ncdbench_plugins.copies.planes import Plane

_BLOCK, _FEWEST_BLOCKS = 8, 8
_BANDS = np.array([8, 16, 32, 64, 128])
_USUAL_PERCENTILE, _OUTLIER = 90, 1.9
_FAINTEST = 3.5
_LOUDEST, _LOUDEST_A_CONTRAST = 10.0, 0.12
"""More than this is a change even if it is everywhere."""


def _greatest_by_block(plane: Plane) -> Plane:
    return cv2.dilate(plane, np.ones((_BLOCK, _BLOCK), np.uint8), anchor=(0, 0))[::_BLOCK, ::_BLOCK]


def contrast_by_block(image: Plane) -> Plane:
    """In and around each block, which is as far as a JPEG's ripples reach."""
    high, low = (cv2.dilate(_greatest_by_block(each), np.ones((3, 3), np.uint8)) for each in (image, ~image))
    return cv2.subtract(high, cv2.bitwise_not(low))


def stands_out(error: Plane, contrast: Plane, slack: float = 1.0) -> bool:
    """Whether any block's worst error is far above what is usual for its contrast, in this pair."""
    worst, bands = _greatest_by_block(error), np.digitize(contrast, _BANDS)
    if worst.max() < _FAINTEST * slack:
        return False
    known = np.flatnonzero(np.bincount(bands.ravel()) >= _FEWEST_BLOCKS)
    usual = [np.percentile(worst[bands == band], _USUAL_PERCENTILE) for band in known]
    expected = np.interp(bands, known, np.maximum.accumulate(usual)) if len(known) else np.median(worst)
    limits = _OUTLIER * expected + _FAINTEST * slack
    limits = np.minimum(limits, slack * (_LOUDEST + _LOUDEST_A_CONTRAST * contrast))
    return bool((worst > limits).any())
