"""What is installed, and whether it keeps the contract."""

import inspect
from collections.abc import Iterable

from ncdbench import testing
from ncdbench.components import specs
from ncdbench.components.discovery import KINDS, Entry
from ncdbench.components.registry import Files, Registry, as_list
from ncdbench.errors import SpecError, describe
from ncdbench.runs.result import Failure
from ncdbench.tasks.plugins.result import ConformanceResult, Listed, Outcome, PluginsResult


def plugins(plugin: Files = None) -> PluginsResult:
    """Every component, with its parameters, origin and version, or why it is unavailable."""
    registry, kinds = Registry(plugin), list(KINDS.values())
    entries = sorted(registry.entries.values(), key=lambda entry: kinds.index(entry.kind))
    return PluginsResult([_listed(entry) for entry in entries], notes=registry.problems)


def _listed(entry: Entry) -> Listed:
    # A dataclass with no docstring is given its signature as one.
    summary = inspect.cleandoc(entry.cls.__doc__ or "").partition("\n")[0]
    summary = "" if summary.startswith(f"{entry.cls.__name__}(") else summary
    listed = Listed(entry.kind, entry.cls.name, specs.defaults_of(entry.cls), entry.origin, "", summary)
    try:
        component = entry.cls()
        listed.unavailable = str(component.unavailable() or "")
        if not (listed.unavailable or getattr(component, "only_by_name", False)):  # Asking may download.
            listed.version = str(component.version())
    except Exception as error:
        listed.unavailable = describe(error)
    return listed


def check_plugins(names: str | Iterable[str], plugin: Files = None) -> ConformanceResult:
    """Run the checks of `ncdbench.testing` on every component with each name, of whatever kind."""
    registry, result = Registry(plugin), ConformanceResult()
    result.notes = registry.problems
    for spec in as_list(names):
        name = specs.parse(spec)[0]
        bases = [base for base in KINDS if name in registry.names(base)]
        if not bases:
            hint = specs.suggestion(name, [known for _, known in registry.entries])
            raise SpecError(" ".join([f"no component is named {name!r}.{hint}", *registry.problems]))
        fitting = [base for base in bases if specs.accepts(registry.entries[KINDS[base], name].cls, spec)]
        for base in fitting or bases:
            label = f"{KINDS[base]} {spec}"
            for check, fault in testing.check(registry.choose(base, spec).component).items():
                result.outcomes.append(Outcome(label, check, fault is None, fault or ""))
            if failed := [
                each.check for each in result.outcomes if each.component == label and not each.passed
            ]:
                result.failures.append(Failure(label, f"fails these checks: {', '.join(failed)}"))
    return result
