"""`normality`: self-distances, the other axioms, and the verdict."""

from ncdbench.distances.direct import BLIND_ABOVE, NORMAL_BELOW
from ncdbench.reports.document import (
    Block,
    Column,
    Document,
    Entry,
    Heading,
    Paragraph,
    Table,
    Tone,
    column_titles,
)
from ncdbench.reports.text import MISSING, decimal, short_names
from ncdbench.tasks.normality.result import Axioms, NormalityResult

_IMAGES_SHOWN = 4
_TONES: dict[str, Tone] = {"normal": "good", "partial": "fair", "blind": "bad", "failed": "muted"}


def normality(result: NormalityResult) -> Document:
    document = Document(f"Normality: does the compressor notice that two {result.noun}s are the same?")
    sizes = "lengths are" if result.noun == "file" else "sides are of squares"
    if result.axioms:
        document.blocks += [
            *_self_distances(result),
            Paragraph(
                f"NCD(A,A) should be 0: up to {NORMAL_BELOW} is normal, and over {BLIND_ABOVE} is blind. The "
                f"{sizes} of noise: the largest on which it was normal, with + if that was the "
                "largest tried, and the one from which it goes blind.",
                "muted",
            ),
        ]
    if result.axioms and result.checks:
        rows = [
            [f"{axioms.method} {axioms.concat}", *(decimal(axioms.violations.get(c)) for c in result.checks)]
            for axioms in result.axioms
        ]
        document.blocks += [
            Heading("Worst violations, as fractions of an image's compressed size"),
            Table([Column("method", "name"), *map(Column, result.checks)], rows),
        ]
    if result.conclusion:
        document.blocks += [Heading("Verdict"), *map(Paragraph, result.conclusion)]
    return document


def _self_distances(result: NormalityResult) -> list[Block]:
    each_image = len(result.images) <= _IMAGES_SHOWN
    names = short_names(result.images)
    titles, key = column_titles(
        [names[image] for image in result.images] if each_image else ["lowest", "mean", "highest"]
    )
    group = "NCD(A,A)" if each_image else f"NCD(A,A), {len(result.images)} {result.noun}s"
    size = "length, bytes" if result.noun == "file" else "side, pixels"
    table = Table(
        [
            Column("method", "name"),
            *(Column(title, group=group) for title in titles),
            Column("verdict", "mark"),
            Column("normal to", group=size),
            Column("blind from", group=size),
        ],
        [
            [
                f"{axioms.method} {axioms.concat}",
                *map(decimal, axioms.self_ncd if each_image else _spread(axioms.self_ncd)),
                Entry(axioms.verdict, _TONES[axioms.verdict]),
                _limit(axioms),
                str(axioms.blind_from or MISSING),
            ]
            for axioms in result.axioms
        ],
    )

    return [table, *key]


def _spread(values: list[float | None]) -> list[float | None]:
    known = [value for value in values if value is not None]
    return [min(known), sum(known) / len(known), max(known)] if known else [None] * 3


def _limit(axioms: Axioms) -> str:
    if axioms.normal_up_to is not None:
        return f"{axioms.normal_up_to}{'' if axioms.limit_found else '+'}"
    return "never" if any(point.self_ncd is not None for point in axioms.sweep) else MISSING
