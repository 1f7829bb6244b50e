"""Which original is this a copy of?"""

import math
from collections.abc import Iterator, Sequence
from typing import Unpack

import numpy as np

from ncdbench.api import Compressor
from ncdbench.components import defaults
from ncdbench.components.registry import Specs
from ncdbench.distances.base import Described, Distance, work_of
from ncdbench.distances.direct import DirectDistance
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples, SignatureDistance, checked_samples
from ncdbench.engine.measurer import Numbers
from ncdbench.errors import InputError, require
from ncdbench.inputs.item import Item
from ncdbench.inputs.sources import Sources, source_list
from ncdbench.runs.choosing import choose_baselines, choose_distances
from ncdbench.runs.options import Options
from ncdbench.runs.record import Settings, names_of
from ncdbench.runs.result import Configured
from ncdbench.runs.scores.rankings import Hit, Ranking
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.match.calibration import CALIBRATION_IMAGES, calibrated_threshold
from ncdbench.tasks.match.result import MatchResult

_GALLERY_AT_ONCE = 512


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
    """For each query, the `top` nearest gallery images, and whether each is close enough for a copy."""
    queries, gallery, samples = source_list(queries), source_list(gallery), checked_samples(samples)
    require(top >= 1, "top must be at least 1")
    require(threshold is None or math.isfinite(threshold), "threshold must be a number")
    with Workbench(options) as bench:
        distances = choose_baselines(bench, baseline, default=[])
        compressors = bench.registry.select(
            Compressor, compressor, [] if distances else defaults.DIRECT_COMPRESSOR
        )
        distances += choose_distances(bench, compressors, transform, concat, samples)
        require(
            len(distances) == 1, "match ranks by one configuration or baseline; `robustness` compares several"
        )
        asked, originals = bench.open(queries, distances), bench.open(gallery, distances)
        if not (asked and originals):
            raise InputError("match needs at least one query and one gallery image")
        bench.record.note_flat(asked)
        bench.record.note_padding(distances, asked + originals)
        distance = distances[0].fitted(originals)

        def steps(result: MatchResult) -> Iterator[None]:
            values, places = _nearest(distance, distance.describe(asked), originals, top)
            if isinstance(distance, DirectDistance):
                bench.record.note(distance.blindness([max(asked, key=lambda item: item.size)]))
            if threshold is None:
                result.threshold = calibrated_threshold(distance, originals)
            if not bench.record.succeeded(distance):
                return
            limit = -math.inf if result.threshold is None else result.threshold
            for query, row, indices in zip(asked, values.tolist(), places, strict=True):
                found = [
                    (originals[at], each)
                    for at, each in zip(indices, row, strict=True)
                    if not math.isnan(each)
                ]
                hits = [
                    Hit(item.name, each, each <= limit or item.digest == query.digest) for item, each in found
                ]
                result.rankings.append(Ranking(query.name, hits))
                for item in (query, *(item for item, _ in found)):
                    result.thumbnails[item.name] = bench.loader.thumbnail(item)
            yield

        result = MatchResult(Configured(*distance.names), len(originals), threshold)
        pairs = len(asked) * len(originals) + (CALIBRATION_IMAGES**2 if threshold is None else 0)
        work = work_of([distance], originals, len(asked) + len(originals), pairs)
        settings: Settings = {"gallery": names_of(gallery), "compressor": compressor, "transform": transform}
        settings |= {"concat": concat, "baseline": baseline}
        settings["samples"] = samples if isinstance(distance, SignatureDistance) else None
        settings |= {"top": top, "threshold": threshold}
        return bench.run(
            Plan(result, steps, work, "a smaller gallery, or --baseline phash", queries, settings)
        )


def _nearest(
    distance: Distance, queries: Described, gallery: Sequence[Item], top: int
) -> tuple[Numbers, np.ndarray]:
    """The best distances so far and their places in the gallery are all that outlives each part of it."""
    best, places = np.empty((len(queries.items), 0)), np.empty((len(queries.items), 0), int)
    for start in range(0, len(gallery), _GALLERY_AT_ONCE):
        distances = distance.matrix(queries, distance.describe(gallery[start : start + _GALLERY_AT_ONCE]))
        best = np.hstack([best, distances])
        places = np.hstack([places, np.broadcast_to(start + np.arange(distances.shape[1]), distances.shape)])
        order = np.argsort(best, kind="stable")[:, :top]
        best, places = np.take_along_axis(best, order, 1), np.take_along_axis(places, order, 1)
    return best, places
