"""Scores as tables."""

from collections.abc import Iterator, Mapping, Sequence

from ncdbench.reports.document import Block, Column, Entry, Paragraph, Table, column_titles
from ncdbench.reports.text import MISSING, decimal, duration
from ncdbench.runs.scores.records import Count, Score, has_narrow_intervals

_FAILED = Entry("failed", "bad")
_BY_IMAGE = "The interval is by image: answers that share one go together."
_BY_ANSWER = (
    "This result holds Wilson's interval, which is too narrow. Run its command again for one by image."
)


def totals(scores: Sequence[Score], precisions: Sequence[float | None] = ()) -> Iterator[Block]:
    narrow = has_narrow_intervals(scores)
    titles = [
        "right",
        "%",
        "Wilson's" if narrow else "95% interval",
        "ties",
        *(["mAP"] if precisions else []),
        "CPU",
    ]
    rows = [
        [*_total(score), *map(decimal, precisions[place : place + 1]), duration(score.cpu_seconds)]
        for place, score in enumerate(scores)
    ]
    yield Table([Column("method", "name"), *map(Column, titles)], rows)
    key = " mAP is the mean average precision." if precisions else ""
    yield Paragraph(f"A tie never counts as right. {_BY_ANSWER if narrow else _BY_IMAGE}{key}", "muted")


def _total(score: Score) -> list[Entry | str]:
    name = score.label if score.concat else f"{score.label} (baseline)"
    if score.correct is None:
        return [name, _FAILED, MISSING, MISSING, MISSING]
    percent = decimal(100 * score.correct / score.total if score.total else None, 1)
    interval = "-".join(decimal(100 * end, 1) for end in score.interval) if score.interval else MISSING
    return [name, f"{score.correct}/{score.total}", percent, interval, str(score.ties)]


def breakdown(title: str, scores: Sequence[Score], parts: Sequence[Mapping[str, Count]]) -> list[Block]:
    names = dict.fromkeys(name for by_name in parts for name in by_name)
    titles, key = column_titles([score.label for score in scores])
    table = Table(
        [Column(title, "name"), *map(Column, titles)],
        [[name, *(_count(by_name.get(name)) for by_name in parts)] for name in names],
    )

    return [table, *key]


def _count(part: Count | None) -> Entry:
    if part is None:
        return Entry(MISSING, "muted")
    if part.correct is None:
        return _FAILED
    text = f"{part.correct}/{part.total}"
    return Entry(
        text, "good" if part.correct == part.total else "bad" if 2 * part.correct < part.total else "plain"
    )
