"""A document as one self-contained page, or as a fragment for a notebook."""

import base64
import gzip
import hashlib
import json
import re
from functools import cache
from importlib.resources import files
from itertools import takewhile

from jinja2 import Environment, FunctionLoader, StrictUndefined

from ncdbench.reports.document import Chart, Detail, Document, Heading
from ncdbench.reports.text import printable

# A notebook gets no style sheet. Tints are translucent, so that they suit a dark theme too.
_INLINE_STYLES = {
    "name": "text-align:left",
    "prose": "text-align:left",
    "number": "text-align:right",
    "mark": "text-align:center",
    "good": "background:#009e7333;font-weight:bold",
    "fair": "background:#e69f0033",
    "bad": "background:#d55e0026",
    "muted": "opacity:.7",
    "scroll": "overflow-x:auto",
    "strip": "display:flex;flex-wrap:wrap;gap:6px;margin-bottom:8px",
    "thumbnail": "margin:0;width:96px;font-size:smaller;overflow-wrap:anywhere",
    "plot": "max-width:100%",
}


def page(document: Document) -> str:
    script, layered = _asset("choose.js"), _layered(document)
    return _fill(
        "page.html",
        document,
        provenance=document.provenance,
        complete=document.complete,
        style=_asset("page.css"),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        layers={id(chart): place for place, chart in enumerate(layered)},
        packed=_packed(layered) if layered else b"",
        interactive=True,
        look=lambda *names: {"class": " ".join(names)},
    )


def fragment(document: Document) -> str:
    """A fragment with no style sheet and no script, and without the details that start hidden."""
    document.blocks = [
        block for block in document.blocks if not isinstance(block, Detail) or (block.shown and not block.key)
    ]
    return _fill("notebook.html", document, layers={}, interactive=False, look=_inline_style)


def _layered(document: Document) -> list[Chart]:
    """The charts that only the script can show, as far as they can share one frame."""
    hidden = (each for each in document.blocks if isinstance(each, Detail) and each.key and not each.shown)
    charts = [each for detail in hidden for each in detail.blocks if isinstance(each, Chart) and each.redraws]
    return [each for each in charts if each.legend == charts[0].legend]


def _packed(charts: list[Chart]) -> bytes:
    from ncdbench.reports import canvas

    frame, layers = canvas.draw_layers(charts)
    # Positions come with six decimals, which would be most of the file.
    pictures = [re.sub(r'(?<=\d\.\d)\d+(?=[ "][^<>]*>)', "", each.decode()) for each in (frame, *layers)]
    return gzip.compress(json.dumps(pictures).encode(), 6, mtime=0)


def _inline_style(*names: str) -> dict[str, str | None]:
    return {"style": ";".join(_INLINE_STYLES[name] for name in names if name in _INLINE_STYLES) or None}


def _fill(template: str, document: Document, **context: object) -> str:
    # Plots go after the summary, and before the details and the long tables under the first heading.
    summary = list(takewhile(lambda block: not isinstance(block, Heading | Detail), document.blocks))
    rest = document.blocks[len(summary) :]
    parts = {"summary": [*document.conclusion, *summary], "charts": document.charts(), "rest": rest}
    return _environment().get_template(template).render(parts, title=document.title, **context)


def _asset(name: str) -> str:
    return files("ncdbench.reports").joinpath("templates", name).read_text(encoding="utf-8")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _svg(chart: Chart) -> bytes:
    from ncdbench.reports import canvas

    return canvas.draw([chart], "svg")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        # Exactly `str`: markup that a template has already built is a subclass.
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"base64": _base64, "svg": _svg, "type_name": lambda block: type(block).__name__}
    environment.filters["id"] = id
    return environment
