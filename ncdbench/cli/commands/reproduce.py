"""`ncdbench reproduce`."""

from typing import Annotated

import typer

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def reproduce(
    table: Annotated[str, typer.Argument(metavar="TABLE")],
    data: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Holds the paper's images, at any depth.")
    ] = None,
    compressor: Annotated[
        list[str] | None,
        typer.Option(
            "-c", "--compressor", metavar="NAME", help="Run only this compressor's cells. Repeatable."
        ),
    ] = None,
    samples: options.Samples = None,
) -> None:
    """A paper's table beside ours.

    TABLE is coltuc-table1, coltuc-table2, coltuc-table3, coltuc-ucmerced, coltuc-feret, pinho-table1 or
    pinho-normality. The sampling is reduced unless you give --samples paper.
    """
