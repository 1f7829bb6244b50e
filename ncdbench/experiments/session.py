"""What every experiment needs around it: components, images, the engine, and a record of the run."""

import math
import os
import platform
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypedDict, TypeVar

import numpy as np
import PIL

from ncdbench import __version__, datasets, specs
from ncdbench.api import Attack, Component, Method
from ncdbench.engine.engine import Engine
from ncdbench.engine.jobs import Picture, Tally, Work
from ncdbench.engine.library import Edit, Library, printable_name
from ncdbench.engine.progress import Listener
from ncdbench.errors import InputError, NcdbenchError, SpecError, require
from ncdbench.experiments.dry_run import Planned, estimate_work
from ncdbench.identity import Chosen
from ncdbench.images import Source, ValueRange
from ncdbench.registry import Registry, Specs, as_list
from ncdbench.results import Result
from ncdbench.results.base import Failure, Input, Provenance

R = TypeVar("R", bound=Result)
Sources = Source | Iterable[Source] | None
"""Files, folders, Pillow images or arrays."""

_STRAYS_NAMED = 4


class Options(TypedDict, total=False):
    """Keywords that every experiment takes."""

    prepare: Specs
    seed: int
    value_range: ValueRange | None
    plugin: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None
    jobs: int | None
    cache: bool
    scheduler: Any
    timeout: float | None
    listener: Listener
    dry_run: bool


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what was finished."""

    def __init__(self, result: Result) -> None:
        self.result = result


class Session:
    def __init__(self, command: str, options: Options) -> None:
        _check(options)
        self._command, self._options = command, options
        self._provenance = Provenance(versions=_base_versions())
        self._result: Result | None = None
        self._notes: list[str] = []
        self._opened: list[Picture] = []
        self.direct_methods: list[Chosen[Method]] = []
        """Methods whose prepared images will be needed: these are made as a large folder is read."""
        self.seed = options.get("seed", 0)
        self.listener = options.get("listener") or Listener()
        self.registry = Registry(as_list(options.get("plugin")))
        for problem in self.registry.problems:
            self.listener.notice(problem)
        steps = self.edits(options.get("prepare"))
        self._prepare = Edit(
            "+".join(step.label for step in steps), sum((step.attacks for step in steps), ())
        )
        self.prepares = bool(steps)
        self.engine = Engine(
            self.listener,
            options.get("jobs"),
            options.get("cache", True),
            options.get("scheduler"),
            options.get("timeout"),
        )
        cache = self.engine.cache(all(attack.lasting for attack in self._prepare.attacks))
        self.library = Library(
            cache, self._prepare, self.seed, options.get("value_range"), options.get("jobs"), self.listener
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.engine.close()
        if isinstance(error, KeyboardInterrupt) and self._result:
            self._result.complete = False
            raise Interrupted(self._result) from None

    def choose(self, base: type[Component], wanted: Specs, default: Specs = None) -> list[Chosen[Any]]:
        """With nothing wanted and no default, all that are on by default."""
        wanted = as_list(wanted) or default
        chosen = (
            self.registry.available(base, True) if wanted is None else self.registry.choose_many(base, wanted)
        )
        self._record(chosen)
        return chosen

    def edits(self, wanted: Specs) -> list[Edit]:
        edits = []
        for spec in as_list(wanted):
            if spec in ("all", "none"):
                edits += [Edit(each.label, (each,)) for each in self.choose(Attack, spec)]
                continue
            links = specs.split_chain(spec) if isinstance(spec, str) else [spec]
            attacks = tuple(self.registry.choose(Attack, link) for link in links)
            self._record(attacks)
            edits.append(Edit("+".join(attack.label for attack in attacks), attacks))
        return edits

    def _record(self, chosen: Iterable[Chosen[Any]]) -> None:
        for each in chosen:
            name = each.label if each.version else each.component.name
            self._provenance.versions.setdefault(name, each.provenance)

    def open(self, sources: Sources) -> list[Picture]:
        """A folder stands for all the images in it."""
        named: list[tuple[str, Source]] = []
        for source in source_list(sources):
            if not isinstance(source, str | os.PathLike):
                named.append((f"image {len(self._opened) + len(named) + 1}", source))
            elif os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
                listing = datasets.list_folder(source)
                self.note_strays(source, listing.strays)
                named += [(printable_name(path), path) for path in listing.images]
            else:
                named.append((printable_name(source), source))
        return self.open_named(named)

    def open_named(self, named: Sequence[tuple[str, Source]]) -> list[Picture]:
        pictures = self.library.open(named, self._prepare_early)
        self._opened += pictures
        return pictures

    def _prepare_early(self, pictures: list[Picture]) -> None:
        for method in [] if self._options.get("dry_run") else self.direct_methods:
            self.engine.prepared(method, pictures, Tally())

    def open_photographs(self) -> list[Picture]:
        return self.open_named([(path.name, path) for path in datasets.PHOTOGRAPHS])

    def note_strays(self, folder: str | os.PathLike[str], strays: Sequence[Path]) -> None:
        if strays:
            names = [printable_name(path.relative_to(folder)) for path in strays[:_STRAYS_NAMED]]
            more = ", ..." if len(strays) > _STRAYS_NAMED else ""
            count = "1 stray file" if len(strays) == 1 else f"{len(strays)} stray files"
            self.note(f"Passed over {count} in {printable_name(folder)}: {', '.join(names)}{more}")

    def note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.append(text)

    def command_line(self, command: str, arguments: Sources, settings: dict[str, Any]) -> str:
        """With this run's shared options. `settings` are by option name, and unset ones are left out."""
        words = ["ncdbench", command]
        for argument in source_list(arguments):
            text = printable_name(argument) if isinstance(argument, str | os.PathLike) else "IMAGE"
            words.append(f"./{text}" if text.startswith("-") else text)
        for option, value in (settings | self._shared_settings()).items():
            words += [word for each in _texts(value) for word in (f"--{option}", each)]
        return shlex.join(words)

    def _shared_settings(self) -> dict[str, Any]:
        value_range = self._options.get("value_range")
        return {
            "prepare": self._prepare.label or None,
            "range": value_range and "{}:{}".format(*value_range),
            "seed": self.seed or None,
            "plugin": self._options.get("plugin"),
        }

    def begin(
        self, result: R, arguments: Sources, settings: dict[str, Any], work: list[Work], advice: str
    ) -> R:
        """Call it once every input is checked: the long work starts after it."""
        self._provenance.command = self.command_line(self._command, arguments, settings)
        every_setting = settings | self._shared_settings() | {"seed": self.seed}
        self._provenance.settings = {
            key: _texts(value) for key, value in every_setting.items() if _texts(value)
        }
        self._provenance.inputs = [Input(p.name, p.digest, p.shape[1], p.shape[0]) for p in self._opened]
        if self._options.get("dry_run"):
            raise Planned(estimate_work(self.engine, work, self._provenance, advice))
        result.provenance, result.notes = self._provenance, self._notes
        self.engine.forecast.expect(work)
        self.engine.advice = advice
        self._result = result
        self.listener.begun(result)
        return result

    def publish(self) -> None:
        if self._result:
            self.listener.partial(self._result)

    def check(self, label: str, tally: Tally) -> bool:
        """Whether all went well. If not, the result says why."""
        if tally.failure and self._result and Failure(label, tally.failure) not in self._result.failures:
            self._result.failures.append(Failure(label, tally.failure))
        return not tally.failure


def source_list(sources: Sources) -> list[Source]:
    return [sources] if isinstance(sources, np.ndarray) else as_list(sources)


def require_distinct(pictures: Sequence[Picture], purpose: str) -> None:
    if len(pictures) < 2:
        raise InputError(f"{purpose} needs at least two different images, and got {len(pictures)}")
    first_seen: dict[str, Picture] = {}
    for picture in pictures:
        if (twin := first_seen.setdefault(picture.digest, picture)) is not picture:
            raise InputError(f"{twin.name} and {picture.name} are identical, so nothing can tell them apart")


def require_some(chosen: Sequence[object], what: str) -> None:
    if not chosen:
        raise NcdbenchError(f"there is no {what} to run. `ncdbench plugins` lists them.")


def _texts(value: Any) -> list[str]:
    return [
        specs.spec_of(each)
        if isinstance(each, Component)
        else printable_name(str(getattr(each, "__name__", each)))
        for each in as_list(value)
    ]


def _check(options: Options) -> None:
    for key in options.keys() - Options.__optional_keys__:
        raise SpecError(f"unknown option {key!r}.{specs.suggestion(key, Options.__optional_keys__)}")
    seed, jobs, timeout = options.get("seed", 0), options.get("jobs"), options.get("timeout")
    require(isinstance(seed, int) and seed >= 0, f"seed must be a whole number from 0, not {seed!r}")
    require(jobs is None or (isinstance(jobs, int) and 1 <= jobs <= 1024), "jobs must be from 1 to 1024")
    require(timeout is None or 0 < timeout < 1e6, "timeout must be above 0 and below a million seconds")
    low, high = options.get("value_range") or (0, 1)
    require(math.isfinite(high - low) and low < high, "the range must go from a lower value to a higher one")


def _base_versions() -> dict[str, str]:
    return {
        "ncdbench": __version__,
        "python": platform.python_version(),
        "numpy": np.__version__,
        "pillow": PIL.__version__,
    }
