"""Accuracy against CPU time, with the best trade-offs marked."""

from collections.abc import Iterator, Sequence

from matplotlib.figure import SubFigure
from matplotlib.ticker import FuncFormatter, NullLocator

from ncdbench.reports.document import Chart, Look
from ncdbench.reports.palette import look
from ncdbench.runs.scores.records import Score, has_narrow_intervals

# A logarithmic axis has no place for zero.
_SHORTEST_SECONDS = 0.001
_RING: Look = {"marker": "o", "markersize": 15, "markerfacecolor": "none", "color": "black", "linestyle": ""}


def score_look(place: int, score: Score) -> Look:
    """The same in every plot of a result. Baselines are hollow and dashed."""
    return look(place, variant=0 if score.concat else 1)


def best_trade_offs(points: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """The (seconds, accuracy) pairs that no other matches on both and beats on one, cheapest first."""
    front: list[tuple[float, float]] = []
    for seconds, accuracy in sorted(points, key=lambda point: (point[0], -point[1])):
        if not front or accuracy > front[-1][1]:
            front.append((seconds, accuracy))
    return front


def cost_charts(scores: Sequence[Score]) -> Iterator[Chart]:
    scored: list[tuple[Score, tuple[float, float], Look]] = [
        (
            score,
            (max(score.cpu_seconds, _SHORTEST_SECONDS), 100 * score.correct / score.total),
            score_look(place, score) | {"linestyle": "", "markersize": 7},
        )
        for place, score in enumerate(scores)
        if score.correct is not None and score.total
    ]

    def draw(figure: SubFigure) -> None:
        axes = figure.subplots()
        for score, (seconds, accuracy), properties in scored:
            if score.interval:
                low, high = score.interval
                axes.vlines(seconds, 100 * low, 100 * high, color=properties["color"], linewidth=1)
            axes.plot(seconds, accuracy, **properties)
        front = list(zip(*best_trade_offs([point for _, point, _ in scored]), strict=True))
        axes.step(*front, where="post", color="grey", linewidth=0.8, linestyle=":", zorder=1)
        axes.plot(*front, **_RING, clip_on=False)
        times = [seconds for _, (seconds, _), _ in scored]
        axes.set(xscale="log", xlim=(min(times) / 4, max(times) * 4))
        interval = "Wilson's interval (too narrow)" if has_narrow_intervals(scores) else "95% interval"
        axes.set(xlabel="CPU time, seconds", ylabel=f"right, %, with {interval}")
        axes.margins(y=0.1)
        bottom, top = axes.get_ylim()
        axes.set_yticks([tick for tick in axes.get_yticks() if max(0, bottom) <= tick <= min(100, top)])
        axes.xaxis.set(
            major_formatter=FuncFormatter(lambda value, _: f"{value:g}"), minor_locator=NullLocator()
        )

    if scored:
        legend = [(score.label, properties) for score, _, properties in scored]
        yield Chart(
            "Accuracy against CPU time",
            draw,
            legend=[*legend, ("best trade-off", _RING | {"markersize": 11})],
        )
