"""The formats that are text."""

from ncdbench.errors import SpecError
from ncdbench.reports import html, latex, markdown, spreadsheet, terminal
from ncdbench.reports.consistency import check_consistent
from ncdbench.results import Result
from ncdbench.results.storage import to_json

_RENDERERS = {
    "table": terminal.plain,
    "json": to_json,
    "csv": spreadsheet.to_csv,
    "markdown": markdown.to_markdown,
    "latex": latex.to_latex,
    "html": html.page,
}


def render(result: Result, format: str) -> str:
    """The result as `table`, `json`, `csv`, `markdown`, `latex` or `html`, ending in a newline."""
    if format not in _RENDERERS:
        raise SpecError(f"unknown format {format!r}. Choose from {', '.join(_RENDERERS)}.")
    check_consistent(result)
    return _RENDERERS[format](result)
