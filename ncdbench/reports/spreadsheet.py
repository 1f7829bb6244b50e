"""A result's rows as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from ncdbench.reports.text import printable

_NEGATIVE_NUMBER = re.compile(r"-\d*\.?\d+(e[-+]?\d+)?", re.IGNORECASE)


def to_csv(columns: Sequence[str], rows: Sequence[dict[str, Any]]) -> str:
    columns = list(dict.fromkeys([*columns, *(column for row in rows for column in row)]))
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(row.get(column)) for column in columns] for row in rows)
    return output.getvalue()


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NEGATIVE_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
