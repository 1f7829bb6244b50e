"""Finds plugins. Each is loaded on its own, so that a broken one stops no other."""

import inspect
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

import pluggy

from ncdbench import api
from ncdbench.components import hookspecs
from ncdbench.components.plugin_file import PluginFile
from ncdbench.components.specs import suggestion
from ncdbench.errors import SpecError, describe

KINDS: dict[type[api.Component], str] = {
    api.Compressor: "compressor",
    api.Transform: "transform",
    api.Concatenation: "concatenation",
    api.Attack: "attack",
    api.Baseline: "baseline",
    api.Measure: "measure",
    api.Check: "check",
}
_HOOKS = {f"ncdbench_{kind}s": base for base, kind in KINDS.items()}


@dataclass(frozen=True)
class Entry:
    kind: str
    cls: type[api.Component]
    origin: str


Finding = Entry | str
"""A component, or what is wrong with a plugin."""


@cache
def installed() -> tuple[Finding, ...]:
    """From the `ncdbench` entry-point group, the built-ins first."""
    findings: list[Finding] = []
    origins: dict[metadata.Distribution | None, str] = {None: "an unknown distribution"}
    points = metadata.entry_points(group="ncdbench")
    origins |= {dist: f"{dist.name} {dist.version}" for dist in {point.dist for point in points} if dist}
    for point in sorted(points, key=lambda p: (not origins[p.dist].startswith("ncdbench "), origins[p.dist])):
        origin = origins[point.dist]
        for finding in _components(point.load, origin):
            broken = f"plugin {point.name!r} of {origin} is broken: {finding}"
            findings.append(finding if isinstance(finding, Entry) else broken)
    return tuple(findings)


def from_file(file: str | os.PathLike[str]) -> list[Finding]:
    """The user asked for this very file, so any fault in it is an error."""
    findings = list(_components(lambda: PluginFile.read(Path(file)).load(), os.fspath(file)))
    for finding in findings:
        if isinstance(finding, str):
            raise SpecError(f"plugin {file} is broken: {finding}")
    return findings


def _components(load: Callable[[], object], origin: str) -> Iterator[Finding]:
    manager = pluggy.PluginManager("ncdbench")
    manager.add_hookspecs(hookspecs)
    try:
        plugin = load()
        manager.register(plugin, "plugin")
    except (Exception, SystemExit) as error:
        yield describe(error)
        return
    callers = manager.get_hookcallers(plugin) or []
    if not callers:
        yield "it has no function marked @hookimpl"
    for caller in callers:
        if caller.name not in _HOOKS:
            yield f"there is no hook {caller.name!r}.{suggestion(caller.name, _HOOKS)}"
            continue
        try:
            classes = [cls for returned in caller() for cls in returned]
        except (Exception, SystemExit) as error:
            yield f"{caller.name}: {describe(error)}"
            continue
        base = _HOOKS[caller.name]
        for cls in classes:
            yield _fault_of(cls, base) or Entry(KINDS[base], cls, origin)


def _fault_of(cls: object, base: type[api.Component]) -> str | None:
    if not (isinstance(cls, type) and issubclass(cls, base)):
        return f"{cls!r} is not a subclass of {base.__name__}; hooks return classes"
    name = getattr(cls, "name", None)
    if not isinstance(name, str) or not name.strip() or ":" in name or name in ("all", "none", "direct"):
        return f"{cls.__name__} needs a name, with no colon, other than all, none and direct"
    if inspect.isabstract(cls):
        return f"{cls.__name__} does not define {', '.join(sorted(cls.__abstractmethods__))}"
    return None
