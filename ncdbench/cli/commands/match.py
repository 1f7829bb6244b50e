"""`ncdbench match`."""

from typing import Annotated

import typer

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def match(
    queries: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Image files or folders.")],
    gallery: Annotated[list[str], typer.Option(metavar="FOLDER", help="The originals. Repeatable.")],
    compressor: options.Compressors = None,
    transform: options.Transforms = None,
    concat: options.Concats = None,
    baseline: options.Baselines = None,
    samples: options.Samples = None,
    top: Annotated[int, typer.Option(help="How many matches to list.")] = 5,
    threshold: Annotated[
        float | None, typer.Option(help="The largest close distance. [default: the relation decides]")
    ] = None,
) -> None:
    """Which original is this a copy of?

    Says whether each hit is identical, the same picture, edited, or none of those. With -c or --baseline,
    that distance ranks the gallery instead.
    """
