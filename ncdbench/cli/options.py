"""Options that mean the same in every command."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def _completer(kind: str) -> Callable[[str], list[str]]:
    def complete(incomplete: str) -> list[str]:
        from ncdbench.components.registry import Registry

        return [name for each, name in Registry().entries if each == kind and name.startswith(incomplete)]

    return complete


def _components(kind: str, *flags: str, help: str) -> Any:
    return typer.Option(*flags, metavar="SPEC", help=help, autocompletion=_completer(kind))


Specs = list[str] | None

Compressors = Annotated[
    Specs,
    _components("compressor", "-c", "--compressor", help="name or name:key=value,... or all. Repeatable."),
]
Transforms = Annotated[
    Specs, _components("transform", "-t", "--transform", help="A transform, or direct. Repeatable.")
]
Concats = Annotated[
    Specs, _components("concatenation", "--concat", help="How two images are joined. Repeatable.")
]
Attacks = Annotated[
    Specs, _components("attack", "-a", "--attack", help="An attack; a+b chains two. Repeatable.")
]
Baselines = Annotated[
    Specs, _components("baseline", "--baseline", help="A baseline, all or none. Repeatable.")
]
Prepare = Annotated[
    Specs, _components("attack", "--prepare", help="An attack to apply to every image first. Repeatable.")
]
Samples = Annotated[str | None, typer.Option(metavar="N|paper", help="Steps in a signature.")]
Measure = Annotated[
    str | None,
    _components("measure", "--measure", help="The formula of a direct distance. [default: the compressor's]"),
]
Input = Annotated[
    Literal["grey", "colour", "bytes"] | None,
    typer.Option(help="What is compressed. As bytes, any file is an item. [default: grey]"),
]
Images = Annotated[list[str], typer.Argument(metavar="IMAGE", help="Image files or folders.")]
OptionalImages = Annotated[list[str] | None, typer.Argument(metavar="IMAGE", help="Image files or folders.")]

FullSize = Annotated[
    bool, typer.Option("--full-size", help="Do not shrink large images for `screen` and for signatures.")
]
Seed = Annotated[int, typer.Option(help="Seeds all noise.")]
Range = Annotated[
    str | None, typer.Option("--range", metavar="LOW:HIGH", help="Black and white of float or 16-bit data.")
]
Plugin = Annotated[
    list[Path] | None, typer.Option(metavar="FILE.py", help="Load a plugin from one file. Repeatable.")
]
Jobs = Annotated[int | None, typer.Option("-j", "--jobs", help="Worker processes. [default: all cores]")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="When one compression counts as hung.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only give the work and an estimated time.")]

Format = Annotated[
    Literal["table", "json", "csv", "markdown", "latex"] | None,
    typer.Option("--format", help="Of standard output. [default: table]"),
]
Output = Annotated[
    list[Path] | None,
    typer.Option(
        "-o",
        "--output",
        metavar="FILE",
        help="Also save as .json .csv .md .tex .html .txt .png .svg .pdf .npy or .nwk. Repeatable.",
    ),
]
Totals = Annotated[
    bool, typer.Option("--totals", help="In CSV, one row a method: its total, interval and CPU time.")
]
Plot = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which plot to save, where there are several.")
]
