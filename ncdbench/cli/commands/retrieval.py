"""`ncdbench retrieval`."""

from typing import Annotated, Literal

import typer

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def retrieval(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Holds a subfolder for each class.")],
    compressor: options.Compressors = None,
    transform: options.Transforms = None,
    concat: options.Concats = None,
    baseline: options.Baselines = None,
    reference: Annotated[
        str, typer.Option(metavar="N|all", help="Which image of each class is the query.")
    ] = "1",
    order: Annotated[
        Literal["candidate-first", "reference-first"], typer.Option(help="Which image is coded first.")
    ] = "candidate-first",
    measure: options.Measure = None,
    input: options.Input = None,
    samples: options.Samples = None,
    totals: options.Totals = False,
) -> None:
    """Retrieval over class subfolders.

    By default patch, fcm and gzip, direct and in sequence, beside the baselines.
    """
