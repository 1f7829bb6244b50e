"""Names and figures as people read them."""

import math
import os
import re
from collections.abc import Iterable
from itertools import takewhile

MISSING = "-"

_SEPARATORS = re.escape("/" + os.sep)
_FOLDER = re.compile(f"[^{_SEPARATORS}]*[{_SEPARATORS}]")

# Control codes, line separators, marks that reorder text, and the stand-ins for undecodable file names.
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_code(character: str) -> str:
    return character.encode("unicode_escape").decode("ascii")


def printable(text: str) -> str:
    """The text on one line, with control characters written as Python writes them."""
    return _INVISIBLE.sub(lambda found: escape_code(found[0]), text)


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    if seconds < 99.5:
        return f"{seconds:.0f} s"
    if seconds < 5970:
        return f"{seconds / 60:.1f} min"
    if seconds < 48 * 3600:
        return f"{seconds / 3600:.1f} h"
    return f"{seconds / 86400:.1f} days"


def decimal(value: float | None, places: int = 3) -> str:
    return MISSING if value is None or math.isnan(value) else f"{value:.{places}f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Each path without the folders that all share, which keeps different paths different."""
    names = list(names)
    folders = zip(*(_FOLDER.findall(name) for name in names), strict=False)
    cut = sum(len(level[0]) for level in takewhile(lambda level: len(set(level)) == 1, folders))
    return {name: name[cut:] for name in names}
