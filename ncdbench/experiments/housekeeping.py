"""What is installed, whether it keeps the contract, and what the cache holds."""

import inspect
import os
import sqlite3
from collections.abc import Iterable

from ncdbench import specs, testing
from ncdbench.discovery import KINDS, Entry
from ncdbench.engine.cache import Cache, cache_files, cache_folder, cache_path, cap_megabytes
from ncdbench.errors import NcdbenchError, SpecError, describe
from ncdbench.registry import Registry, as_list
from ncdbench.results import CacheResult, ConformanceResult, PluginsResult
from ncdbench.results.base import Failure
from ncdbench.results.housekeeping import Listed, Outcome

Files = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


def plugins(plugin: Files = None) -> PluginsResult:
    """Every component, with its parameters, origin and version, or why it is unavailable."""
    registry, kinds = Registry(as_list(plugin)), list(KINDS.values())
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
        listed.version = "" if listed.unavailable else str(component.version())
    except Exception as error:
        listed.unavailable = describe(error)
    return listed


def check_plugins(names: str | Iterable[str], plugin: Files = None) -> ConformanceResult:
    """Run the checks of `ncdbench.testing` on every component with each name, of whatever kind."""
    registry, result = Registry(as_list(plugin)), ConformanceResult()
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


def cache(clear: bool = False) -> CacheResult:
    """Where the cache is and how much it holds, after emptying it if asked."""
    notes: list[str] = []
    entries = 0
    if os.path.exists(cache_path()):  # noqa: PTH110 (Path.exists raises where the folder is forbidden)
        store = Cache(cache_path(), notes.append)
        try:
            if clear:
                store.clear()
            entries = store.count()
        except sqlite3.Error as error:
            raise NcdbenchError(
                f"cannot clear the cache ({error}). It is safe to delete {cache_path()}"
            ) from error
        finally:
            store.close()
    files = cache_files(cache_path())
    size = sum(path.stat().st_size for path in files if os.path.exists(path))  # noqa: PTH110
    return CacheResult(str(cache_folder()), entries, round(size / 1e6, 2), cap_megabytes(), notes=notes)
