"""Which renderer writes each format. Each loads on use, since some bring large libraries."""

from collections.abc import Iterable
from importlib import import_module

from ncdbench.reports.document import Chart, Document

TEXT = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".html": "html", ".txt": "table"}
PICTURES = (".png", ".svg", ".pdf")

_RENDERERS = {
    "table": ("terminal", "plain"),
    "markdown": ("markdown", "to_markdown"),
    "latex": ("latex", "to_latex"),
    "html": ("html", "page"),
    "notebook": ("html", "fragment"),
}


def render(document: Document, format: str) -> str:
    module, function = _RENDERERS[format]
    return str(getattr(import_module(f"{__package__}.{module}"), function)(document))


def picture(charts: list[Chart], format: str, remarks: Iterable[str]) -> bytes:
    from ncdbench.reports import canvas

    remark = " ".join(
        filter(None, ["" if charts else "Nothing to plot: the result has no such figures.", *remarks])
    )
    return canvas.draw(charts, format, remark)
