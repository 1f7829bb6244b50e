"""Names beside the points of a scatter plot, kept off the points and each other."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

_MARKER, _NEAREST, _FONT = 4, 8, 8
"""In points."""
_DIRECTIONS = (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1), (0, 1), (0, -1)
_REACHES = 1, 2, 3, 4.5, 6


class PointLabels(Artist):
    """Placed as it is drawn, since only then is the layout known. Earlier names get the better places."""

    zorder = 5

    def __init__(self, axes: Axes, points: Sequence[tuple[float, float]], names: Sequence[str]) -> None:
        super().__init__()
        self._axes, self._points, self._names = axes, points, names
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        unit, frame = renderer.points_to_pixels(1), self._axes.get_window_extent(renderer)
        centres = self._axes.transData.transform(self._points).tolist()
        taken = [Bbox([centre, centre]).padded(_MARKER * unit) for centre in centres]
        for (x, y), name in zip(centres, self._names, strict=True):
            text = Text(0, 0, name, fontsize=_FONT, ha="center", va="center", transform=IdentityTransform())
            text.set_figure(self._axes.figure)
            width, height = text.get_window_extent(renderer).size
            places = []
            for reach, (right, up) in product(_REACHES, _DIRECTIONS):
                step = reach * _NEAREST * unit * (0.7 if right and up else 1)
                end = x + right * step, y + up * step
                box = Bbox.from_bounds(
                    end[0] + (right - 1) * width / 2, end[1] + (up - 1) * height / 2, width, height
                )
                outside = not (frame.contains(*box.p0) and frame.contains(*box.p1))
                places.append((box.count_overlaps(taken) + 9 * outside, reach, box, end))
            _, reach, box, end = min(places, key=lambda place: place[0])
            taken.append(box.padded(unit))
            near = box.padded(_NEAREST * unit).count_contains(centres)
            if reach > 1 or near > 1:
                Line2D((x, end[0]), (y, end[1]), color="#444444", linewidth=0.6).draw(renderer)
            text.set_position(tuple((box.p0 + box.p1) / 2))
            text.draw(renderer)
