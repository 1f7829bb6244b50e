"""Which original is this a copy of?"""

import math
from collections.abc import Iterator
from typing import Unpack

from ncdbench.api import Compressor
from ncdbench.components import defaults
from ncdbench.components.registry import Specs, as_list
from ncdbench.distances.base import work_of
from ncdbench.distances.direct import DirectDistance
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples, SignatureDistance, checked_samples
from ncdbench.engine.dispatch import warm_up
from ncdbench.errors import InputError, require
from ncdbench.inputs.sources import Sources, source_list
from ncdbench.runs.choosing import choose_baselines, choose_distances, copy_distance
from ncdbench.runs.options import Options
from ncdbench.runs.record import Settings, names_of
from ncdbench.runs.result import Configured
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.match.ranking import Found, by_distance, by_shortlist
from ncdbench.tasks.match.result import Match, Matches, MatchResult


def match(
    queries: Sources,
    gallery: Sources,
    *,
    compressor: Specs = None,
    transform: Specs = None,
    concat: Specs = None,
    baseline: Specs = None,
    samples: Samples = DEFAULT_SAMPLES,
    top: int = 5,
    threshold: float | None = None,
    **options: Unpack[Options],
) -> MatchResult:
    """For each query, the `top` nearest gallery images, and how each is related to it."""
    queries, gallery, samples = source_list(queries), source_list(gallery), checked_samples(samples)
    require(top >= 1, "top must be at least 1")
    require(threshold is None or math.isfinite(threshold), "threshold must be a number")
    with Workbench(options) as bench:
        distances = choose_baselines(bench, baseline, default=[])
        compressors = bench.registry.select(Compressor, compressor, [])
        if (as_list(transform) or as_list(concat)) and not (distances or compressors):
            compressors = bench.registry.select(Compressor, defaults.DIRECT_COMPRESSOR)
        distances += choose_distances(bench, compressors, transform, concat, samples)
        require(
            len(distances) <= 1, "match ranks by one configuration or baseline; `robustness` compares several"
        )
        copies = copy_distance(bench, *distances)
        (distance,) = distances = distances or [copies]
        if distance is copies and copies.previews:
            bench.loader = copies.previews
        if not options.get("dry_run"):
            # Loading the coder takes as long as opening a large gallery, and the two can overlap.
            warm_up(bench.measurer.engine.backend, copies.method)
        asked, originals = bench.open(queries, distances), bench.open(gallery, distances, skip_damaged=True)
        if not (asked and originals):
            reasons = [failure.reason for failure in bench.record.failures]
            raise InputError("\n".join([*reasons, "match needs at least one query and one gallery image"]))
        bench.record.note_flat(asked)
        bench.record.note_padding(distances, asked + originals)
        distance = distance.fitted(originals)

        def steps(result: MatchResult) -> Iterator[None]:
            if distance is copies:
                nearest = by_shortlist(copies, asked, originals, top)
            else:
                nearest = by_distance(distance, copies, asked, originals, top)
            if isinstance(distance, DirectDistance):
                bench.record.note(distance.blindness([max(asked, key=lambda item: item.size)]))
            if not bench.record.succeeded(distance) and distance is not copies:
                return
            bench.record.succeeded(copies)
            for query, found in zip(asked, nearest, strict=True):
                hits = [_hit(originals[each.place].name, each, threshold) for each in found]
                result.rankings.append(Matches(query.name, hits))
                for item in (query, *(originals[each.place] for each in found)):
                    result.thumbnails[item.name] = bench.loader.thumbnail(item)
            yield

        result = MatchResult(Configured(*distance.names), len(originals), threshold)
        work = work_of([distance], originals, len(asked) + len(originals), len(asked) * len(originals))
        settings: Settings = {"gallery": names_of(gallery), "compressor": compressor, "transform": transform}
        settings |= {"concat": concat, "baseline": baseline}
        settings["samples"] = samples if isinstance(distance, SignatureDistance) else None
        settings |= {"top": top, "threshold": threshold}
        return bench.run(Plan(result, steps, work, "a smaller gallery", queries, settings))


def _hit(name: str, found: Found, threshold: float | None) -> Match:
    """A threshold overrules the verdict on what is close. It never makes two pictures the same."""
    relation = found.verdict.relation
    if threshold is not None and relation != "identical":
        relation = "none" if found.distance > threshold else "same" if relation == "same" else "edited"
    return Match(name, found.distance, relation != "none", relation)
