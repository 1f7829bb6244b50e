"""Which plots each kind of result has. The modules that draw them load matplotlib, so they load on use."""

from importlib import import_module
from typing import TYPE_CHECKING

from ncdbench.results import Result

if TYPE_CHECKING:
    from ncdbench.reports.plots.canvas import Chart

# Each name is a module here, whose `charts` takes the result.
_PLOTS = {
    "screen": ("verdicts", "signatures"),
    "normality": ("size",),
    "distance": ("heatmap",),
    "signature": ("signatures",),
    "robustness": ("strength", "cost"),
    "retrieval": ("cost",),
}


def names(kind: str) -> tuple[str, ...]:
    return _PLOTS.get(kind, ())


def picture(result: Result, format: str, plot: str | None = None) -> bytes:
    """One file with the named plot, or with all of them."""
    from ncdbench.reports.plots import canvas

    charts = _charts(result, (plot,) if plot else names(result.kind))
    remarks = [] if charts else ["Nothing to plot: the result has no such figures."]
    if result.failures:
        remarks.append(f"Failed: {', '.join(dict.fromkeys(failure.method for failure in result.failures))}.")
    if not result.complete:
        remarks.append("Incomplete: the run was stopped.")
    return canvas.draw(charts, format, " ".join(remarks))


def illustrations(result: Result) -> list[tuple[str, bytes]]:
    """The title and SVG of each chart, for HTML. `screen`'s page already shows what its plots do."""
    if result.kind == "screen" or not names(result.kind):
        return []
    from ncdbench.reports.plots import canvas

    return [(chart.title, canvas.draw([chart], "svg")) for chart in _charts(result, names(result.kind))]


def _charts(result: Result, plots: tuple[str, ...]) -> list["Chart"]:
    return [chart for plot in plots for chart in import_module(f"{__name__}.{plot}").charts(result)]
