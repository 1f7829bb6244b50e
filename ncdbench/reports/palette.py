"""How series are told apart: by colour and by shape together, so that either is enough."""

from ncdbench.reports.document import Look

# Okabe and Ito's colours, without the yellow that is faint on white.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
_DASHES = ((5, 2), (1, 1.5), (5, 1.5, 1, 1.5), (2.5, 2.5))
_MARKERS = "os^Dv<>PX*h"


def look(series: int, variant: int = 0) -> Look:
    """Line properties. Variants of a series are dashed, with hollow markers."""
    colour = _COLOURS[series % len(_COLOURS)]
    return {
        "color": colour,
        "marker": _MARKERS[series % len(_MARKERS)],
        "markerfacecolor": "white" if variant else colour,
        "linestyle": (0, _DASHES[(variant - 1) % len(_DASHES)]) if variant else "-",
        "linewidth": 1.1 if variant else 1.5,
    }
