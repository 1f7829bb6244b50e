"""Accuracy against cost, and along a swept parameter."""

from collections.abc import Iterator
from functools import partial

from matplotlib.figure import SubFigure
from matplotlib.ticker import FuncFormatter, NullLocator

from ncdbench.reports.canvas import label
from ncdbench.reports.document import Chart, Look
from ncdbench.reports.labelling import PointLabels
from ncdbench.reports.palette import look
from ncdbench.runs.scores.cost_plot import best_trade_offs
from ncdbench.runs.scores.sweep_plot import Point, sweep_charts
from ncdbench.tasks.benchmark.result import BenchmarkResult, Board, Standing
from ncdbench.tasks.benchmark.verdict import query_time

# A logarithmic axis has no place for zero.
_SHORTEST_SECONDS = 1e-5
_FRONT: Look = {"color": "grey", "linewidth": 0.8, "linestyle": ":"}
_CHANCE: Look = {"color": "grey", "linewidth": 0.8, "linestyle": "--"}
_RING: Look = {"marker": "o", "markersize": 13, "markerfacecolor": "none", "color": "black", "linestyle": ""}


def _look(baseline: bool, finalist: bool = True) -> Look:
    return look(baseline, variant=not finalist) | {"linestyle": "", "markersize": 6}


def cost(result: BenchmarkResult) -> Iterator[Chart]:
    legend = [("compressor", _look(False)), ("baseline", _look(True)), ("dropped early", _look(False, False))]
    legend += [
        ("best, or firmly tied", _RING | {"markersize": 10}),
        ("best trade-offs", _FRONT),
        ("chance", _CHANCE),
    ]
    for board in result.boards:
        if board.scored:
            yield Chart(f"Accuracy against cost on {board.dataset}", partial(_draw_cost, board), 4.6, legend)


def _place(standing: Standing) -> tuple[float, float]:
    return max(standing.seconds_per_query or 0, _SHORTEST_SECONDS), 100 * (standing.accuracy or 0)


def _draw_cost(board: Board, figure: SubFigure) -> None:
    axes, points = figure.subplots(), [_place(each) for each in board.scored]
    for each, (seconds, accuracy) in zip(board.scored, points, strict=True):
        properties, ends = (
            _look(each.baseline, each.finalist),
            (100 * (each.low or 0), 100 * (each.high or 0)),
        )
        axes.vlines(
            seconds, *ends, color=properties["color"], linewidth=1, alpha=0.7 if each.finalist else 0.25
        )
        axes.plot(seconds, accuracy, **properties, clip_on=False)
        if each is board.scored[0] or (each.tied_with_best and not each.rough):
            axes.plot(seconds, accuracy, **_RING, clip_on=False)
    finalists = [_place(each) for each in board.scored if each.finalist]
    axes.step(*zip(*best_trade_offs(finalists), strict=True), where="post", zorder=1, **_FRONT)
    axes.axhline(100 * board.chance, zorder=1, **_CHANCE)
    times = [seconds for seconds, _ in points]
    axes.set(xscale="log", xlim=(min(times) / 4, max(times) * 6), ylim=(-4, 108), yticks=range(0, 101, 20))
    axes.set(xlabel="CPU time for one query", ylabel="right, %, with 95% interval")
    axes.xaxis.set(major_formatter=FuncFormatter(lambda value, _: _tick(value)), minor_locator=NullLocator())
    axes.add_artist(PointLabels(axes, points, [label(each.method, 28) for each in board.scored]))


def _tick(seconds: float) -> str:
    return f"{seconds:g} s" if seconds > 0.5 else query_time(seconds)


def sweep(result: BenchmarkResult) -> Iterator[Chart]:
    for board in result.boards:
        points = [
            Point(*each.method.partition(" ")[::2], each.accuracy or 0, (each.low or 0, each.high or 0))
            for each in board.scored
        ]
        yield from sweep_charts(points, f", on {board.dataset}")
