"""Accuracy along a parameter, for methods that differ in nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from matplotlib.figure import SubFigure

from ncdbench.components import specs
from ncdbench.errors import SpecError
from ncdbench.reports.canvas import label
from ncdbench.reports.document import Chart
from ncdbench.reports.palette import look
from ncdbench.runs.scores.records import Score

_MOST_TICKS = 16


class Point(NamedTuple):
    spec: str
    variant: str
    """All else that tells one line from another, such as the layout."""
    accuracy: float
    interval: tuple[float, float] | None


Lines = dict[str, dict[str, Point]]
"""By what stays fixed, and then by the parameter's value."""


def points_of(scores: Sequence[Score]) -> list[Point]:
    return [
        Point(
            each.method,
            each.label.removeprefix(each.method).strip(),
            each.correct / each.total,
            each.interval,
        )
        for each in scores
        if each.correct is not None and each.total
    ]


def sweep_charts(points: Sequence[Point], where: str = "") -> Iterator[Chart]:
    sweeps: dict[tuple[str, str], Lines] = defaultdict(lambda: defaultdict(dict))
    for point in points:
        with suppress(SpecError):  # The name of a plain function need not be a spec.
            name, parameters = specs.parse(point.spec)
            for key, value in parameters.items():
                fixed = [f"{other}={text}" for other, text in parameters.items() if other != key]
                sweeps[name, key][" ".join([name, *fixed, point.variant]).strip()][value] = point
    for (name, key), lines in sweeps.items():
        if lines := {fixed: line for fixed, line in lines.items() if len(line) > 1}:
            legend = [(fixed, look(place)) for place, fixed in enumerate(lines)] if len(lines) > 1 else []
            yield Chart(f"{name} along {key}{where}", partial(_draw, key, lines), 2.8, legend)


def _draw(key: str, lines: Lines, figure: SubFigure) -> None:
    axes, values = figure.subplots(), list(dict.fromkeys(value for line in lines.values() for value in line))
    with suppress(ValueError):
        values = sorted(values, key=float)
    for place, line in enumerate(lines.values()):
        shift = 0.25 * (place - (len(lines) - 1) / 2) / len(lines)
        points = {step + shift: line[value] for step, value in enumerate(values) if value in line}
        axes.plot(list(points), [100 * each.accuracy for each in points.values()], **look(place))
        for step, each in points.items():
            if each.interval:
                low, high = each.interval
                axes.vlines(step, 100 * low, 100 * high, color=look(place)["color"], linewidth=1)
    ticks = range(0, len(values), -(-len(values) // _MOST_TICKS))
    axes.set_xticks(ticks, [label(values[each], 12) for each in ticks])
    axes.set(xlabel=label(key), ylabel="right, %, with 95% interval")
