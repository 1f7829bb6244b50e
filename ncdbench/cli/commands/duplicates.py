"""`ncdbench duplicates`."""

from typing import Annotated

import typer

from ncdbench.cli.running import runs_task


@runs_task
def duplicates(
    images: Annotated[list[str], typer.Argument(metavar="FOLDER...", help="Folders or image files.")],
) -> None:
    """Which of these pictures are copies of each other?

    Groups identical and same pictures under the best copy, and lists edited ones against their originals.
    It changes and deletes nothing.
    """
