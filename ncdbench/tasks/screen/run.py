"""Coltuc et al.'s simple experiment: P, L or B for every configuration."""

import os
from collections.abc import Iterator
from typing import Unpack

from ncdbench.api import Compressor, Concatenation, Transform
from ncdbench.components import defaults
from ncdbench.components.registry import Registry, Specs, as_list
from ncdbench.distances.direct import DIRECT
from ncdbench.distances.signature import Samples, checked_samples
from ncdbench.inputs.edits import choose_edits
from ncdbench.inputs.sources import Sources, source_list
from ncdbench.runs.choosing import require_some
from ncdbench.runs.options import Options
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.screen.originals import in_one_shape
from ncdbench.tasks.screen.result import Copy, ScreenResult
from ncdbench.tasks.screen.screening import Column, Screening

ADVICE = "fewer compressors (-c), --samples 16, or --prepare resize:size=256"


def screen(
    images: Sources = None,
    *,
    compressor: Specs = None,
    transform: Specs = None,
    concat: Specs = None,
    attack: Specs = None,
    samples: Samples | None = None,
    **options: Unpack[Options],
) -> ScreenResult:
    """Score each configuration by whether it gives attacked copies back to their originals.

    Without `samples`, an image is sampled for as long as it keeps a verdict open. The images are brought
    to one shape and, without `full_size`, to the scale of the paper's.
    """
    samples = None if samples is None else checked_samples(samples)
    images = None if images is None else source_list(images)
    with Workbench(options) as bench:
        methods = bench.registry.select(Compressor, compressor)
        edits = choose_edits(bench.registry, as_list(attack) or defaults.SCREEN_ATTACKS)
        columns = choose_columns(bench.registry, transform, concat)
        require_some(methods, "compressor")
        require_some(edits, "attack")
        require_some(columns, "transform or concatenation")
        opened = bench.loader.open_photographs() if images is None else bench.open(images)
        originals = in_one_shape(opened, bench.shrinker is None, bench.record.note)
        screening = Screening(bench, originals, edits, columns, samples)
        methods.sort(key=lambda method: method.component.seconds(originals[0].size))
        bench.record.note_padding(
            [each for method in methods for each in screening.distances(method)], screening.items
        )

        def steps(result: ScreenResult) -> Iterator[None]:
            for method in methods:
                cells, compressions = screening.row(method)
                result.cells += cells
                result.compressions += compressions
                result.next_command = _next_command(bench, result, images)
                yield

        result = ScreenResult(
            [item.name for item in originals],
            [Copy(index, edit.label) for edit in edits for index in range(len(originals))],
            [method.label for method in methods],
            [(layout.label, each.label if each else DIRECT) for layout, each in columns],
        )
        work = [work for method in methods for work in screening.work(method)]
        settings = {"compressor": compressor, "transform": transform, "concat": concat, "attack": attack}
        return bench.run(Plan(result, steps, work, ADVICE, images, settings | {"samples": samples}))


def choose_columns(registry: Registry, transform: Specs, concat: Specs) -> list[Column]:
    wanted = as_list(transform) or ["all", DIRECT]
    transforms = registry.select(Transform, [spec for spec in wanted if spec != DIRECT], [])
    layouts = registry.select(Concatenation, concat, defaults.SCREEN_LAYOUTS)
    columns: list[Column] = [(layout, each) for layout in layouts for each in transforms]
    if DIRECT in wanted:
        layouts = registry.select(Concatenation, concat, [*defaults.SCREEN_LAYOUTS, defaults.SEQUENCE])
        columns += [(layout, None) for layout in layouts]
    return columns


def _next_command(bench: Workbench, result: ScreenResult, images: Sources) -> str:
    if not (best := result.best()):
        return ""
    given = source_list(images)
    named = given and all(isinstance(each, str | os.PathLike) for each in given)
    settings = {"compressor": best[0].method, "transform": best[0].transform, "concat": best[0].concat}
    return bench.record.command_line("robustness", given if named else "FOLDER", settings)
