"""`ncdbench robustness`."""

from typing import Annotated

import typer

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def robustness(
    images: Annotated[list[str], typer.Argument(metavar="FOLDER", help="The originals: folders or files.")],
    compressor: options.Compressors = None,
    transform: options.Transforms = None,
    concat: options.Concats = None,
    attack: options.Attacks = None,
    suite: Annotated[
        list[str] | None, typer.Option(metavar="paper|hard|wild", help="A named set of attacks.")
    ] = None,
    baseline: options.Baselines = None,
    distractors: Annotated[
        list[str] | None,
        typer.Option(metavar="FOLDER", help="Other images that a copy could be taken for. Repeatable."),
    ] = None,
    samples: options.Samples = None,
    totals: options.Totals = False,
) -> None:
    """Recognition of attacked copies.

    By default fpaq0f (rotate, horizontal, 45 samples), patch (direct) and the baselines meet the paper's
    attacks. Other compressors are scored by signature unless you give -t direct.
    """
