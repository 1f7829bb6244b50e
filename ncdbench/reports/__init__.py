"""A document model and its renderers. It knows no task: a result describes itself."""

import os
from typing import Any


def render(result: Any, format: str) -> str:
    return str(result.render(format))


def save(result: Any, path: str | os.PathLike[str], plot: str | None = None) -> None:
    result.save(path, plot)
