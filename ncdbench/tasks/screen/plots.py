"""`screen`'s table of P, L and B as a picture, and the best cells' signatures."""

from collections.abc import Iterator

from matplotlib.figure import SubFigure
from matplotlib.patches import Rectangle

from ncdbench.distances.direct import DIRECT
from ncdbench.reports.canvas import label
from ncdbench.reports.document import Chart
from ncdbench.tasks.screen.document import cell_chart, verdict_table
from ncdbench.tasks.screen.result import ScreenResult

_CELLS_DRAWN = 3
_FILLS = {"good": "#007552", "fair": "#fdf1cf", "bad": "#f6d5cb", "muted": "#eceef1"}
_KEY = "P promising    L low robustness    B bad    ? unsettled    ! failed    - not run"


def signatures(result: ScreenResult) -> Iterator[Chart]:
    cells = [cell for cell in result.best() if cell.curves] or [cell for cell in result.cells if cell.curves]
    return (cell_chart(result, cell) for cell in cells[:_CELLS_DRAWN])


def verdicts(result: ScreenResult) -> Iterator[Chart]:
    if not result.cells:
        return
    table = verdict_table(result, result.methods)
    methods = [label(method, 28) for method in result.methods]
    titles = [label(concat if transform == DIRECT else transform, 16) for concat, transform in result.layout]

    def draw(figure: SubFigure) -> None:
        axes = figure.subplots()
        for y, row in enumerate(table.rows):
            for x, entry in enumerate(row[1:]):
                axes.add_patch(
                    Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=_FILLS[entry.tone], edgecolor="white")
                )
                ink = "white" if entry.tone == "good" else "black"
                axes.text(x, y, entry.text, color=ink, ha="center", va="center_baseline")
        start = -0.5
        for title, span in table.groups()[1:]:
            axes.axvline(start, color="white", linewidth=5)
            axes.text(start + span / 2, -0.6, label(title, 12 * span), ha="center", va="bottom")
            start += span
        axes.set_xticks(range(len(titles)), titles, rotation=40, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(methods)), methods)
        axes.set(xlim=(-0.5, len(titles) - 0.5), ylim=(len(methods) - 0.5, -0.5), frame_on=False, xlabel=_KEY)
        axes.tick_params(length=0)
        axes.grid(False)

    lines = max(method.count("\n") for method in methods)
    yield Chart("Verdicts", draw, 1.5 + len(methods) * (0.27 + 0.13 * lines))
