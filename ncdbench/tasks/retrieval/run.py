"""Pinho and Ferreira's protocol: one reference image a class, and the nearest of all the others."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal, Unpack, get_args

import numpy as np

from ncdbench.api import Compressor, Input
from ncdbench.components import defaults
from ncdbench.components.registry import Spec, Specs
from ncdbench.distances.base import Distance, work_of
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples, SignatureDistance, checked_samples
from ncdbench.engine.forecast import Work
from ncdbench.errors import InputError, require
from ncdbench.inputs import folders
from ncdbench.inputs.item import Item
from ncdbench.inputs.sources import Sources, input_of, source_list
from ncdbench.runs.choosing import choose_baselines, choose_distances, require_some
from ncdbench.runs.options import Options
from ncdbench.runs.record import Settings
from ncdbench.runs.scores.rankings import Hit, Ranking, names_in
from ncdbench.runs.scores.shapes import as_shown
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.stats import scoring
from ncdbench.tasks.retrieval.result import ClassScore, Outcome, RetrievalResult, RetrievalScore

Order = Literal["candidate-first", "reference-first"]
Classes = dict[str, list[Item]]

ADVICE = "fewer compressors (-c), or --prepare resize:size=128"
_HITS_KEPT = 12
_TWINS_NAMED = 4


def retrieval(
    folder: str | os.PathLike[str] | Mapping[str, Sources],
    *,
    compressor: Specs = None,
    transform: Specs = None,
    concat: Specs = None,
    baseline: Specs = None,
    reference: int | Literal["all"] = 1,
    order: Order = "candidate-first",
    measure: Spec | None = None,
    input: Input | None = None,
    samples: Samples = DEFAULT_SAMPLES,
    **options: Unpack[Options],
) -> RetrievalResult:
    """Retrieval over a folder of class subfolders, or a mapping from class to images.

    `reference` counts from 1 in natural order; "all" adds up every choice that each class has.
    """
    samples = checked_samples(samples)
    require(order in get_args(Order), f"order must be {' or '.join(get_args(Order))}, not {order!r}")
    given = {name: source_list(each) for name, each in folder.items()} if isinstance(folder, Mapping) else {}
    input = input_of(chain(*given.values()), input)
    with Workbench(options, input) as bench:
        compressors = bench.registry.select(Compressor, compressor, defaults.RETRIEVAL_COMPRESSORS[input])
        distances = choose_distances(
            bench, compressors, transform, concat, samples, measure, order == "reference-first"
        )
        distances += choose_baselines(bench, baseline)
        require_some(distances, "method")
        classes = open_classes(bench, given or folder, distances)
        references = _references(bench, classes, reference)
        items = [item for members in classes.values() for item in members]
        distances = [each.fitted(as_shown(bench, each, items)) for each in distances]

        def steps(result: RetrievalResult) -> Iterator[None]:
            by_name = {item.name: item for item in items}
            for distance in distances:
                result.scores.append(score := retrieve(bench, distance, classes, references))
                for name in names_in([each.ranking for each in score.classes if each.ranking]):
                    result.thumbnails[name] = bench.loader.thumbnail(by_name[name])
                yield

        settings: Settings = {"compressor": compressor, "transform": transform, "concat": concat}
        settings |= {"baseline": baseline, "reference": reference, "order": order, "measure": measure}
        if any(isinstance(each, SignatureDistance) for each in distances):
            settings["samples"] = samples
        work = retrieval_work(distances, classes, len(references))
        argument = "FOLDER" if isinstance(folder, Mapping) else folder
        return bench.run(Plan(RetrievalResult(), steps, work, ADVICE, argument, settings))


def open_classes(
    bench: Workbench, folder: str | os.PathLike[str] | Mapping[str, Sources], distances: Sequence[Distance]
) -> Classes:
    """An image counts once in its class, since to find its twin is no feat."""
    classes, twins = {}, []
    for name, members in _opened(bench, folder, distances).items():
        firsts: dict[str, Item] = {}
        twins += [item.name for item in members if firsts.setdefault(item.digest, item) is not item]
        classes[name] = list(firsts.values())
    if twins:
        named = ", ".join(twins[:_TWINS_NAMED]) + (", ..." if len(twins) > _TWINS_NAMED else "")
        equal = "equal in grey" if bench.loader.input == "grey" else "equal"
        left_out = f"Twins left out, each {equal} to another of its class: {len(twins)} ({named})."
        if all(len(members) < 2 for members in classes.values()):
            raise InputError(
                f"no class has two different images, so there is nothing to retrieve. {left_out}"
            )
        bench.record.note(left_out)
    return classes


def _opened(
    bench: Workbench, folder: str | os.PathLike[str] | Mapping[str, Sources], distances: Sequence[Distance]
) -> Classes:
    if isinstance(folder, Mapping):
        require(len(folder) >= 2, "retrieval needs at least two classes")
        return {str(name): bench.open(members, distances) for name, members in folder.items()}
    paths, strays = folders.list_classes(folder, bench.loader.input)
    bench.loader.note_strays(folder, strays)
    items = iter(bench.open([path for members in paths.values() for path in members], distances))
    return {folders.printable_name(name): [next(items) for _ in members] for name, members in paths.items()}


def _references(bench: Workbench, classes: Classes, reference: object) -> range:
    sizes = {name: len(members) for name, members in classes.items() if len(members) > 1}
    if not sizes:
        raise InputError("no class has two images, so there is nothing to retrieve")
    if lone := [name for name in classes if name not in sizes]:
        bench.record.note(
            f"Classes of one image are only candidates, with nothing to retrieve: {', '.join(lone)}"
        )
    smallest = min(sizes, key=sizes.__getitem__)
    if reference == "all":
        return range(sizes[smallest])
    require(
        str(reference).isdecimal() and 1 <= int(str(reference)) <= sizes[smallest],
        f"reference must be `all` or from 1 to {sizes[smallest]}, the size of class {smallest}",
    )
    return range(int(str(reference)) - 1, int(str(reference)))


def retrieval_work(distances: Sequence[Distance], classes: Classes, references: int) -> list[Work]:
    items = [item for members in classes.values() for item in members]
    return work_of(distances, items, len(items), references * len(classes) * (len(items) - len(classes)))


def retrieve(bench: Workbench, distance: Distance, classes: Classes, references: range) -> RetrievalScore:
    items = as_shown(bench, distance, [item for members in classes.values() for item in members])
    described, sizes = distance.describe(items), np.array([len(members) for members in classes.values()])
    labels, queried = np.repeat(np.arange(len(sizes)), sizes), np.flatnonzero(sizes > 1).tolist()
    score, names = RetrievalScore(*distance.names), list(classes)
    score.classes = [
        ClassScore(names[label], 0, int(sizes[label] - 1) * len(references)) for label in queried
    ]
    retrievals = scoring.Retrievals(labels)
    for reference in references:
        queries = (sizes.cumsum() - sizes)[queried] + reference
        candidates = np.setdiff1d(np.arange(len(labels)), queries)
        values = distance.matrix(described.subset(queries), described.subset(candidates))
        for scored, query, row in zip(score.classes, queries, values, strict=True):
            outcome, relevant = retrievals.score(query, candidates, row), labels[candidates] == labels[query]
            scored.outcomes.append(Outcome(items[query].name, outcome.correct, int(relevant.sum())))
            head = [
                each for each in outcome.order[: min(relevant.sum(), _HITS_KEPT)] if not np.isnan(row[each])
            ]
            hits = [
                Hit(items[candidates[each]].name, float(row[each]), bool(relevant[each])) for each in head
            ]
            scored.ranking = scored.ranking or Ranking(items[query].name, hits)
            scored.correct, scored.ties = (scored.correct or 0) + outcome.correct, scored.ties + outcome.ties
            scored.average_precision = (scored.average_precision or 0) + outcome.average_precision / len(
                references
            )
    if bench.record.succeeded(distance):
        score.mean_average_precision = float(np.mean([each.average_precision or 0 for each in score.classes]))
    else:
        score.classes = [ClassScore(each.name, None, each.total) for each in score.classes]
    score.add_up(score.classes, retrievals.interval(), distance.tally.seconds)
    return score
