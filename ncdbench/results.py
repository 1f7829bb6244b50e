"""Every kind of result, by its class's name. Each is defined in its task's `result.py`."""

from typing import Any

from ncdbench.distances.direct import DIRECT
from ncdbench.runs.result import Result
from ncdbench.tasks import result_classes

__all__ = ["DIRECT", "Result"]


def __getattr__(name: str) -> Any:
    for each in result_classes().values():
        if each.__name__ == name:
            return each
    raise AttributeError(f"there is no kind of result named {name!r}")
