"""Coltuc et al.'s case study: is each attacked copy given back to its original?"""

from collections.abc import Iterator, Sequence
from typing import Unpack

import numpy as np

from ncdbench import scoring
from ncdbench.api import Compressor
from ncdbench.engine.jobs import Picture, Tally
from ncdbench.engine.library import Edit
from ncdbench.errors import NcdbenchError, require
from ncdbench.experiments.comparing import (
    DEFAULT_SAMPLES,
    DIRECT_COMPRESSOR,
    Comparer,
    Described,
    Numbers,
    choose_baselines,
    choose_configurations,
    note_flat,
    note_padding,
    typical_pixels,
)
from ncdbench.experiments.session import (
    Options,
    Session,
    Sources,
    require_distinct,
    require_some,
    source_list,
)
from ncdbench.experiments.suites import SUITES
from ncdbench.registry import Specs, as_list
from ncdbench.results import RobustnessResult
from ncdbench.results.recognition import Miss, RobustnessScore, Score, Trial
from ncdbench.signatures import Samples, checked_samples

ADVICE = f"-c {DIRECT_COMPRESSOR} alone, fewer attacks (-a) or --samples, or --prepare resize:size=256"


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
    with Session("robustness", options) as session:
        compressors = session.choose(Compressor, compressor, ["fpaq0f", DIRECT_COMPRESSOR])
        configurations = choose_configurations(session, compressors, transform, concat, "rotate")
        configurations += choose_baselines(session, baseline)
        edits = list({edit.label: edit for edit in session.edits(_attacks(suite, attack))}.values())
        require_some(configurations, "method")
        require_some(edits, "attack")
        originals = session.open(images)
        others = _distinct_from(session, session.open(distractors), originals)
        gallery = originals + others
        require_distinct(gallery, "robustness")
        note_flat(session, originals)
        comparers = [Comparer(session, each, each.steps(samples, originals)) for each in configurations]
        copies = len(originals) * len(edits)
        result = session.begin(
            RobustnessResult([edit.label for edit in edits], len(originals), len(others)),
            images,
            {
                "compressor": compressor,
                "transform": transform,
                "concat": concat,
                "suite": suite,
                "attack": attack,
            }
            | {"baseline": baseline, "samples": samples}
            | {"distractors": [each for each in distractors if not isinstance(each, np.ndarray)]},
            [
                w
                for c in comparers
                for w in c.work(typical_pixels(originals), len(gallery) + copies, len(gallery) * copies)
            ],
            ADVICE,
        )
        result.scores = [RobustnessScore(*each.names) for each in configurations]
        for trials in recognise(session, comparers, originals, gallery, edits):
            for score, comparer, trial in zip(result.scores, comparers, trials, strict=True):
                score.trials.append(trial)
                add_up(score, [(each.correct, each.total, each.ties) for each in score.trials], comparer)
            session.publish()
        return result


def _attacks(suite: str | Sequence[str] | None, attack: Specs) -> Specs:
    suites = as_list(suite) or ([] if as_list(attack) else ["paper"])
    for name in suites:
        require(name in SUITES, f"unknown suite {name!r}; the suites are {' and '.join(SUITES)}")
    return [*(spec for name in suites for spec in SUITES[name]), *as_list(attack)]


def _distinct_from(
    session: Session, distractors: Sequence[Picture], originals: Sequence[Picture]
) -> list[Picture]:
    known = {picture.digest for picture in originals}
    kept = list({picture.digest: picture for picture in distractors if picture.digest not in known}.values())
    if repeats := len(distractors) - len(kept):
        session.note(f"Distractors left out for being identical to an original or to another: {repeats}.")
    return kept


def recognise(
    session: Session,
    comparers: Sequence[Comparer],
    originals: Sequence[Picture],
    gallery: Sequence[Picture],
    edits: Sequence[Edit],
) -> Iterator[list[Trial]]:
    """For each attack, a trial of each method. The gallery starts with the originals."""
    prototypes = [comparer.describe(gallery) for comparer in comparers]
    lasting_failures = [comparer.tally.failure for comparer in comparers]
    for edit in edits:
        try:
            copies = session.library.edited(originals, edit)
        except NcdbenchError as error:
            session.check(edit.label, Tally(failure=str(error)))
            yield [Trial(edit.label, None, len(originals)) for _ in comparers]
            continue
        note_padding(session, [comparer.configuration for comparer in comparers], [*gallery, *copies])
        trials = []
        for comparer, described, failure in zip(comparers, prototypes, lasting_failures, strict=True):
            comparer.tally.failure = failure
            distances = np.empty(0) if failure else comparer.distances(comparer.describe(copies), described)
            failed = Trial(edit.label, None, len(originals))
            trials.append(_trial(edit, distances, described) if comparer.succeeded() else failed)
        yield trials


def _trial(edit: Edit, distances: Numbers, gallery: Described) -> Trial:
    leads = scoring.leads(distances, np.arange(len(distances)))
    misses = []
    for index in np.flatnonzero(~(leads > 0)).tolist():
        others = np.where(np.arange(distances.shape[1]) == index, np.nan, distances[index])
        taken_for = "nothing" if np.isnan(others).all() else gallery.pictures[int(np.nanargmin(others))].name
        misses.append(Miss(gallery.pictures[index].name, taken_for))
    return Trial(edit.label, len(leads) - len(misses), len(leads), int((leads == 0).sum()), misses)


def add_up(score: Score, parts: Sequence[tuple[int | None, int, int]], comparer: Comparer) -> None:
    """From each part's correct, total and ties."""
    correct, totals, ties = zip(*parts, strict=True)
    score.correct = None if None in correct else sum(correct)
    score.total, score.ties, score.cpu_seconds = sum(totals), sum(ties), comparer.tally.seconds
    score.interval = None if score.correct is None else scoring.wilson_interval(score.correct, score.total)
