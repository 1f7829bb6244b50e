"""Turns what the user names into components."""

import os
from collections.abc import Callable, Iterable
from typing import Any, cast

from ncdbench.api import Component, Compressor, Concatenation, Input, Method
from ncdbench.components import discovery, specs
from ncdbench.components.discovery import KINDS, Entry
from ncdbench.components.function import Function, function_name
from ncdbench.components.identity import Chosen
from ncdbench.errors import SpecError, describe

Spec = str | Component | Callable[[bytes], bytes]
"""Text such as `gzip:level=9`, a component, or for a compressor a plain function."""

Specs = Spec | Iterable[Spec] | None
Files = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


def as_list(value: Any) -> list[Any]:
    """Wherever several things are allowed, so is one, or None."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


class Registry:
    def __init__(self, files: Files = None, input: Input = "grey") -> None:
        self.input = input
        """What the methods and layouts that it gives must accept."""
        self.problems: list[str] = []
        self.entries: dict[tuple[str, str], Entry] = {}
        self.versions: dict[str, str] = {}
        """Where each component that `select` gave came from."""
        from_files = [each for file in as_list(files) for each in discovery.from_file(file)]
        for finding in (*from_files, *discovery.installed()):
            if isinstance(finding, str):
                self.problems.append(finding)
                continue
            kept = self.entries.setdefault((finding.kind, finding.cls.name), finding)
            if kept.cls is not finding.cls:
                self.problems.append(
                    f"{finding.kind} {finding.cls.name!r} of {finding.origin} is hidden by {kept.origin}"
                )

    def names(self, base: type[Component]) -> list[str]:
        return [name for kind, name in self.entries if kind == KINDS[base]]

    def _class(self, base: type[Component], name: str) -> type[Component]:
        return self.entries[KINDS[base], name].cls

    def _takes_input(self, component: Component | type[Component]) -> bool:
        cls = component if isinstance(component, type) else type(component)
        return not issubclass(cls, Method | Concatenation) or self.input in component.accepted_inputs

    def choose(self, base: type[Component], spec: Spec) -> Chosen[Any]:
        kind = KINDS[base]
        if isinstance(spec, str):
            name, parameters = specs.parse(spec)
            entry = self.entries.get((kind, name)) or self.entries.get((kind, name.lower()))
            if entry is None:
                hint = specs.suggestion(name, self.names(base))
                raise SpecError(f"unknown {kind} {name!r}.{hint} `ncdbench plugins` lists them all.")
            chosen = Chosen(spec, specs.build(entry.cls, parameters), entry.origin)
        elif isinstance(spec, type) and issubclass(spec, base):
            return self.choose(base, specs.build(spec, {}))
        elif isinstance(spec, base):
            if not hasattr(spec, "name"):
                raise SpecError(f"{type(spec).__name__} needs a name")
            chosen = Chosen(specs.spec_of(spec), spec)
        elif callable(spec) and base is Compressor:
            chosen = Chosen(function_name(spec), Function(cast(Any, spec)))
        else:
            raise SpecError(f"{spec!r} is not a {kind}")
        if not self._takes_input(chosen.component):
            able = ", ".join(name for name in self.names(base) if self._takes_input(self._class(base, name)))
            hint = f"These can: {able}." if able else f"No {kind} can."
            raise SpecError(f"{kind} {chosen.label} cannot take --input {self.input}. {hint}")
        try:
            reason = chosen.component.unavailable()
            if not reason:
                _ = chosen.identity  # Its version can fail too, and better now than mid-run.
        except Exception as error:
            reason = describe(error)
        if reason:
            raise SpecError(f"{kind} {chosen.label} is unavailable: {reason}")
        return chosen

    def choose_many(self, base: type[Component], wanted: Specs) -> list[Chosen[Any]]:
        """`all` is every one that is available, `none` adds nothing, and a method may be a sweep."""
        chosen: dict[str, Chosen[Any]] = {}
        for spec in as_list(wanted):
            for each in self._expanded(base, spec):
                label, number = each.label, 1
                while label in chosen and not chosen[label].is_like(each):
                    number += 1
                    label = f"{each.label}#{number}"
                chosen.setdefault(label, each if number == 1 else Chosen(label, each.component, each.origin))
        return list(chosen.values())

    def _expanded(self, base: type[Component], spec: Spec) -> list[Chosen[Any]]:
        if spec in ("all", "none"):
            return self.available(base) if spec == "all" else []
        sweeps = isinstance(spec, str) and issubclass(base, Method)
        return [self.choose(base, each) for each in (specs.sweep(str(spec)) if sweeps else [spec])]

    def select(self, base: type[Component], wanted: Specs, default: Specs = None) -> list[Chosen[Any]]:
        """For a run. With nothing wanted and no default, all that are on by default."""
        wanted = as_list(wanted) or default
        chosen = self.available(base, True) if wanted is None else self.choose_many(base, wanted)
        for each in chosen:
            self.versions.setdefault(each.label if each.version else each.component.name, each.provenance)
        return chosen

    def available(self, base: type[Component], only_default: bool = False) -> list[Chosen[Any]]:
        found = []
        for name in self.names(base):
            cls = self._class(base, name)
            if not (issubclass(cls, Method) and (cls.only_by_name or (only_default and not cls.by_default))):
                try:
                    found.append(self.choose(base, name))
                except SpecError:  # `ncdbench plugins` gives the reason.
                    continue
        return found
