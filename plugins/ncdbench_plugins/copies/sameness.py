"""Whether two pictures differ anywhere by more than resampling, toning and lossy coding make them."""

from collections.abc import Iterator

import cv2
import numpy as np

from ncdbench.api import Image
from ncdbench_plugins.copies import colours, lettering
from ncdbench_plugins.copies.alignment import UPRIGHT_MAPS, Map, mapped
from ncdbench_plugins.copies.fitting import channel_by_channel, misfit, renditions
from ncdbench_plugins.copies.outliers import contrast_by_block, stands_out
from ncdbench_plugins.copies.overlay import CORNERS, Overlay, from_pixels
from ncdbench_plugins.copies.planes import Plane, blurred, grey_of, local_mean, resized, scaled_shape
from ncdbench_plugins.copies.sharing import TEXT_PIXELS, Sharing

_NEARLY_ALL = 0.6
_FRAME_SLACK, _FRAME_SLACK_PIXELS = 0.004, 1.2
_COLOUR_PIXELS = 500_000
_LEAST_NUDGE, _MOST_NUDGE = 0.15, 4
_SLACK_OF_PHOTOGRAPHS = 1.4
_BORDER = np.s_[2:-2, 2:-2]


def fading_if_same(inner: Image, outer: Image, sharing: Sharing) -> float | None:
    """If they are the same picture: how much of its colour the outer has lost, or if negative the inner."""
    if sharing.negated or min(sharing.shares) < _NEARLY_ALL:
        return None
    frame = min(UPRIGHT_MAPS, key=lambda each: _gap(each, sharing.overlay.map))
    slack = max(_FRAME_SLACK, _FRAME_SLACK_PIXELS / min(*inner.shape[:2], *outer.shape[:2]))
    if _gap(frame, sharing.overlay.map) > slack:
        return None
    across, down = frame[:2, :2].sum(0).astype(int)
    outer = np.ascontiguousarray((outer if frame[0, 0] else outer.swapaxes(0, 1))[::down, ::across])
    fine, coarse = sorted((inner, outer), key=lambda each: -each.shape[0] * each.shape[1])
    coarse = resized(coarse, shape := tuple(map(min, fine.shape[:2], coarse.shape[:2])))
    if sharing.line_art and lettering.illegible_at(grey_of(fine), shape):
        return None
    if not any(_agreements(fine, coarse, sharing.line_art)):
        return None
    small = scaled_shape(shape, min(0.5, (_COLOUR_PIXELS / (shape[0] * shape[1])) ** 0.5))
    return colours.fading(inner, outer, small, sharing.line_art)


def _agreements(fine: Image, coarse: Image, line_art: bool) -> Iterator[bool]:
    """Under each account of how the one became the other, the commonest first."""
    wanted, slack = grey_of(coarse), 1.0 if line_art else _SLACK_OF_PHOTOGRAPHS
    sources = renditions(grey_of(fine), wanted.shape)
    error = misfit(sources, wanted, line_art)
    # The one that has lost more, to a blur or to clipping, can be made from the other but not the reverse.
    if fine.shape[:2] == wanted.shape:
        reverse = misfit([wanted], sources[0], line_art)
        if cv2.norm(reverse) * wanted.std() < cv2.norm(error) * sources[0].std():
            fine, coarse, sources, wanted, error = coarse, fine, [wanted], sources[0], reverse
    yield _is_noise(error, sources[0], wanted, slack)
    if fine.ndim == 3 and not line_art:
        extras = channel_by_channel(resized(fine, wanted.shape), coarse)
        yield _is_noise(misfit(sources, wanted, line_art, extras), sources[0], wanted, slack)
    # Sizes are rounded when a picture is shrunk, which can leave it a fraction of a pixel out.
    if (nudged := _nudged(sources[0], wanted)) is not None:
        yield _is_noise(misfit([nudged], wanted, line_art)[_BORDER], nudged[_BORDER], wanted[_BORDER], slack)


def _is_noise(error: Plane, source: Plane, wanted: Plane, slack: float) -> bool:
    gain = cv2.meanStdDev(wanted)[1].item() / (cv2.meanStdDev(source)[1].item() + 1e-6)
    # A mark that only one of them has must not excuse itself by its own contrast.
    contrast = np.minimum(contrast_by_block(wanted), gain * contrast_by_block(source))
    shading = local_mean(error, 9)
    return not any(
        stands_out(abs(each), contrast, slack) for each in (blurred(error, 0.8) - shading, shading)
    )


def _gap(one: Map, other: Map) -> float:
    return float(abs(mapped(one, CORNERS) - mapped(other, CORNERS)).max())


def _nudged(source: Plane, wanted: Plane) -> Plane | None:
    """The source in exact register with the other, unless it already was."""
    overlay = Overlay(wanted, source, np.eye(3), False).refined(TEXT_PIXELS, good_enough=1)
    if not overlay or not _LEAST_NUDGE < _gap(overlay.map, np.eye(3)) * max(wanted.shape) < _MOST_NUDGE:
        return None
    in_pixels = np.linalg.inv(from_pixels(wanted.shape)) @ overlay.map @ from_pixels(wanted.shape)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(source, in_pixels, wanted.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
