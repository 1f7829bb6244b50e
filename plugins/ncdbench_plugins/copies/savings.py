"""The share of a picture's detail bits that an aligned picture saves, by `patch`'s model."""

from typing import NamedTuple

import numpy as np

from ncdbench_plugins.compressors.patch.model_kernel import bits_by_pixel
from ncdbench_plugins.copies.planes import CELL, Plane

_TILE = 3 * CELL
_MOST_TILES = 120
_LEVELS = 16
_BLANK = 0.02


class Model(NamedTuple):
    """A pixel's cheapest bits are grain, which no copy keeps. Only so many of the next count as detail, so
    that one strong mark cannot outweigh a soft picture."""

    taps: tuple[float, ...]
    grain_bits: float
    detail_bits: float


_ALL = Model((0.7, -0.45, 0, 0, 0, 0), 2.8, 0.8)
_LETTERING = Model((1, -1, 0, 0, 0, 0), 3.2, 1.5)
"""These taps foresee level and upright lines, so that rules, boxes and bars are not detail."""


class Savings(NamedTuple):
    """Bits in each of some small cells."""

    detail: Plane
    saved: Plane
    places: Plane
    """The cells' centres, as columns and rows of pixels."""


def savings(first: Plane, second: Plane, line_art: bool) -> tuple[Savings, Savings]:
    """For each of two planes of detail, given the other. Of large ones, an even sample of tiles is coded."""
    margins = [(1, -side % _TILE) for side in first.shape]
    tiles = [
        np.lib.stride_tricks.sliding_window_view(np.pad(plane, margins), (_TILE + 1,) * 2)[::_TILE, ::_TILE]
        for plane in (first, second)
    ]
    strength = sum(np.einsum("ijkl,ijkl->ij", each, each) for each in tiles)
    corners = np.argwhere(strength >= min(_BLANK * _TILE**2, np.max(strength)))
    corners = corners[np.sort(np.random.default_rng(0).permutation(len(corners))[:_MOST_TILES])]
    strips = [np.rint(each[*corners.T] * _LEVELS).reshape(-1, _TILE + 1) + 128 for each in tiles]
    in_tile = np.indices((_TILE // CELL,) * 2).reshape(2, -1).T * CELL + (CELL - 1) / 2
    places = (corners[:, None] * _TILE + in_tile).reshape(-1, 2)[:, ::-1]

    def saving(strip: Plane, reference: Plane) -> Savings:
        detail, saved = _bits(strip, reference, _ALL)
        if not line_art:
            return Savings(detail, saved, places)
        # Lines in common are only a layout, but lines that differ are content, such as the bars of a chart.
        lettering, shared = _bits(strip, reference, _LETTERING)
        return Savings(shared + np.maximum(lettering - shared, detail - saved), shared, places)

    return saving(strips[0], strips[1]), saving(strips[1], strips[0])


def _bits(strip: Plane, reference: Plane, model: Model) -> tuple[Plane, Plane]:
    alone, given = (_cell_bits(strip, each, model) for each in (None, reference))
    detail = (alone - model.grain_bits * CELL**2).clip(0, model.detail_bits * CELL**2)
    return detail, (alone - given).clip(0, detail)


def _cell_bits(strip: Plane, reference: Plane | None, model: Model) -> Plane:
    bits = bits_by_pixel(strip, np.array(model.taps, np.float32), reference)
    # A tile's first row and column only give the rest their neighbours.
    own = bits.reshape(-1, _TILE + 1, _TILE + 1)[:, 1:, 1:]
    return np.asarray(own.reshape(-1, CELL, _TILE // CELL, CELL).sum((1, 3)).ravel())
