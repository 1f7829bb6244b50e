"""`ncdbench cache`."""

from typing import Annotated, Literal

import typer

import ncdbench
from ncdbench.cli import options


def cache(
    action: Annotated[Literal["info", "clear"], typer.Argument()] = "info", format: options.Format = None
) -> None:
    """Inspect or clear the cache.

    NCDBENCH_CACHE_DIR moves it, and NCDBENCH_CACHE_MB sets its cap.
    """
    from ncdbench.cli.output import Delivery

    Delivery(format, None).deliver(ncdbench.cache(clear=action == "clear"))
