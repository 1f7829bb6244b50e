"""How normal each compressor is, in each layout, and up to what image size."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Unpack

import numpy as np

from ncdbench.api import Check, Compressor, Concatenation, Input
from ncdbench.components import defaults
from ncdbench.components.identity import Chosen
from ncdbench.components.registry import Specs, as_list
from ncdbench.distances.direct import BLIND_ABOVE, NORMAL_BELOW, DirectDistance
from ncdbench.engine.blocks import Block
from ncdbench.engine.forecast import Work
from ncdbench.errors import InputError, describe
from ncdbench.inputs.item import Item, typical_size
from ncdbench.inputs.sources import Sources, input_of, source_list
from ncdbench.runs.choosing import require_some
from ncdbench.runs.options import Options
from ncdbench.runs.result import optional
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.normality.result import Axioms, Normality, NormalityResult
from ncdbench.tasks.normality.sweep import SWEPT_SIDES, Sweep, noise

PINHO_SHAPE = (112, 92)
ADVICE = "fewer compressors (-c) or layouts (--concat)"


def normality(
    images: Sources = None,
    *,
    compressor: Specs = None,
    concat: Specs = None,
    input: Input | None = None,
    **options: Unpack[Options],
) -> NormalityResult:
    """NCD(A,A) and the other axioms; without images, on seeded noise and the bundled photographs."""
    images = None if images is None else source_list(images)
    with Workbench(options, input := input_of(images or (), input)) as bench:
        methods = bench.registry.select(Compressor, compressor)
        if input == "bytes" and not as_list(compressor):
            methods += bench.registry.select(Compressor, defaults.BYTES_COMPRESSOR)
        layouts = bench.registry.select(Concatenation, concat)
        checks = bench.registry.select(Check, None)
        require_some(methods, "compressor")
        require_some(layouts, "concatenation")
        if images is None:
            items = bench.loader.open_named([("noise", noise(PINHO_SHAPE, bench.loader.seed))])
            # As bytes, the photographs would be PNG files, which are just more noise.
            items += [] if input == "bytes" else bench.loader.open_photographs()
        elif not (items := bench.open(images)):
            raise InputError("normality was given no images")
        pixels = typical_size(items)
        methods.sort(key=lambda method: method.component.seconds(pixels))
        rows = [[DirectDistance(bench.measurer, method, layout) for layout in layouts] for method in methods]
        bench.record.note_flat(items)
        bench.record.note_padding(chain(*rows), items)

        def steps(result: NormalityResult) -> Iterator[None]:
            for row in rows:
                result.axioms += [_axioms(bench, each, items, checks) for each in row]
                bench.measurer.forecast.finish(row[0].method)
                result.conclusion = _conclusion(result.axioms, items, input)
                yield

        result = NormalityResult([item.name for item in items], [check.label for check in checks])
        jobs = (
            (len(items), pixels),
            (4 * len(items) * len(layouts), 2 * pixels),
            (2 * len(layouts), 2 * SWEPT_SIDES[-1] ** 2),
        )
        work = [Work(method, *each) for method in methods for each in jobs]
        return bench.run(
            Plan(result, steps, work, ADVICE, images, {"compressor": compressor, "concat": concat})
        )


def _axioms(
    bench: Workbench, distance: DirectDistance, items: Sequence[Item], checks: Sequence[Chosen[Check]]
) -> Axioms:
    self_ncd = distance.self_ncd(items)
    violations = {check.label: _worst_violation(bench, distance, items, check) for check in checks}
    verdict: Normality = "failed"
    if not np.isnan(self_ncd).any():
        textured = [not item.flat for item in items]
        worst = abs(self_ncd[textured] if any(textured) else self_ncd).max()
        verdict = "normal" if worst <= NORMAL_BELOW else "blind" if worst > BLIND_ABOVE else "partial"
    sweep = Sweep(distance, items, bench.loader.seed, bench.loader.input)
    normal_up_to, not_normal_from = sweep.crossing(NORMAL_BELOW)
    _, blind_from = sweep.crossing(BLIND_ABOVE)
    bench.record.succeeded(distance)
    limit_found = normal_up_to is None or not_normal_from is not None
    figures = optional(self_ncd), violations, sweep.points(), normal_up_to, limit_found, verdict, blind_from
    return Axioms(distance.method.label, distance.concat.label, *figures)


def _worst_violation(
    bench: Workbench, distance: DirectDistance, items: Sequence[Item], check: Chosen[Check]
) -> float | None:
    """Each image is a, with the next two as b and c. Turned-over copies make up three."""
    pool = list(items)
    if len(pool) < 3:
        image = pool[0].array()
        flipped = image[::-1] if len(image) > 1 else ~image
        pool += [Item.of("turned", image[::-1, ::-1]), Item.of("flipped", flipped)][: 3 - len(pool)]
    at = {letter: (np.arange(len(items)) + offset) % len(pool) for offset, letter in enumerate("abc")}
    try:
        names = check.component.sizes
        blocks = [
            Block((), pool, None, at[name])
            if len(name) == 1
            else Block(pool, pool, at[name[0]], at[name[1:]], distance.concat)
            for name in names
        ]
    except (AttributeError, KeyError, TypeError):
        bench.record.fail(check.label, "its `sizes` must name one or two of a, b and c")
        return None
    sizes = np.transpose(
        bench.measurer.measure(distance.method, *((block, distance.tally) for block in blocks))
    )
    if np.isnan(sizes).any():
        return None
    try:
        return max(
            float(check.component.violation(dict(zip(names, row, strict=True)).__getitem__))
            for row in sizes.tolist()
        )
    except Exception as error:
        bench.record.fail(check.label, describe(error))
        return None


def _conclusion(axioms: Sequence[Axioms], items: Sequence[Item], input: Input) -> list[str]:
    height, width = max((item.shape[:2] for item in items), key=math.prod)
    up_to = "" if all(item.shape[:2] == (height, width) for item in items) else "up to "
    sentences = [
        f"For files of {up_to}{width:,} bytes:"
        if input == "bytes"
        else f"For images of {up_to}{width}x{height}:"
    ]
    layouts = len({each.concat for each in axioms})
    for verdict, meaning in (
        ("normal", f"Normal, with NCD(A,A) at most {NORMAL_BELOW}"),
        ("partial", "Not normal, but recognising a copy in part"),
        ("blind", "Blind, so unable to recognise a copy"),
    ):
        found: dict[str, list[str]] = {}
        for each in axioms:
            if each.verdict == verdict:
                found.setdefault(each.method, []).append(each.concat)
        names = [m if len(where) == layouts else f"{m} ({', '.join(where)})" for m, where in found.items()]
        if names or verdict == "normal":
            sentences.append(f"{meaning}: {'; '.join(names) or 'none'}.")
    test = "screen" if input == "grey" else f"retrieval --input {input}"
    return [*sentences, f"Normality does not predict accuracy: `ncdbench {test}` tests that."]
