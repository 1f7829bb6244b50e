"""Components whose libraries are not installed with ncdbench."""

from dataclasses import dataclass
from typing import ClassVar

from ncdbench.api import Component


@dataclass(frozen=True)
class NeedsExtra(Component):
    extra: ClassVar[str]

    def unavailable(self) -> str | None:
        reason = super().unavailable()
        return reason and f'{reason}. Or, in ncdbench\'s folder: pip install ".[{self.extra}]"'
