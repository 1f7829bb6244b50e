"""A distance matrix as a heat map, ordered by an average-linkage dendrogram."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from ncdbench.reports.canvas import label
from ncdbench.reports.document import Chart
from ncdbench.reports.text import short_names
from ncdbench.tasks.distance.result import DistanceResult, Matrix

_COLOURS = colormaps["cividis"].with_extremes(under="white", bad="#f6d5cb")
_MOST_NAMED = 60
_MOST_WITH_FIGURES = 8


def heatmap(result: DistanceResult) -> Iterator[Chart]:
    for matrix in result.matrices:
        values = matrix.values
        if len(values) > 1 and np.isfinite(values[~np.eye(len(values), dtype=bool)]).any():
            title = f"{result.measure.upper()} by {matrix.method} {matrix.concat}"
            yield Chart(title, partial(_draw, result, matrix), min(8.5, 4.4 + 0.08 * len(values)))


def _draw(result: DistanceResult, matrix: Matrix, figure: SubFigure) -> None:
    tree, heat = figure.subplots(2, sharex=True, height_ratios=[1, 4])
    order = _dendrogram(tree, replace(result, matrices=[matrix]).array())
    count = len(order)
    values = matrix.values[np.ix_(order, order)]
    # Self-distances near 0 would leave the others, all near 1, in one colour, so they fall off the scale.
    scaled = values if count == 2 else values[~np.eye(count, dtype=bool)]
    low, high = np.nanmin(scaled), np.nanmax(scaled)
    image = heat.imshow(values, _COLOURS, vmin=low, vmax=high, aspect="auto", interpolation="nearest")
    heat.grid(False)
    key = "distance, with the row's image first"
    figure.colorbar(image, ax=heat, location="bottom", extend="min", aspect=40, label=key)
    if count <= _MOST_WITH_FIGURES:
        for (y, x), value in np.ndenumerate(values):
            ink = "white" if 0 <= image.norm(value) < 0.55 else "black"
            text = f"{value:.3f}" if np.isfinite(value) else "failed"
            heat.text(x, y, text, color=ink, ha="center", va="center", size=8)
    if count > _MOST_NAMED:
        heat.set(xticks=[], yticks=[], ylabel=f"{count} images, too many to name")
        return
    short = short_names(result.images)
    size = min(9, 300 / count)
    names = [label(f"{short[result.images[place]]} ({place + 1})", int(320 / size)) for place in order]
    heat.yaxis.tick_right()
    heat.set_yticks(range(count), names, size=size)
    heat.set_xticks(
        range(count), [str(place + 1) for place in order], size=size, rotation=90 if count > 20 else 0
    )


def _dendrogram(axes: Axes, distances: NDArray[np.float64]) -> list[int]:
    """Draws the tree and returns its leaves in order. SciPy's drawing recurses, and fails on a long chain."""
    count = len(distances)
    known = np.isfinite(distances)
    merges = linkage(squareform(np.where(known, distances, distances[known].max())), "average")
    leaves = {leaf: [leaf] for leaf in range(count)}
    for node, (left, right, _, _) in enumerate(merges, count):
        leaves[node] = leaves.pop(int(left)) + leaves.pop(int(right))
    (order,) = leaves.values()
    lowest, highest = merges[0, 2], merges[-1, 2]
    floor = max(0.0, lowest - max((highest - lowest) / 5, 0.001))
    tops = {leaf: (float(x), floor) for x, leaf in enumerate(order)}
    for node, (left, right, height, _) in enumerate(merges, count):
        (x1, y1), (x2, y2) = tops[int(left)], tops[int(right)]
        axes.plot([x1, x1, x2, x2], [y1, height, height, y2], color="#444444", linewidth=1)
        tops[node] = ((x1 + x2) / 2, height)
    axes.grid(False)
    axes.spines["bottom"].set_visible(False)
    axes.tick_params(bottom=False, labelsize=8)
    return order
