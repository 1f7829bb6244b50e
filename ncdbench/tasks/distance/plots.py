"""A distance matrix as a heat map, ordered by an average-linkage dendrogram."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from numpy.typing import NDArray

from ncdbench.reports.canvas import label
from ncdbench.reports.document import Chart
from ncdbench.reports.text import short_names
from ncdbench.tasks.distance.result import DistanceResult, Matrix
from ncdbench.tasks.distance.tree import merges

_COLOURS = colormaps["cividis"].with_extremes(under="white", bad="#f6d5cb")
_MOST_NAMED = 60
_MOST_WITH_FIGURES = 8


def heatmap(result: DistanceResult) -> Iterator[Chart]:
    for matrix in result.matrices:
        if np.isfinite(_between_two(result, matrix.values)).any():
            measure = (matrix.measure or result.measure).upper() if matrix.concat else "Distance"
            title = f"{measure} by {matrix.method} {matrix.concat}"
            yield Chart(title, partial(_draw, result, matrix), min(8.5, 4.4 + 0.08 * len(matrix.values)))


def _between_two(result: DistanceResult, values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values if result.against else values[~np.eye(len(values), dtype=bool)]


def _draw(result: DistanceResult, matrix: Matrix, figure: SubFigure) -> None:
    if result.against:
        heat, (down, across) = figure.subplots(), (list(range(count)) for count in result.shape)
    else:
        tree, heat = figure.subplots(2, sharex=True, height_ratios=[1, 4])
        down = across = _dendrogram(tree, matrix.symmetric())
    values, count = matrix.values[np.ix_(down, across)], max(result.shape)
    # Self-distances near 0 would leave the others, all near 1, in one colour, so they fall off the scale.
    scaled = values if count == 2 else _between_two(result, values)
    low, high = np.nanmin(scaled), np.nanmax(scaled)
    image = heat.imshow(values, _COLOURS, vmin=low, vmax=high, aspect="auto", interpolation="nearest")
    heat.grid(False)
    key = f"distance, with the row's {result.noun} first"
    figure.colorbar(image, ax=heat, location="bottom", extend="min", aspect=40, label=key)
    if count <= _MOST_WITH_FIGURES:
        for (y, x), value in np.ndenumerate(values):
            ink = "white" if 0 <= value - low <= 0.55 * (high - low) else "black"
            text = f"{value:.3f}" if np.isfinite(value) else "failed"
            heat.text(x, y, text, color=ink, ha="center", va="center", size=8)
    if count > _MOST_NAMED:
        heat.set(xticks=[], yticks=[], ylabel=f"{count} {result.noun}s, too many to name")
        return
    short, size = short_names(result.images + result.against), min(9, 300 / count)
    if result.against:
        rows = [short[name] for name in result.images]
        columns = [label(short[name], int(200 / size)) for name in result.against]
    else:
        rows = [f"{short[result.images[place]]} ({place + 1})" for place in down]
        columns = [str(place + 1) for place in across]
    heat.yaxis.tick_right()
    heat.set_yticks(range(len(rows)), [label(row, int(320 / size)) for row in rows], size=size)
    heat.set_xticks(
        range(len(columns)), columns, size=size, rotation=90 if count > 20 or result.against else 0
    )


def _dendrogram(axes: Axes, distances: NDArray[np.float64]) -> list[int]:
    """Draws the tree and returns its leaves in order. SciPy's drawing recurses, and fails on a long chain."""
    count, joins = len(distances), merges(distances)
    leaves = {leaf: [leaf] for leaf in range(count)}
    for node, (left, right, _, _) in enumerate(joins, count):
        leaves[node] = leaves.pop(int(left)) + leaves.pop(int(right))
    (order,) = leaves.values()
    lowest, highest = joins[0, 2], joins[-1, 2]
    floor = max(0.0, lowest - max((highest - lowest) / 5, 0.001))
    tops = {leaf: (float(x), floor) for x, leaf in enumerate(order)}
    for node, (left, right, height, _) in enumerate(joins, count):
        (x1, y1), (x2, y2) = tops[int(left)], tops[int(right)]
        axes.plot([x1, x1, x2, x2], [y1, height, height, y2], color="#444444", linewidth=1)
        tops[node] = ((x1 + x2) / 2, height)
    axes.grid(False)
    axes.spines["bottom"].set_visible(False)
    axes.tick_params(bottom=False, labelsize=8)
    return order
