"""Coltuc et al.'s case study: is each attacked copy given back to its original?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from ncdbench.api import Compressor
from ncdbench.components import defaults
from ncdbench.components.registry import Specs, as_list
from ncdbench.distances.base import Distance, work_of
from ncdbench.distances.direct import DIRECT
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples, checked_samples
from ncdbench.engine.measurer import Numbers
from ncdbench.errors import NcdbenchError, require
from ncdbench.inputs.edits import Edit, choose_edits
from ncdbench.inputs.item import Item, require_distinct
from ncdbench.inputs.sources import Sources, source_list
from ncdbench.runs.choosing import choose_baselines, choose_distances, require_some
from ncdbench.runs.options import Options
from ncdbench.runs.record import Settings, names_of
from ncdbench.runs.scores.shapes import as_shown
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.stats import intervals, scoring
from ncdbench.tasks.robustness.result import Miss, RobustnessResult, RobustnessScore, Trial

ADVICE = (
    f"-c {defaults.DIRECT_COMPRESSOR} alone, fewer attacks (-a) or --samples, or --prepare resize:size=256"
)


def robustness(
    images: Sources,
    *,
    compressor: Specs = None,
    transform: Specs = None,
    concat: Specs = None,
    attack: Specs = None,
    suite: str | Sequence[str] | None = None,
    baseline: Specs = None,
    distractors: Sources = None,
    samples: Samples = DEFAULT_SAMPLES,
    **options: Unpack[Options],
) -> RobustnessResult:
    """Classify attacked copies of the images among the originals and any distractors."""
    images, distractors, samples = source_list(images), source_list(distractors), checked_samples(samples)
    with Workbench(options) as bench:
        distances, direct = [], defaults.DIRECT_COMPRESSOR
        for method in bench.registry.select(Compressor, compressor, [defaults.SIGNATURE_COMPRESSOR, direct]):
            usual = DIRECT if method.component.name == direct else defaults.SIGNATURE_TRANSFORM
            distances += choose_distances(bench, [method], as_list(transform) or usual, concat, samples)
        distances += choose_baselines(bench, baseline)
        edits = list(
            {edit.label: edit for edit in choose_edits(bench.registry, _attacks(suite, attack))}.values()
        )
        require_some(distances, "method")
        require_some(edits, "attack")
        originals = bench.open(images)
        gallery = originals + _distinct_from(bench, bench.open(distractors, skip_damaged=True), originals)
        require_distinct(gallery, "robustness")
        bench.record.note_flat(originals)
        distances = [each.fitted(as_shown(bench, each, originals)) for each in distances]

        def steps(result: RobustnessResult) -> Iterator[None]:
            result.scores = [RobustnessScore(*each.names) for each in distances]
            for trials in recognise(bench, distances, originals, gallery, edits):
                for score, distance, trial in zip(result.scores, distances, trials, strict=True):
                    score.trials.append(trial)
                    counted = [each for each in score.trials if not each.left_out]
                    score.add_up(counted, interval_of(counted), distance.tally.seconds)
                yield
            if all(trial.left_out for trial in result.scores[0].trials):
                bench.record.fail("robustness", "no attack could be made on these images")

        result = RobustnessResult(
            [edit.label for edit in edits], len(originals), len(gallery) - len(originals)
        )
        result.images = [item.name for item in originals]
        copies = len(originals) * len(edits)
        work = work_of(distances, originals, len(gallery) + copies, len(gallery) * copies)
        settings: Settings = {"compressor": compressor, "transform": transform, "concat": concat}
        settings |= {"suite": suite, "attack": attack, "baseline": baseline, "samples": samples}
        settings["distractors"] = names_of(distractors)
        return bench.run(Plan(result, steps, work, ADVICE, images, settings))


def _attacks(suite: str | Sequence[str] | None, attack: Specs) -> Specs:
    suites = as_list(suite) or ([] if as_list(attack) else ["paper"])
    for name in suites:
        require(
            name in defaults.SUITES, f"unknown suite {name!r}; the suites are {', '.join(defaults.SUITES)}"
        )
    return [*(spec for name in suites for spec in defaults.SUITES[name]), *as_list(attack)]


def _distinct_from(bench: Workbench, distractors: Sequence[Item], originals: Sequence[Item]) -> list[Item]:
    known = {item.digest for item in originals}
    kept = list({item.digest: item for item in distractors if item.digest not in known}.values())
    if repeats := len(distractors) - len(kept):
        bench.record.note(
            f"Distractors left out for being equal in grey to an original or to another: {repeats}."
        )
    return kept


def recognise(
    bench: Workbench,
    distances: Sequence[Distance],
    originals: Sequence[Item],
    gallery: Sequence[Item],
    edits: Sequence[Edit],
) -> Iterator[list[Trial]]:
    """For each attack, a trial of each method. The gallery starts with the originals."""
    galleries = [as_shown(bench, distance, originals, gallery[len(originals) :]) for distance in distances]
    prototypes = [distance.describe(shown) for distance, shown in zip(distances, galleries, strict=True)]
    sources = {item.digest: item for shown in galleries for item in shown[: len(originals)]}
    lasting_failures = [distance.tally.failure for distance in distances]
    for edit in edits:
        trials = [Trial(edit.label, None, len(originals)) for _ in distances]
        try:
            copy_of = dict(zip(sources, bench.loader.edited(list(sources.values()), edit), strict=True))
        except NcdbenchError as error:
            # An attack refuses an image through `require`. Any other error is a fault of its own.
            if isinstance(error.__cause__, NcdbenchError):
                bench.record.note(f"Left out of the totals: {error}")
            else:
                bench.record.fail(edit.label, str(error))
            yield [replace(trial, left_out=True) for trial in trials]
            continue
        for trial, distance, shown, described, failure in zip(
            trials, distances, galleries, prototypes, lasting_failures, strict=True
        ):
            copies = [copy_of[item.digest] for item in shown[: len(originals)]]
            bench.record.note_padding([distance], [*shown, *copies])
            distance.tally.failure = failure
            values = np.empty(0) if failure else distance.matrix(distance.describe(copies), described)
            if bench.record.succeeded(distance):
                _score(trial, values, gallery)
        yield trials


def interval_of(trials: Sequence[Trial]) -> intervals.Interval | None:
    outcomes = [trial.outcomes for trial in trials if trial.outcomes]
    return intervals.by_image(np.sum(outcomes, axis=0), len(outcomes)) if outcomes else None


def _score(trial: Trial, distances: Numbers, gallery: Sequence[Item]) -> None:
    leads = scoring.leads(distances, np.arange(len(distances)))
    for index in np.flatnonzero(~(leads > 0)).tolist():
        others = np.where(np.arange(distances.shape[1]) == index, np.nan, distances[index])
        taken_for = "nothing" if np.isnan(others).all() else gallery[int(np.nanargmin(others))].name
        trial.misses.append(Miss(gallery[index].name, taken_for))
    trial.outcomes = (leads > 0).tolist()
    trial.correct, trial.ties = len(leads) - len(trial.misses), int((leads == 0).sum())
