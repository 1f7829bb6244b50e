"""Signatures of originals and their attacked copies, overlaid as in Figures 1, 3 and 4 of Coltuc et al."""

from collections.abc import Iterator

from matplotlib.figure import SubFigure

from ncdbench.reports.describe.screen import cell_curves
from ncdbench.reports.document import Curve, Curves
from ncdbench.reports.plots.canvas import Chart, look
from ncdbench.reports.text import short_names
from ncdbench.results import ScreenResult, SignatureResult

_CELLS_DRAWN = 3
_LONGEST_LEGEND = 48


def charts(result: ScreenResult | SignatureResult) -> Iterator[Chart]:
    if isinstance(result, ScreenResult):
        cells = [cell for cell in result.best() if cell.curves] or [
            cell for cell in result.cells if cell.curves
        ]
        for cell in cells[:_CELLS_DRAWN]:
            yield _chart(f"Signatures by {cell.label}: {cell.verdict}", cell_curves(result, cell))
        return
    names = short_names(result.images)
    for group in result.signatures:
        curves = [
            Curve(names[image], values, *divmod(place, 1 + len(result.attacks)))
            for place, (image, values) in enumerate(zip(result.images, group.values, strict=True))
        ]
        if any(value is not None for values in group.values for value in values):
            yield _chart(f"Signatures by {group.label}", Curves(group.steps, curves))


def _chart(title: str, curves: Curves) -> Chart:
    def draw(figure: SubFigure) -> None:
        axes = figure.subplots()
        for curve in curves.curves:
            points = curves.points(curve)
            axes.plot(
                [step for step, _ in points],
                [value for _, value in points],
                markevery=max(1, len(points) // 12),
                **look(curve.family, curve.variant),
            )
        axes.set(xlabel="step, as a fraction of the transform's cycle", ylabel="NCD", xlim=(-0.01, 1.01))

    in_families = sorted(curves.curves, key=lambda curve: curve.family)
    legend = [(curve.label, look(curve.family, curve.variant)) for curve in in_families]
    if len(legend) > _LONGEST_LEGEND:
        return Chart(f"{title} ({len(legend)} curves, too many to name)", draw, 3.2)
    return Chart(title, draw, 3.2, legend)
