"""Accuracy against attack strength, and against CPU time."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from matplotlib.figure import SubFigure

from ncdbench.components import specs
from ncdbench.errors import SpecError
from ncdbench.reports.canvas import label
from ncdbench.reports.document import Chart, Look
from ncdbench.runs.scores.cost_plot import cost_charts, score_look
from ncdbench.runs.scores.sweep_plot import points_of, sweep_charts
from ncdbench.tasks.robustness.result import RobustnessResult

Series = list[tuple[dict[str, float], Look]]
"""For each method, its percentage right by attack, and how it is drawn."""


@dataclass
class Ladder:
    """Attacks that differ only in one number."""

    name: str
    parameter: str
    rungs: dict[str, float]


def ladders(attacks: Sequence[str]) -> list[Ladder]:
    by_name: dict[str, dict[str, dict[str, str]]] = {}
    for attack in attacks:
        with suppress(SpecError):  # A saved label need not be a spec.
            if len(specs.split_chain(attack)) == 1:
                name, settings = specs.parse(attack)
                by_name.setdefault(name, {})[attack] = settings
    found = []
    for name, members in by_name.items():
        keys = {key for settings in members.values() for key in settings}
        varying = [key for key in keys if len({settings.get(key) for settings in members.values()}) > 1]
        if len(varying) == 1:
            rungs = {attack: _number(settings.get(varying[0], "")) for attack, settings in members.items()}
            if all(map(math.isfinite, rungs.values())):
                found.append(Ladder(name, varying[0], dict(sorted(rungs.items(), key=lambda rung: rung[1]))))
    return found


def cost(result: RobustnessResult) -> Iterator[Chart]:
    return cost_charts(result.scores)


def strength(result: RobustnessResult) -> Iterator[Chart]:
    series: Series = []
    legend = []
    for place, score in enumerate(result.scores):
        percents = {
            t.attack: 100 * t.correct / t.total for t in score.trials if t.correct is not None and t.total
        }
        if percents:
            series.append((percents, score_look(place, score)))
            legend.append((score.label, score_look(place, score)))
    if not series:
        return
    graded = ladders(result.attacks)
    if graded:
        across = 2 if len(graded) == 4 else min(3, len(graded))
        down = -(-len(graded) // across)
        draw = partial(_draw_ladders, graded, series, (down, across))
        yield Chart("Accuracy against attack strength", draw, 0.6 + 2 * down, legend)
    if others := [
        attack for attack in result.attacks if not any(attack in ladder.rungs for ladder in graded)
    ]:
        lines = max(len(label(attack, 40).splitlines()) for attack in others)
        height = 0.9 + len(others) * max(0.08 + 0.16 * lines, 0.07 * len(series))
        title = "Accuracy under the other attacks" if graded else "Accuracy under each attack"
        dots: Series = [(percents, properties | {"linestyle": ""}) for percents, properties in series]
        key = [(text, properties) for (text, _), (_, properties) in zip(legend, dots, strict=True)]
        yield Chart(title, partial(_draw_dots, others, dots), height, key)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _draw_ladders(graded: list[Ladder], series: Series, shape: tuple[int, int], figure: SubFigure) -> None:
    for place, ladder in enumerate(graded):
        axes = figure.add_subplot(*shape, place + 1)
        # Evenly spaced, since strengths often grow geometrically.
        places = range(len(ladder.rungs))
        for percents, properties in series:
            axes.plot(places, [percents.get(attack, math.nan) for attack in ladder.rungs], **properties)
        ticks = [f"{value:g}" for value in ladder.rungs.values()]
        crowded = (max(map(len, ticks)) + 1) * len(ticks) * shape[1] > 80
        axes.set_xticks(places, ticks, rotation=45 if crowded else 0)
        axes.set(title=label(ladder.name, 28), xlabel=label(ladder.parameter, 28), ylim=(-5, 105))
        axes.set_ylabel("" if place % shape[1] else "right, %")


def _draw_dots(attacks: list[str], series: Series, figure: SubFigure) -> None:
    axes = figure.subplots()
    for place, (percents, properties) in enumerate(series):
        # Each method has its own lane, so that equal scores do not hide each other.
        lane = 0.8 * ((place + 0.5) / len(series) - 0.5)
        heights = [row + lane for row in range(len(attacks))]
        axes.plot([percents.get(attack, math.nan) for attack in attacks], heights, **properties)
    for row in range(0, len(attacks), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#f5f7fa", zorder=0)
    axes.set_yticks(range(len(attacks)), [label(attack, 40) for attack in attacks])
    axes.set(xlim=(-3, 103), ylim=(len(attacks) - 0.5, -0.5), xlabel="right, %")
    axes.grid(False, axis="y")


def sweep(result: RobustnessResult) -> Iterator[Chart]:
    return sweep_charts(points_of(result.scores))
