"""Pinho and Ferreira's protocol: one reference image a class, and the nearest of all the others."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, Unpack, get_args

import numpy as np

from ncdbench import datasets, scoring
from ncdbench.api import Compressor
from ncdbench.distances import Measure
from ncdbench.engine.jobs import Picture, Work
from ncdbench.engine.library import printable_name
from ncdbench.errors import InputError, require
from ncdbench.experiments.comparing import (
    DEFAULT_SAMPLES,
    DIRECT_COMPRESSOR,
    Comparer,
    Described,
    choose_baselines,
    choose_configurations,
    note_padding,
    typical_pixels,
)
from ncdbench.experiments.robustness import add_up
from ncdbench.experiments.session import Options, Session, Sources, require_some
from ncdbench.registry import Specs
from ncdbench.results import DIRECT, RetrievalResult
from ncdbench.results.recognition import ClassScore, Hit, Ranking, RetrievalScore
from ncdbench.signatures import Samples, checked_samples

Order = Literal["candidate-first", "reference-first"]
Classes = dict[str, list[Picture]]

ADVICE = "fewer compressors (-c), or --prepare resize:size=128"
_HITS_KEPT = 12


def retrieval(
    folder: str | os.PathLike[str] | Mapping[str, Sources],
    *,
    compressor: Specs = None,
    transform: Specs = None,
    concat: Specs = None,
    baseline: Specs = None,
    reference: int | Literal["all"] = 1,
    order: Order = "candidate-first",
    measure: Measure = "ncd",
    samples: Samples = DEFAULT_SAMPLES,
    **options: Unpack[Options],
) -> RetrievalResult:
    """Retrieval over a folder of class subfolders, or a mapping from class to images.

    `reference` counts from 1 in natural order; "all" adds up every choice that each class has.
    """
    samples = checked_samples(samples)
    require(order in get_args(Order), f"order must be {' or '.join(get_args(Order))}, not {order!r}")
    with Session("retrieval", options) as session:
        compressors = session.choose(Compressor, compressor, [DIRECT_COMPRESSOR, "fcm", "gzip"])
        configurations = choose_configurations(session, compressors, transform, concat, DIRECT)
        configurations += choose_baselines(session, baseline)
        require_some(configurations, "method")
        session.direct_methods = [each.method for each in configurations if not each.transform]
        classes = _open_classes(session, folder)
        references = _references(session, classes, reference)
        pictures = [picture for members in classes.values() for picture in members]
        note_padding(session, configurations, pictures)
        comparers = [
            Comparer(session, each, each.steps(samples, pictures), measure, order == "reference-first")
            for each in configurations
        ]
        result = session.begin(
            RetrievalResult(),
            "FOLDER" if isinstance(folder, Mapping) else folder,
            {"compressor": compressor, "transform": transform, "concat": concat, "baseline": baseline}
            | {"reference": reference, "order": order, "measure": measure}
            | {"samples": samples if any(each.transform for each in configurations) else None},
            [work for comparer in comparers for work in retrieval_work(comparer, classes, len(references))],
            ADVICE,
        )
        by_name = {picture.name: picture for picture in pictures}
        for comparer in comparers:
            score = retrieve(comparer, classes, references)
            rankings = [each.ranking for each in score.classes if each.ranking]
            shown = [
                name for ranking in rankings for name in (ranking.query, *(hit.image for hit in ranking.hits))
            ]
            result.thumbnails |= {
                name: session.library.thumbnail(by_name[name])
                for name in shown
                if name not in result.thumbnails
            }
            result.scores.append(score)
            session.publish()
        return result


def _open_classes(session: Session, folder: str | os.PathLike[str] | Mapping[str, Sources]) -> Classes:
    if isinstance(folder, Mapping):
        require(len(folder) >= 2, "retrieval needs at least two classes")
        return {str(name): session.open(members) for name, members in folder.items()}
    paths, strays = datasets.list_classes(folder)
    session.note_strays(folder, strays)
    pictures = iter(session.open([path for members in paths.values() for path in members]))
    return {printable_name(name): [next(pictures) for _ in members] for name, members in paths.items()}


def _references(session: Session, classes: Classes, reference: object) -> range:
    sizes = {name: len(members) for name, members in classes.items() if len(members) > 1}
    if not sizes:
        raise InputError("no class has two images, so there is nothing to retrieve")
    if lone := [name for name in classes if name not in sizes]:
        session.note(f"Classes of one image are only candidates, with nothing to retrieve: {', '.join(lone)}")
    smallest = min(sizes, key=sizes.__getitem__)
    if reference == "all":
        return range(sizes[smallest])
    require(
        str(reference).isdecimal() and 1 <= int(str(reference)) <= sizes[smallest],
        f"reference must be `all` or from 1 to {sizes[smallest]}, the size of class {smallest}",
    )
    return range(int(str(reference)) - 1, int(str(reference)))


def retrieval_work(comparer: Comparer, classes: Classes, references: int) -> list[Work]:
    pictures = [picture for members in classes.values() for picture in members]
    pairs = references * len(classes) * (len(pictures) - len(classes))
    return comparer.work(typical_pixels(pictures), len(pictures), pairs)


def retrieve(comparer: Comparer, classes: Classes, references: range) -> RetrievalScore:
    described = comparer.describe([picture for members in classes.values() for picture in members])
    sizes = np.array([len(members) for members in classes.values()])
    labels, starts, queried = (
        np.repeat(np.arange(len(sizes)), sizes),
        sizes.cumsum() - sizes,
        np.flatnonzero(sizes > 1).tolist(),
    )
    outcomes: dict[int, list[scoring.Retrieved]] = {label: [] for label in queried}
    rankings: dict[int, Ranking] = {}
    for reference in references:
        queries = starts[queried] + reference
        candidates = np.setdiff1d(np.arange(len(labels)), queries)
        distances = comparer.distances(_subset(described, queries), _subset(described, candidates))
        for label, query, row in zip(queried, queries, distances, strict=True):
            relevant = labels[candidates] == label
            outcome = scoring.retrieved(row, relevant)
            head = [
                each for each in outcome.order[: min(relevant.sum(), _HITS_KEPT)] if not np.isnan(row[each])
            ]
            hits = [
                Hit(described.pictures[candidates[each]].name, float(row[each]), bool(relevant[each]))
                for each in head
            ]
            rankings.setdefault(label, Ranking(described.pictures[query].name, hits))
            outcomes[label].append(outcome._replace(order=np.empty(0, np.intp)))
    names, score, succeeded = (
        list(classes),
        RetrievalScore(*comparer.configuration.names),
        comparer.succeeded(),
    )
    for label, runs in outcomes.items():
        total = int(sizes[label] - 1) * len(runs)
        _, correct, ties, precisions = zip(*runs, strict=True)
        scored = ClassScore(
            names[label], sum(correct), total, sum(ties), float(np.mean(precisions)), rankings[label]
        )
        score.classes.append(scored if succeeded else ClassScore(names[label], None, total))
    add_up(score, [(each.correct, each.total, each.ties) for each in score.classes], comparer)
    if succeeded:
        score.mean_average_precision = float(np.mean([each.average_precision or 0 for each in score.classes]))
    return score


def _subset(described: Described, indices: Sequence[int] | np.ndarray) -> Described:
    return Described([described.pictures[index] for index in indices], described.features[indices])
