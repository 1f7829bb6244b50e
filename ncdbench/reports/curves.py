"""Signatures of originals and their attacked copies, overlaid as in Figures 1, 3 and 4 of Coltuc et al."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ncdbench.reports.document import Chart
from ncdbench.reports.palette import look

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

_LONGEST_LEGEND = 48


class Curve(NamedTuple):
    label: str
    values: Sequence[float | None]
    family: int
    """An original and its copies are one family, and share a colour and a marker."""
    variant: int = 0
    """0 for the original."""


def curves_chart(title: str, steps: Sequence[float], curves: Sequence[Curve]) -> Chart:
    def draw(figure: "SubFigure") -> None:
        # Not `gca`, which gives the axes of the chart above: the parts of a figure share one stack.
        axes, order = figure.axes[0] if figure.axes else figure.subplots(), np.argsort(steps)
        for line in list(axes.lines):
            line.remove()
        axes.relim()
        for _, values, family, variant in curves:
            points = np.array([steps, values], float)[:, order]
            points = points[:, ~np.isnan(points[1])]
            axes.plot(*points, markevery=max(1, points.shape[1] // 12), **look(family, variant))
        axes.set(xlabel="step, as a fraction of the transform's cycle", ylabel="NCD", xlim=(-0.01, 1.01))

    if len(curves) > _LONGEST_LEGEND:
        return Chart(f"{title} ({len(curves)} curves, too many to name)", draw, 3.2, redraws=True)
    in_families = sorted(curves, key=lambda curve: curve.family)
    legend = [(each.label, look(each.family, each.variant)) for each in in_families]
    return Chart(title, draw, 3.2, legend, redraws=True)
