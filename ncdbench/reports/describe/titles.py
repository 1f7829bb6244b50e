"""Column titles from names that may be too long to stand over a figure."""

from collections.abc import Sequence

from ncdbench.reports.document import Bullets

_LONGEST_WORD = 24


def column_titles(names: Sequence[str]) -> tuple[list[str], list[Bullets]]:
    """The titles, with a number for each name that cannot wrap, and the key to any such numbers."""
    long = dict.fromkeys(name for name in names if max(map(len, name.split(" "))) > _LONGEST_WORD)
    numbers = {name: f"({number})" for number, name in enumerate(long, 1)}
    key = [f"{number} {name}" for name, number in numbers.items()]
    return [numbers.get(name, name) for name in names], [Bullets(key)] if key else []
