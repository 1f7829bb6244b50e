"""`ncdbench plugins`."""

from typing import Annotated

import typer

import ncdbench
from ncdbench.cli import options

plugins = typer.Typer(rich_markup_mode=None)


@plugins.callback(invoke_without_command=True)
def listing(
    context: typer.Context,
    plugin: options.Plugin = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """List, check or start plugins."""
    from ncdbench.cli.output import Delivery

    if context.invoked_subcommand is None:
        Delivery(format, output).deliver(ncdbench.plugins(plugin))


@plugins.command()
def check(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Components, with any parameters.")],
    plugin: options.Plugin = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Verify that components keep the plugin contract."""
    from ncdbench.cli.output import Delivery

    delivery = Delivery(format, output)
    delivery.check_targets(ncdbench.results.ConformanceResult)
    delivery.deliver(ncdbench.check_plugins(names, plugin))


@plugins.command()
def new(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Write an installable package with a working compressor and its test."""
    folder = ncdbench.new_plugin(name)
    typer.echo(
        f"Wrote {folder}/. Next, to rank it among the others on a folder of your images:\n\n"
        f"    pip install -e ./{folder}\n    ncdbench benchmark FOLDER"
    )
