"""NCD(A,A) against image size."""

from collections.abc import Iterator

from matplotlib.figure import SubFigure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from ncdbench.distances.direct import BLIND_ABOVE, NORMAL_BELOW
from ncdbench.reports.canvas import label
from ncdbench.reports.document import Chart
from ncdbench.reports.palette import look
from ncdbench.tasks.normality.result import NormalityResult


def size(result: NormalityResult) -> Iterator[Chart]:
    swept = [axioms for axioms in result.axioms if any(point.self_ncd is not None for point in axioms.sweep)]
    methods = list(dict.fromkeys(axioms.method for axioms in swept))
    concats = list(dict.fromkeys(axioms.concat for axioms in swept))
    across = 2 if len(concats) == 4 else min(3, len(concats))

    size = "bytes of noise" if result.noun == "file" else "side of a square of noise, pixels"

    def draw(figure: SubFigure) -> None:
        first = None
        for place, concat in enumerate(concats):
            axes = figure.add_subplot(down, across, place + 1, sharex=first, sharey=first)
            first = first or axes
            for axioms in (each for each in swept if each.concat == concat):
                points = sorted(
                    (each.side, each.self_ncd) for each in axioms.sweep if each.self_ncd is not None
                )
                axes.plot(*zip(*points, strict=True), **look(methods.index(axioms.method)))
            for level in (NORMAL_BELOW, BLIND_ABOVE):
                axes.axhline(level, color="grey", linestyle=":", linewidth=1)
            axes.set_xscale("log", base=2)
            axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_locator=NullLocator())
            axes.set(title=label(concat, 28), xlabel=size, ylabel="NCD(A,A)")
            axes.label_outer()

    if swept:
        down = -(-len(concats) // across)
        legend = [(method, look(place)) for place, method in enumerate(methods)]
        title = f"NCD(A,A) against {result.noun} size: normal up to {NORMAL_BELOW}, blind over {BLIND_ABOVE}"
        yield Chart(title, draw, 0.6 + 2.6 * down, legend)
