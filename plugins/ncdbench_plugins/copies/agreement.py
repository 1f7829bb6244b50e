"""Whether matched points agree on how one picture lies in the other."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.copies.points import MIRRORED, Complex, Points, geometry

FARTHEST_CODE = 34
"""Bits in which the codes of one point, seen twice, may differ."""

_TWIST, _DRIFT, _NEAREST = 0.35, 0.2, 0.03


class Matches(NamedTuple):
    """Each match alone gives a shift, a turn and a zoom: `end` = `zoom` * `start` + a constant."""

    start: Complex
    """Mirrored, if the match is."""
    end: Complex
    zoom: Complex
    form: NDArray[np.uint8]
    """Whether the match is mirrored, and whether negated."""

    @classmethod
    def of(cls, first: Points, first_aspect: Any, second: Points, second_aspect: Any) -> "Matches":
        (start, arrow), (end, end_arrow) = geometry(first, first_aspect), geometry(second, second_aspect)
        form = (first["pose"] ^ second["pose"]) & 3
        start, arrow = (np.where(form & MIRRORED, each.conj(), each) for each in (start, arrow))
        return cls(start, end, end_arrow / arrow, form)

    def agree(self, some: Any, others: Any) -> NDArray[np.bool_]:
        """For two lists of matches, by their places."""
        zoom, other_zoom = self.zoom[some], self.zoom[others]
        step, moved = self.start[others] - self.start[some], self.end[others] - self.end[some]
        length = abs(moved)
        return np.asarray(
            (abs(other_zoom - zoom) < _TWIST * abs(zoom))
            & (abs(step * (zoom + other_zoom) / 2 - moved) < _DRIFT * length)
            & (length > _NEAREST)
            & (self.form[some] == self.form[others])
        )
