"""Coltuc et al.'s simple experiment: P, L or B for every configuration."""

import os
from collections.abc import Sequence
from typing import Unpack

from ncdbench.api import Compressor, Concatenation
from ncdbench.engine.jobs import Picture
from ncdbench.errors import InputError
from ncdbench.experiments.comparing import Configuration, choose_transforms, note_padding
from ncdbench.experiments.screening import Column, Screening
from ncdbench.experiments.session import (
    Options,
    Session,
    Sources,
    require_distinct,
    require_some,
    source_list,
)
from ncdbench.registry import Specs, as_list
from ncdbench.results import DIRECT, ScreenResult
from ncdbench.results.screen import Copy
from ncdbench.signatures import Samples, checked_samples

PAPER_ATTACKS = ("median", "mean")
PAPER_LAYOUTS = ("horizontal", "vertical")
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

    Without `samples`, each cell gets as many as it needs for its verdict to settle.
    """
    samples = None if samples is None else checked_samples(samples)
    images = None if images is None else source_list(images)
    with Session("screen", options) as session:
        methods, edits = (
            session.choose(Compressor, compressor),
            session.edits(as_list(attack) or PAPER_ATTACKS),
        )
        columns = choose_columns(session, transform, concat)
        for chosen, what in (
            (methods, "compressor"),
            (edits, "attack"),
            (columns, "transform or concatenation"),
        ):
            require_some(chosen, what)
        originals = session.open_photographs() if images is None else session.open(images)
        _require_usable(originals)
        screening = Screening(session, originals, edits, columns, samples)
        methods.sort(key=lambda method: method.component.seconds(originals[0].size))
        note_padding(
            session, [Configuration(m, *column) for m in methods for column in columns], screening.pictures
        )
        result = session.begin(
            ScreenResult(
                [picture.name for picture in originals],
                [Copy(index, edit.label) for edit in edits for index in range(len(originals))],
                [method.label for method in methods],
                [(layout.label, each.label if each else DIRECT) for layout, each in columns],
            ),
            images,
            {
                "compressor": compressor,
                "transform": transform,
                "concat": concat,
                "attack": attack,
                "samples": samples,
            },
            [work for method in methods for work in screening.work(method)],
            ADVICE,
        )
        for method in methods:
            cells, compressions = screening.row(method)
            result.cells += cells
            result.compressions += compressions
            result.next_command = _next_command(session, result, images)
            session.publish()
        return result


def choose_columns(session: Session, transform: Specs, concat: Specs) -> list[Column]:
    transforms = choose_transforms(session, as_list(transform) or ["all", DIRECT])
    layouts = session.choose(Concatenation, concat, PAPER_LAYOUTS)
    columns: list[Column] = [(layout, each) for layout in layouts for each in transforms if each]
    if None in transforms:
        columns += [
            (layout, None) for layout in session.choose(Concatenation, concat, [*PAPER_LAYOUTS, "sequence"])
        ]
    return columns


def _require_usable(originals: Sequence[Picture]) -> None:
    for picture in originals:
        if picture.flat:
            raise InputError(f"{picture.name} is flat, one grey all over, so it has nothing to recognise")
    require_distinct(originals, "screen")


def _next_command(session: Session, result: ScreenResult, images: Sources) -> str:
    if not (best := result.best()):
        return ""
    given = source_list(images)
    paths = [each for each in given if isinstance(each, str | os.PathLike)]
    settings = {"compressor": best[0].method, "transform": best[0].transform, "concat": best[0].concat}
    return session.command_line(
        "robustness", paths if paths and len(paths) == len(given) else "FOLDER", settings
    )
