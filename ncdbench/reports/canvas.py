"""Charts put on one figure and saved, without pyplot and whatever the user's matplotlib settings are."""

import io
import textwrap
from collections.abc import Sequence
from functools import cache

from matplotlib import font_manager, style
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from ncdbench.reports.document import Chart
from ncdbench.reports.text import escape_code, printable

_WIDTH = 7.5
_LINE_HEIGHT = 0.2
_ROOM_FOR_TICKS = 0.11
_CHARACTERS_ACROSS = 84
_SETTINGS = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "grid.color": "#e4e7ec",
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "legend.frameon": False,
    "legend.handlelength": 3.5,
    "lines.markersize": 4.5,
    "text.parse_math": False,
    # TrueType, which publishers ask for, and the same bytes from the same result.
    "pdf.fonttype": 42,
    "svg.hashsalt": "ncdbench",
}
_LAYER_SETTINGS = {"svg.fonttype": "none", "axes.titley": 1.0}
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def label(text: str, width: int = _CHARACTERS_ACROSS) -> str:
    """Anyone's text, wrapped, with codes for characters that the font would draw as identical boxes."""
    drawable = "".join(each if ord(each) in _glyphs() else escape_code(each) for each in printable(text))
    return textwrap.fill(drawable, width, break_on_hyphens=False)


def draw(charts: Sequence[Chart], format: str, remark: str = "") -> bytes:
    with style.context(["default", _SETTINGS]):
        return _saved(_figure(charts, remark), format)


def draw_layers(charts: Sequence[Chart]) -> tuple[bytes, list[bytes]]:
    """For charts that differ only in title and lines: an SVG of their frame, and of each to lay over it.

    Layout, legend and new axes are most of a chart's time, so those are paid for once.
    """
    with style.context(["default", _SETTINGS, _LAYER_SETTINGS]):
        figure = _figure(charts[:1])
        figure.draw_without_rendering()
        figure.set_layout_engine(None)
        (part,), (axes,) = figure.subfigs, figure.axes
        box = axes.get_position()
        axes.set_position((_ROOM_FOR_TICKS, box.y0, box.x1 - _ROOM_FOR_TICKS, box.height))
        axes.yaxis.set_label_coords(0.025, (box.y0 + box.y1) / 2, figure.transFigure)
        shared = [figure.patch, part.patch, axes.patch, axes.xaxis, *axes.spines.values(), *part.legends]
        for each in (*part.texts, axes.yaxis, *axes.lines):
            each.set_visible(False)
        frame, layers = _saved(figure, "svg"), []
        for each in (*shared, *part.texts, axes.yaxis):
            each.set_visible(each not in shared)
        for chart in charts:
            _draw_title(chart, part)
            chart.draw(part)
            layers.append(_saved(figure, "svg"))
    return frame, layers


def _figure(charts: Sequence[Chart], remark: str = "") -> Figure:
    heights, footer = [_height(chart) for chart in charts], label(remark)
    figure = Figure(
        (_WIDTH, sum(heights) + (_LINE_HEIGHT * (_lines(footer) + 1) if remark else 0)), layout="constrained"
    )
    if charts:
        parts = figure.subfigures(len(charts), squeeze=False, height_ratios=heights)
        for chart, part in zip(charts, parts.flat, strict=True):
            _draw_chart(chart, part)
    if remark:
        figure.supxlabel(footer, fontsize=9, color="#8a2a0a")
    return figure


def _saved(figure: Figure, format: str) -> bytes:
    figure.savefig(output := io.BytesIO(), format=format, dpi=150, metadata=_METADATA[format])
    return output.getvalue()


def _draw_title(chart: Chart, part: SubFigure) -> None:
    part.suptitle(label(chart.title, 70), fontsize=10.5, fontweight="bold")


def _draw_chart(chart: Chart, part: SubFigure) -> None:
    _draw_title(chart, part)
    chart.draw(part)
    if chart.legend:
        handles = [Line2D([], [], **properties) for _, properties in chart.legend]
        # The space is because matplotlib leaves out a label that starts with an underscore.
        labels = [f" {label(text)}" for text, _ in chart.legend]
        part.legend(handles, labels, loc="outside lower center", ncols=_legend_columns(chart))


def _legend_columns(chart: Chart) -> int:
    longest = max((len(label(text)) for text, _ in chart.legend), default=0)
    return max(1, min(4, 100 // (longest + 12)))


def _height(chart: Chart) -> float:
    legend = -(-sum(_lines(label(text)) for text, _ in chart.legend) // _legend_columns(chart))
    return chart.height + _LINE_HEIGHT * (legend + _lines(label(chart.title, 70)) + 1)


def _lines(text: str) -> int:
    return text.count("\n") + 1


@cache
def _glyphs() -> frozenset[int]:
    """Those of both weights of the font that matplotlib ships."""
    fonts = [
        font_manager.FontProperties(family="DejaVu Sans", style="normal", weight=weight)
        for weight in ("normal", "bold")
    ]
    regular, bold = (
        frozenset(font_manager.get_font(font_manager.findfont(font)).get_charmap()) for font in fonts
    )
    return regular & bold
