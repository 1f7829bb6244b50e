"""`ncdbench benchmark`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def benchmark(
    folders: Annotated[
        list[str], typer.Argument(metavar="FOLDER...", help="Images, or a subfolder of them for each class.")
    ],
    task: Annotated[
        Literal["classes", "copies"] | None,
        typer.Option(help="What to score. [default: classes if there are subfolders]"),
    ] = None,
    compressor: options.Compressors = None,
    baseline: options.Baselines = None,
    transform: options.Transforms = None,
    concat: options.Concats = None,
    measure: options.Measure = None,
    samples: options.Samples = None,
    input: options.Input = None,
    suite: Annotated[
        list[str] | None,
        typer.Option(metavar="paper|hard|wild", help="The edits that make copies. [default: all]"),
    ] = None,
    attack: options.Attacks = None,
    images: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most images to take from a folder. [default: by their size]"),
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Rough CPU time for a folder's race. [default: up to 120]"),
    ] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Drop no method: all answer every query.")
    ] = False,
    beside: Annotated[
        Path | None,
        typer.Option(
            metavar="RESULT.json", help="Show a saved benchmark's rows too, without rerunning them."
        ),
    ] = None,
) -> None:
    """Which compressor should I use for my data?

    Races the compressors and baselines on your images, and names the best and the cheapest that is as good.
    With class subfolders, an image must find its class; otherwise an edited copy must find its original.
    """
