"""Accuracy against CPU time."""

from collections.abc import Iterator

from ncdbench.reports.document import Chart
from ncdbench.runs.scores.cost_plot import cost_charts
from ncdbench.runs.scores.sweep_plot import points_of, sweep_charts
from ncdbench.tasks.retrieval.result import RetrievalResult


def cost(result: RetrievalResult) -> Iterator[Chart]:
    return cost_charts(result.scores)


def sweep(result: RetrievalResult) -> Iterator[Chart]:
    return sweep_charts(points_of(result.scores))
