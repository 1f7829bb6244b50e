"""Direct distances between images, and signatures of them."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np

from ncdbench.api import Compressor, Concatenation, Transform
from ncdbench.distances import Measure
from ncdbench.errors import InputError
from ncdbench.experiments.comparing import (
    DEFAULT_SAMPLES,
    DIRECT_COMPRESSOR,
    Comparer,
    Configuration,
    Described,
    Numbers,
    choose_baselines,
    note_flat,
    note_padding,
    optional,
    typical_pixels,
)
from ncdbench.experiments.session import Options, Session, Sources, require_some, source_list
from ncdbench.registry import Specs, as_list
from ncdbench.results import DistanceResult, SignatureResult
from ncdbench.results.distance import Matrix, Signatures
from ncdbench.results.normality import BLIND_ABOVE, NORMAL_BELOW
from ncdbench.signatures import Samples, checked_samples


def default_compressor(concat: Concatenation) -> str:
    """One that sees across a pair of any size in this layout."""
    return DIRECT_COMPRESSOR if concat.name == "sequence" else "zstd"


def blindness(label: str, self_ncd: float) -> str | None:
    """The warning that a distance needs, given NCD(A,A)."""
    if self_ncd > BLIND_ABOVE:
        return (
            f"{label} cannot see across the pair: it puts an image {self_ncd:.3f} from itself, so its "
            "distances are not meaningful. `ncdbench normality` shows which compressors can."
        )
    if self_ncd > NORMAL_BELOW:
        return f"{label} sees only partly across the pair: it puts an image {self_ncd:.3f} from itself."
    return None


def distance(
    images: Sources,
    *,
    compressor: Specs = None,
    concat: Specs = None,
    baseline: Specs = None,
    measure: Measure = "ncd",
    **options: Unpack[Options],
) -> DistanceResult:
    """The distance between every two images, in both orders, and from each to itself."""
    images = source_list(images)
    with Session("distance", options) as session:
        configurations = choose_baselines(session, baseline, default=[])
        if as_list(compressor) or not configurations:
            configurations[:0] = [
                Configuration(method, layout)
                for layout in session.choose(Concatenation, concat, "sequence")
                for method in session.choose(Compressor, compressor, default_compressor(layout.component))
            ]
        require_some(configurations, "method")
        comparers = [Comparer(session, each, measure=measure, query_first=True) for each in configurations]
        session.direct_methods = [each.method for each in configurations]
        pictures = session.open(images)
        if len(pictures) < 2:
            raise InputError(f"distance needs at least two images, and got {len(pictures)}")
        note_flat(session, pictures)
        note_padding(session, configurations, pictures)
        if len(pictures) == 2 and pictures[0].digest == pictures[1].digest:
            session.note("The two images are identical.")
        result = session.begin(
            DistanceResult([picture.name for picture in pictures], measure),
            images,
            {"compressor": compressor, "concat": concat, "baseline": baseline, "measure": measure},
            [
                w
                for each in comparers
                for w in each.work(typical_pixels(pictures), len(pictures), len(pictures) ** 2)
            ],
            "a faster compressor (-c), or --prepare resize:size=256",
        )
        for comparer in comparers:
            described = comparer.describe(pictures)
            values = comparer.distances(described, described)
            if comparer.succeeded() and comparer.configuration.concat:
                note_blindness(comparer, described, values.diagonal())
            result.matrices.append(Matrix(*comparer.configuration.names, optional(values)))
            session.publish()
        return result


def note_blindness(comparer: Comparer, described: Described, to_self: Numbers) -> None:
    self_ncd = 2 * to_self - 1 if comparer.measure == "cdm" else to_self
    worst = np.max(self_ncd, initial=0, where=[not picture.flat for picture in described.pictures])
    if warning := blindness("{} ({})".format(*comparer.configuration.names), worst):
        comparer.session.note(warning)


def signature(
    images: Sources,
    *,
    compressor: Specs = None,
    transform: Specs = None,
    concat: Specs = None,
    attack: Specs = None,
    samples: Samples = DEFAULT_SAMPLES,
    **options: Unpack[Options],
) -> SignatureResult:
    """Each image's NCD to transformed versions of itself; with `attack`, each attacked copy's too."""
    images, samples = source_list(images), checked_samples(samples)
    with Session("signature", options) as session:
        layouts, transforms = (
            session.choose(Concatenation, concat, "horizontal"),
            session.choose(Transform, transform, "rotate"),
        )
        configurations: Sequence[Configuration] = [
            Configuration(method, layout, each)
            for method in session.choose(Compressor, compressor, "fpaq0f")
            for layout in layouts
            for each in transforms
        ]
        require_some(configurations, "configuration")
        edits, originals = session.edits(attack), session.open(images)
        if not originals:
            raise InputError("signature needs at least one image")
        note_flat(session, originals)
        copies = [session.library.edited(originals, edit) for edit in edits]
        pictures = [picture for family in zip(originals, *copies, strict=True) for picture in family]
        comparers = [Comparer(session, each, each.steps(samples, originals)) for each in configurations]
        result = session.begin(
            SignatureResult([picture.name for picture in pictures], [edit.label for edit in edits]),
            images,
            {
                "compressor": compressor,
                "transform": transform,
                "concat": concat,
                "attack": attack,
                "samples": samples,
            },
            [work for each in comparers for work in each.work(typical_pixels(pictures), len(pictures), 0)],
            "fewer --samples, or --prepare resize:size=256",
        )
        for comparer in comparers:
            vectors = comparer.describe(pictures).features
            comparer.succeeded()
            result.signatures.append(
                Signatures(*comparer.configuration.names, list(comparer.steps), optional(vectors))
            )
            session.publish()
        return result
