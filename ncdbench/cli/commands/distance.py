"""`ncdbench distance`."""

from typing import Annotated

import typer

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def distance(
    images: options.Images,
    compressor: options.Compressors = None,
    concat: options.Concats = None,
    baseline: options.Baselines = None,
    measure: options.Measure = None,
    input: options.Input = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="IMAGE...", help="Measure each IMAGE against these alone, a row for each."),
    ] = None,
) -> None:
    """The distance of a pair, or the matrix of many.

    By default in sequence, with patch for grey and cm for colour or bytes. Each compressor's distance from an
    image to itself is given too. -o tree.nwk writes a tree.
    """
