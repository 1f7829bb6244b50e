"""How normal each compressor is, in each layout, and up to what image size."""

import math
from collections.abc import Sequence
from typing import Unpack

import numpy as np

from ncdbench.api import Check, Compressor, Concatenation
from ncdbench.engine.jobs import Job, Picture, Request, Tally, Work
from ncdbench.errors import InputError, describe
from ncdbench.experiments.comparing import Configuration, note_flat, note_padding, optional, typical_pixels
from ncdbench.experiments.session import Options, Session, Sources, require_some, source_list
from ncdbench.experiments.sweep import SWEPT_SIDES, Sweep, noise, self_distances
from ncdbench.identity import Chosen
from ncdbench.registry import Specs
from ncdbench.results import NormalityResult
from ncdbench.results.normality import BLIND_ABOVE, NORMAL_BELOW, Axioms, Normality

PINHO_SHAPE = (112, 92)


def normality(
    images: Sources = None, *, compressor: Specs = None, concat: Specs = None, **options: Unpack[Options]
) -> NormalityResult:
    """NCD(A,A) and the other axioms; without images, on seeded noise and the bundled photographs."""
    images = None if images is None else source_list(images)
    with Session("normality", options) as session:
        methods, layouts = session.choose(Compressor, compressor), session.choose(Concatenation, concat)
        checks = session.choose(Check, None)
        require_some(methods, "compressor")
        require_some(layouts, "concatenation")
        if images is None:
            pictures = (
                session.open_named([("noise", noise(PINHO_SHAPE, session.seed))]) + session.open_photographs()
            )
        elif not (pictures := session.open(images)):
            raise InputError("normality was given no images")
        triples, pixels = _triples(pictures), typical_pixels(pictures)
        methods.sort(key=lambda method: method.component.seconds(pixels))
        note_flat(session, pictures)
        note_padding(session, [Configuration(m, layout) for m in methods for layout in layouts], pictures)
        result = session.begin(
            NormalityResult([picture.name for picture in pictures], [check.label for check in checks]),
            images,
            {"compressor": compressor, "concat": concat},
            [
                Work(method, jobs, size)
                for method in methods
                for jobs, size in (
                    (len(pictures), pixels),
                    (4 * len(pictures) * len(layouts), 2 * pixels),
                    (2 * len(layouts), 2 * SWEPT_SIDES[-1] ** 2),
                )
            ],
            "fewer compressors (-c) or layouts (--concat)",
        )
        for method in methods:
            configurations = [Configuration(method, layout) for layout in layouts]
            result.axioms += [_axioms(session, each, pictures, triples, checks) for each in configurations]
            session.engine.forecast.finish(method)
            result.conclusion = _conclusion(result.axioms, pictures)
            session.publish()
        return result


def _triples(pictures: Sequence[Picture]) -> list[dict[str, Picture]]:
    """Each image as a, with the next two as b and c. Turned-over copies make up three."""
    pool = list(pictures)
    if len(pool) < 3:
        image = pool[0].pixels()
        pool += [Picture.of("turned", image[::-1, ::-1]), Picture.of("flipped", image[::-1])][: 3 - len(pool)]
    return [
        {letter: pool[(index + offset) % len(pool)] for offset, letter in enumerate("abc")}
        for index in range(len(pictures))
    ]


def _axioms(
    session: Session,
    configuration: Configuration,
    pictures: Sequence[Picture],
    triples: Sequence[dict[str, Picture]],
    checks: Sequence[Chosen[Check]],
) -> Axioms:
    tally = Tally()
    self_ncd = self_distances(session, configuration, pictures, tally)
    violations = {
        check.label: _worst_violation(session, configuration, triples, check, tally) for check in checks
    }
    verdict: Normality = "failed"
    if not np.isnan(self_ncd).any():
        textured = [not picture.flat for picture in pictures]
        worst = abs(self_ncd[textured] if any(textured) else self_ncd).max()
        verdict = "normal" if worst <= NORMAL_BELOW else "blind" if worst > BLIND_ABOVE else "partial"
    sweep = Sweep(session, configuration, math.isqrt(max(picture.size for picture in pictures)), tally)
    normal_up_to, not_normal_from = sweep.crossing(NORMAL_BELOW)
    _, blind_from = sweep.crossing(BLIND_ABOVE)
    session.check(configuration.method.label, tally)
    method, concat, _ = configuration.names
    limit_found = normal_up_to is None or not_normal_from is not None
    return Axioms(
        method,
        concat,
        optional(self_ncd),
        violations,
        sweep.points(),
        normal_up_to,
        limit_found,
        verdict,
        blind_from,
    )


def _worst_violation(
    session: Session,
    configuration: Configuration,
    triples: Sequence[dict[str, Picture]],
    check: Chosen[Check],
    tally: Tally,
) -> float | None:
    try:
        names = check.component.sizes
        jobs = [
            Job(triple[name])
            if len(name) == 1
            else Job(triple[name[0]], triple[name[1:]], configuration.concat)
            for triple in triples
            for name in names
        ]
    except (AttributeError, KeyError, TypeError):
        session.check(check.label, Tally(failure="its `sizes` must name one or two of a, b and c"))
        return None
    (sizes,) = session.engine.measure(configuration.method, Request(jobs, len(jobs), tally))
    if np.isnan(sizes).any():
        return None
    try:
        rows = sizes.reshape(len(triples), -1).tolist()
        return max(
            float(check.component.violation(dict(zip(names, row, strict=True)).__getitem__)) for row in rows
        )
    except Exception as error:
        session.check(check.label, Tally(failure=describe(error)))
        return None


def _conclusion(axioms: Sequence[Axioms], pictures: Sequence[Picture]) -> list[str]:
    height, width = max((picture.shape for picture in pictures), key=math.prod)
    same = all(picture.shape == (height, width) for picture in pictures)
    sentences = [f"For images of {'' if same else 'up to '}{width}x{height}:"]
    layouts = len({each.concat for each in axioms})
    for verdict, meaning in (
        ("normal", f"Normal, with NCD(A,A) at most {NORMAL_BELOW}"),
        ("partial", "Not normal, but seeing partly across the pair"),
        ("blind", "Blind across the pair, so direct NCD means nothing"),
    ):
        found: dict[str, list[str]] = {}
        for each in axioms:
            if each.verdict == verdict:
                found.setdefault(each.method, []).append(each.concat)
        names = [m if len(where) == layouts else f"{m} ({', '.join(where)})" for m, where in found.items()]
        if names or verdict == "normal":
            sentences.append(f"{meaning}: {'; '.join(names) or 'none'}.")
    return [*sentences, "Normality does not predict accuracy: `ncdbench screen` tests that."]
