"""Which original is this a copy of?"""

import math
from collections.abc import Sequence
from typing import Unpack

import numpy as np

from ncdbench.api import Compressor
from ncdbench.engine.jobs import Picture
from ncdbench.errors import InputError, require
from ncdbench.experiments.calibration import CALIBRATION_IMAGES, calibrated_threshold
from ncdbench.experiments.comparing import (
    DEFAULT_SAMPLES,
    DIRECT_COMPRESSOR,
    Comparer,
    Configuration,
    Described,
    Numbers,
    choose_baselines,
    choose_configurations,
    note_flat,
    note_padding,
    typical_pixels,
)
from ncdbench.experiments.distance import note_blindness
from ncdbench.experiments.session import Options, Session, Sources, source_list
from ncdbench.registry import Specs, as_list
from ncdbench.results import DIRECT, MatchResult
from ncdbench.results.base import Configured
from ncdbench.results.recognition import Hit, Ranking
from ncdbench.signatures import Samples, checked_samples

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
    with Session("match", options) as session:
        configuration = _configuration(session, compressor, transform, concat, baseline)
        session.direct_methods = [] if configuration.transform else [configuration.method]
        asked, originals = session.open(queries), session.open(gallery)
        if not (asked and originals):
            raise InputError("match needs at least one query and one gallery image")
        note_flat(session, asked)
        note_padding(session, [configuration], asked + originals)
        comparer = Comparer(session, configuration, configuration.steps(samples, originals))
        pairs = len(asked) * len(originals) + (CALIBRATION_IMAGES**2 if threshold is None else 0)
        result = session.begin(
            MatchResult(Configured(*configuration.names), len(originals), threshold),
            queries,
            {"gallery": [each for each in gallery if not isinstance(each, np.ndarray)]}
            | {"compressor": compressor, "transform": transform, "concat": concat, "baseline": baseline}
            | {"samples": samples if configuration.transform else None, "top": top, "threshold": threshold},
            comparer.work(typical_pixels(originals), len(asked) + len(originals), pairs),
            "a smaller gallery, or --baseline phash",
        )
        distances, places = _nearest(comparer, comparer.describe(asked), originals, top)
        if configuration.concat and not configuration.transform:
            largest = comparer.describe([max(asked, key=lambda picture: picture.size)])
            note_blindness(comparer, largest, comparer.distances(largest, largest)[0])
        if threshold is None:
            result.threshold = calibrated_threshold(comparer, originals)
        if not comparer.succeeded():
            return result
        limit = -math.inf if result.threshold is None else result.threshold
        for query, row, indices in zip(asked, distances.tolist(), places, strict=True):
            found = [
                (originals[index], each)
                for index, each in zip(indices, row, strict=True)
                if not math.isnan(each)
            ]
            hits = [
                Hit(picture.name, each, each <= limit or picture.digest == query.digest)
                for picture, each in found
            ]
            result.rankings.append(Ranking(query.name, hits))
            for picture in (query, *(picture for picture, _ in found)):
                result.thumbnails[picture.name] = session.library.thumbnail(picture)
        return result


def _configuration(
    session: Session, compressor: Specs, transform: Specs, concat: Specs, baseline: Specs
) -> Configuration:
    configurations = choose_baselines(session, baseline, default=[])
    if as_list(compressor) or not configurations:
        compressors = session.choose(Compressor, compressor, DIRECT_COMPRESSOR)
        configurations += choose_configurations(session, compressors, transform, concat, DIRECT)
    require(
        len(configurations) == 1,
        "match ranks by one configuration or baseline; `robustness` compares several",
    )
    return configurations[0]


def _nearest(
    comparer: Comparer, queries: Described, gallery: Sequence[Picture], top: int
) -> tuple[Numbers, np.ndarray]:
    """The best distances so far and their places in the gallery are all that outlives each part of it."""
    best, places = np.empty((len(queries.pictures), 0)), np.empty((len(queries.pictures), 0), int)
    for start in range(0, len(gallery), _GALLERY_AT_ONCE):
        distances = comparer.distances(queries, comparer.describe(gallery[start : start + _GALLERY_AT_ONCE]))
        best = np.hstack([best, distances])
        places = np.hstack([places, np.broadcast_to(start + np.arange(distances.shape[1]), distances.shape)])
        order = np.argsort(best, kind="stable")[:, :top]
        best, places = np.take_along_axis(best, order, 1), np.take_along_axis(places, order, 1)
    return best, places
