"""The `ncdbench` command. Nothing heavy is imported until a command runs."""

import atexit
import gc
import logging
import os
import pkgutil
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Annotated

import typer

from ncdbench import __version__
from ncdbench.cli import commands, standard_output
from ncdbench.cli.console import say
from ncdbench.errors import NcdbenchError, SpecError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name in (module.name for module in pkgutil.iter_modules(commands.__path__)):
    command = getattr(import_module(f"{commands.__name__}.{name}"), name)
    app.add_typer(command, name=name) if isinstance(command, typer.Typer) else app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"ncdbench {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find out which compressor can measure image similarity, and how well."""


def _spread(words: list[str]) -> Iterator[str]:
    """`--against *.png` takes all that the shell expands it to, where Click would take only the first."""
    option, has_value = "", False
    for word in words:
        if word.startswith("-"):
            option, equals, _ = word.partition("=")
            has_value = bool(equals)
        elif option == "--against":
            yield from [option] * has_value
            has_value = True
        yield word


def main() -> None:
    # Imports and long tables make many objects that last, and collecting early only slows them.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # This process does little arithmetic, and BLAS threads that spin would take cores from the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    standard_output.guard()
    for decoder in ("imagecodecs", "tifffile"):  # They warn of harmless things; real faults raise.
        logging.getLogger(decoder).setLevel(logging.CRITICAL)
    try:
        try:
            app(list(_spread(sys.argv[1:])), prog_name="ncdbench")
        except SystemExit:
            standard_output.check()
            raise
    except NcdbenchError as error:
        for line in str(error).splitlines():
            say("error", line)
        sys.exit(2 if isinstance(error, SpecError) else 1)
    except MemoryError:
        say("error", "out of memory. Try fewer images or workers (-j), or --prepare resize:size=1024.")
        sys.exit(1)
