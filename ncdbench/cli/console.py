"""Messages, on standard error."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_COLOURS = {"error": "bold red", "failed": "bold red", "note": "yellow", "so far": "cyan"}


@cache
def messages() -> "Console":
    from rich.console import Console

    return Console(stderr=True, highlight=False, markup=False, emoji=False)


def say(kind: str, message: str) -> None:
    from rich.text import Text

    from ncdbench.reports.text import printable

    messages().print(Text.assemble((f"{kind}:", _COLOURS[kind]), " ", printable(message)), soft_wrap=True)
