"""The record of a run: how to repeat it, what bears on its figures, and what failed."""

import os
import platform
import shlex
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import PIL

from ncdbench import __version__
from ncdbench.api import Component
from ncdbench.components.function import function_name
from ncdbench.components.registry import as_list
from ncdbench.components.specs import spec_of
from ncdbench.distances.base import Distance
from ncdbench.inputs.folders import printable_name
from ncdbench.inputs.item import Item
from ncdbench.inputs.sources import Sources, source_list
from ncdbench.reports.provenance import Input, Provenance
from ncdbench.runs.result import Failure

Settings = dict[str, Any]
"""By option name. Those that are unset are left out."""


class Record:
    def __init__(self, shared_settings: Settings) -> None:
        self._shared = shared_settings
        self.notes: list[str] = []
        self.failures: list[Failure] = []

    def note(self, text: str | None) -> None:
        if text and text not in self.notes:
            self.notes.append(text)

    def note_flat(self, items: Sequence[Item]) -> None:
        if flat := ", ".join(item.name for item in items if item.flat):
            what = (
                "Files of one repeated byte, or none," if self._shared["input"] == "bytes" else "Flat images"
            )
            self.note(f"{what} have no content to compare, so their figures mean little: {flat}")

    def note_padding(self, distances: Iterable[Distance], items: Sequence[Item]) -> None:
        if layouts := ", ".join(dict.fromkeys(filter(None, (each.padding(items) for each in distances)))):
            self.note(
                f"The images differ in size, so the smaller of a pair is padded with black in: {layouts}."
            )

    def fail(self, label: str, reason: str) -> None:
        if Failure(label, reason) not in self.failures:
            self.failures.append(Failure(label, reason))

    def succeeded(self, distance: Distance) -> bool:
        """Whether all its jobs went well. If not, the result says why."""
        if distance.tally.failure:
            self.fail(distance.method.label, distance.tally.failure)
        return not distance.tally.failure

    def command_line(self, command: str, arguments: Sources, settings: Settings) -> str:
        paths = [f"./{each}" if each[:1] == "-" else each for each in names_of(arguments)]
        return shlex.join(["ncdbench", command, *paths, *_options(settings), *self.shared_options()])

    def shared_options(self, **changes: Any) -> list[str]:
        """Those that every command takes."""
        return _options(self._shared | {"seed": self._shared["seed"] or None} | changes)

    def provenance(
        self,
        command: str,
        arguments: Sources,
        settings: Settings,
        items: list[Item],
        versions: dict[str, str],
    ) -> Provenance:
        base = {"ncdbench": __version__, "python": platform.python_version()}
        return Provenance(
            self.command_line(command, arguments, settings),
            {key: _texts(value) for key, value in (settings | self._shared).items() if _texts(value)},
            [Input(item.name, item.digest, item.shape[1], item.shape[0]) for item in items],
            base | {"numpy": np.__version__, "pillow": PIL.__version__} | versions,
        )


def names_of(sources: Sources) -> list[str]:
    return [
        printable_name(each) if isinstance(each, str | os.PathLike) else "IMAGE"
        for each in source_list(sources)
    ]


def _options(settings: Settings) -> list[str]:
    words: list[str] = []
    for option, value in settings.items():
        for text in _texts(value):
            words += [f"--{option}"] if value is True else [f"--{option}", text]
    return words


def _texts(value: Any) -> list[str]:
    return [
        spec_of(each)
        if isinstance(each, Component)
        else function_name(each)
        if callable(each)
        else printable_name(str(each))
        for each in as_list(value)
    ]
