"""Which compressor should I use for my data? Every method meets the same queries, and the best are raced."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, Unpack, get_args

from ncdbench.api import Input
from ncdbench.components import defaults, specs
from ncdbench.components.registry import Spec, Specs, as_list
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples, checked_samples
from ncdbench.errors import InputError, require
from ncdbench.inputs.edits import Edit, choose_edits
from ncdbench.inputs.folders import printable_name
from ncdbench.inputs.item import Item
from ncdbench.inputs.sources import input_of, source_list
from ncdbench.reports.text import short_names
from ncdbench.runs.options import Options
from ncdbench.runs.record import Settings, names_of
from ncdbench.runs.scores.shapes import as_shown
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.benchmark.classes import classes_contest
from ncdbench.tasks.benchmark.contest import Contest
from ncdbench.tasks.benchmark.copies import copies_contest
from ncdbench.tasks.benchmark.entrant import Entrant
from ncdbench.tasks.benchmark.event import MOST_BUDGET, Event
from ncdbench.tasks.benchmark.lineup import Entry, Lineup
from ncdbench.tasks.benchmark.merging import merge, same_data
from ncdbench.tasks.benchmark.preparation import Preparation
from ncdbench.tasks.benchmark.result import BenchmarkResult, Board, Standing, Task
from ncdbench.tasks.benchmark.sampling import Folder, contents_of, open_sample
from ncdbench.tasks.report.run import load_result

ADVICE = "fewer methods (-c, --baseline) or --images, a lower --budget, or --prepare resize:size=128"


def benchmark(
    folders: Folder | Sequence[Folder],
    *,
    task: Task | None = None,
    compressor: Specs = None,
    baseline: Specs = None,
    transform: Specs = None,
    concat: Specs = None,
    measure: Spec | None = None,
    samples: Samples = DEFAULT_SAMPLES,
    input: Input | None = None,
    suite: str | Sequence[str] | None = None,
    attack: Specs = None,
    images: int | None = None,
    budget: float | None = None,
    exhaustive: bool = False,
    beside: str | os.PathLike[str] | BenchmarkResult | None = None,
    **options: Unpack[Options],
) -> BenchmarkResult:
    """Rank the methods on each folder, or on a mapping from class to images.

    `images` is the most in a gallery, and `budget` the CPU seconds for a folder, at the methods' declared
    speeds. The rows of a saved result, `beside`, are shown with the new ones and not computed again.
    """
    given = _checked_folders(folders)
    require(task in (None, *get_args(Task)), f"task must be classes or copies, not {task!r}")
    require(images is None or images >= 4, "images must be at least 4")
    require(budget is None or budget > 0, "budget must be above 0")
    require(not (exhaustive and budget), "an exhaustive run has no budget: give one or the other")
    edited = bool(as_list(suite) or as_list(attack))
    require(
        not (edited and task == "classes"), "--suite and --attack make copies, so they need --task copies"
    )
    lineup = Lineup(compressor, baseline, transform, concat, measure, checked_samples(samples))
    members = [each.values() for each in given.values() if isinstance(each, Mapping)]
    input = input_of(chain.from_iterable(chain(*members)), input)
    saved, preparation = _saved(beside), Preparation(as_list(options.get("prepare")), input)
    # Those who name their methods have few, and want them scored well.
    allowance = math.inf if exhaustive else budget or (MOST_BUDGET if saved or as_list(compressor) else None)
    with Workbench({**options, "prepare": preparation.specs}, input) as bench:
        contents = {
            name: contents_of(bench, each, "copies" if edited else task) for name, each in given.items()
        }
        entries = {name: lineup.entries(bench, each.task) for name, each in contents.items()}
        events, earlier = [], []
        for name, held in contents.items():
            with _notes_on(name if len(given) > 1 else "", bench.record.notes):
                groups, sampled = open_sample(bench, held, images)
                contest = _contest(bench, name, held.task, groups, suite, attack)
                board = contest.board(name, held.count, sampled, preparation.in_words(bench, contest.gallery))
                earlier += [_board_of(saved, board)] if saved else []
                known = {each.method for each in earlier[-1].standings} if saved else set()
                wanted = [each for each in entries[name] if each.named or each.label not in known]
                field = _field(bench, contest, wanted, given[name], preparation)
                events.append(Event(bench, contest, board, field, allowance))

        def steps(result: BenchmarkResult) -> Iterator[None]:
            for place, event in enumerate(events):
                result.boards.append(event.board)
                yield from event.run([work for later in events[place + 1 :] for work in later.work()])
                result.thumbnails |= event.keep_confusions()

        settings: Settings = {"task": task, "compressor": compressor, "baseline": baseline}
        settings |= {"transform": transform, "concat": concat, "measure": measure, "suite": suite}
        settings |= {"attack": attack, "images": images, "budget": budget, "exhaustive": exhaustive or None}
        settings["samples"] = None if samples == DEFAULT_SAMPLES else samples
        settings["beside"] = beside if isinstance(beside, str | os.PathLike) else None
        arguments = ["FOLDER" if isinstance(each, Mapping) else each for each in given.values()]
        work = [each for event in events for each in event.work()]
        result = bench.run(Plan(BenchmarkResult(), steps, work, ADVICE, arguments, settings))
    if saved is None or options.get("dry_run"):
        return result
    return merge([BenchmarkResult(earlier, saved.thumbnails, provenance=saved.provenance), result])


def _checked_folders(folders: Any) -> dict[str, Any]:
    """By the names that the result gives them: as little of each path as tells them apart."""
    given = [folders] if isinstance(folders, Mapping) else as_list(folders)
    require(
        bool(given) and all(isinstance(each, str | os.PathLike | Mapping) for each in given),
        "benchmark takes folders, or a mapping from each class to its images",
    )
    paths = {
        f"classes {number}" if isinstance(each, Mapping) else printable_name(os.path.abspath(each)): each  # noqa: PTH100 (a link keeps its own name)
        for number, each in enumerate(given, 1)
    }
    names = {path: Path(path).name or path for path in paths}
    if len(set(names.values())) < len(names):
        names = short_names(paths)
    return {
        names[path]: {key: source_list(value) for key, value in each.items()}
        if isinstance(each, Mapping)
        else each
        for path, each in paths.items()
    }


@contextmanager
def _notes_on(dataset: str, notes: list[str]) -> Iterator[None]:
    before = len(notes)
    yield
    notes[before:] = [f"{dataset}: {note}" if dataset else note for note in notes[before:]]


def _field(
    bench: Workbench, contest: Contest, entries: list[Entry], folder: Folder, preparation: Preparation
) -> dict[Entrant, Standing]:
    # One of the folder's own images stands for a query, so that each command can be run as it is.
    paths = (
        ["IMAGE", "FOLDER"] if isinstance(folder, Mapping) else names_of([contest.gallery[0].name, folder])
    )
    query, gallery = (f"./{each}" if each.startswith("-") else each for each in paths)
    shared = preparation.as_options(bench, contest.gallery)
    field = {}
    for each in entries:
        shown = contest.on(as_shown(bench, each.distance, contest.gallery), bench.loader)
        bench.record.note_padding([each.distance], [*shown.gallery, *shown.queries])
        standing = Standing(each.label, each.is_baseline, each.command(contest.task, query, gallery, shared))
        field[Entrant(each.distance, shown)] = standing
    return field


def _saved(beside: str | os.PathLike[str] | BenchmarkResult | None) -> BenchmarkResult | None:
    saved = load_result(beside) if isinstance(beside, str | os.PathLike) else beside
    if saved is not None and not isinstance(saved, BenchmarkResult):
        raise InputError(f"--beside takes a saved benchmark, not the result of {saved.kind}")
    return saved


def _board_of(saved: BenchmarkResult, board: Board) -> Board:
    if (found := same_data(board, saved.boards)) is None:
        names = ", ".join(each.dataset for each in saved.boards)
        raise InputError(
            f"the saved benchmark has no scores on the images of {board.dataset}. It has: {names}"
        )
    return found


def _contest(
    bench: Workbench, name: str, task: Task, groups: dict[str, list[Item]], suite: Any, attack: Specs
) -> Contest:
    if task == "classes":
        return classes_contest(name, groups, bench.loader.seed, bench.record.note)
    return copies_contest(name, groups[""], _suites(bench, suite, attack), bench.loader, bench.record.note)


def _suites(bench: Workbench, suite: Any, attack: Specs) -> dict[str, list[Edit]]:
    names = as_list(suite) or ([] if as_list(attack) else list(defaults.SUITES))
    for name in names:
        hint = specs.suggestion(name, defaults.SUITES)
        require(
            name in defaults.SUITES, f"unknown suite {name!r}.{hint} There are {', '.join(defaults.SUITES)}."
        )
    wanted: dict[str, Specs] = {name: defaults.SUITES[name] for name in names} | {"named": attack}
    suites = {name: edits for name, each in wanted.items() if (edits := choose_edits(bench.registry, each))}
    require(bool(suites), "copies need at least one attack")
    return suites
