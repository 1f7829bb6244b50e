"""What is needed to repeat a run."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Input:
    name: str
    sha256: str
    """Of the size and the grey pixels, after `--prepare`."""
    width: int
    height: int


@dataclass
class Provenance:
    command: str = ""
    """A shell command that repeats the run."""
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: list[Input] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
