"""NCD feature vectors."""

from collections.abc import Iterator
from typing import Unpack

from ncdbench.api import Compressor, Concatenation, Transform
from ncdbench.components import defaults
from ncdbench.components.registry import Specs
from ncdbench.distances.base import work_of
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples, SignatureDistance, checked_samples
from ncdbench.errors import InputError
from ncdbench.inputs.edits import choose_edits
from ncdbench.inputs.sources import Sources, source_list
from ncdbench.runs.choosing import require_some
from ncdbench.runs.options import Options
from ncdbench.runs.result import optional
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.signature.result import SignatureResult, Signatures

ADVICE = "fewer --samples, or --prepare resize:size=256"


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
    with Workbench(options) as bench:
        methods = bench.registry.select(Compressor, compressor, defaults.SIGNATURE_COMPRESSOR)
        distances = [
            SignatureDistance(bench.measurer, method, layout, each, samples, bench.shrinker)
            for method in methods
            for layout in bench.registry.select(Concatenation, concat, defaults.SIGNATURE_LAYOUT)
            for each in bench.registry.select(Transform, transform, defaults.SIGNATURE_TRANSFORM)
        ]
        require_some(distances, "configuration")
        edits, originals = choose_edits(bench.registry, attack), bench.open(images)
        if not originals:
            raise InputError("signature needs at least one image")
        bench.record.note_flat(originals)
        copies = [bench.loader.edited(originals, edit) for edit in edits]
        items = [item for family in zip(originals, *copies, strict=True) for item in family]
        distances = [each.fitted(originals) for each in distances]

        def steps(result: SignatureResult) -> Iterator[None]:
            for each in distances:
                result.signatures.append(
                    Signatures(*each.names, each.steps, optional(each.describe(items).features))
                )
                bench.record.succeeded(each)
                yield

        result = SignatureResult([item.name for item in items], [edit.label for edit in edits])
        settings = {"compressor": compressor, "transform": transform, "concat": concat, "attack": attack}
        work = work_of(distances, items, len(items), 0)
        return bench.run(Plan(result, steps, work, ADVICE, images, settings | {"samples": samples}))
