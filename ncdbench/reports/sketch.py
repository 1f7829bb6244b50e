"""The geometry of the small SVG behind a cell. A report has a hundred, too many to wait for matplotlib."""

import math
from dataclasses import dataclass

from ncdbench.reports import palette
from ncdbench.reports.document import Curves

LEFT, RIGHT, TOP, BOTTOM = 62, 470, 10, 220

_MARKERS = (
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3-3h6v6h-6z",
    "m0-4l4 7h-8z",
    "m0-4l4 4l-4 4l-4-4z",
    "m0 4l4-7h-8z",
    "m-4 0l7 4v-8z",
    "m4 0l-7 4v-8z",
)
_MARKERS_ON_A_LINE = 8


@dataclass
class Line:
    label: str
    colour: str
    fill: str
    dashes: str
    marker: str
    points: list[str]
    marked: list[str]


@dataclass
class Sketch:
    lines: list[Line]
    across: list[tuple[float, str]]
    """Each tick's position and label."""
    up: list[tuple[float, str]]
    left_out: int
    """Images beyond those that can be told apart."""


def sketch(curves: Curves) -> Sketch:
    shown = [curve for curve in curves.curves if curve.family < len(_MARKERS)]
    points = [curves.points(curve) for curve in shown]
    values = [value for line in points for _, value in line]
    low, high = min(values, default=0.0), max(values, default=1.0)
    margin = max((high - low) / 20, abs(high) * 1e-5, 1e-5)
    low, high = low - margin, high + margin
    places = max(0, 2 - math.floor(math.log10(min(high - low, 100))))

    def x(step: float) -> float:
        return round(LEFT + step * (RIGHT - LEFT), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (value - low) / (high - low) * (BOTTOM - TOP), 1)

    lines = []
    for curve, line in sorted(zip(shown, points, strict=True), key=lambda pair: pair[0].family):
        colour = palette.colour(curve.family)
        dashes = " ".join(f"{1.5 * length:g}" for length in palette.dashes(curve.variant))
        drawn = [f"{x(step):g},{y(value):g}" for step, value in line]
        marked = drawn[:: max(1, len(drawn) // _MARKERS_ON_A_LINE)]
        fill = "#fff" if curve.variant else colour
        lines.append(Line(curve.label, colour, fill, dashes, _MARKERS[curve.family], drawn, marked))
    quarters = [quarter / 4 for quarter in range(5)]
    levels = [low + (high - low) * quarter for quarter in quarters]
    return Sketch(
        lines,
        [(x(step), f"{step:g}") for step in quarters],
        [(y(level), f"{level:.{places}f}") for level in levels],
        len({curve.family for curve in curves.curves} - {curve.family for curve in shown}),
    )
