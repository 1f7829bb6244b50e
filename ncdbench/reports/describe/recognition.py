"""`robustness`, `retrieval` and `match`."""

from collections.abc import Iterator, Mapping, Sequence

from ncdbench.reports.describe.titles import column_titles
from ncdbench.reports.document import (
    Block,
    Column,
    Detail,
    Document,
    Entry,
    Heading,
    Paragraph,
    Strip,
    Table,
    Thumbnail,
)
from ncdbench.reports.text import MISSING, counted, decimal, duration, short_names
from ncdbench.results import MatchResult, RetrievalResult, RobustnessResult
from ncdbench.results.recognition import ClassScore, Ranking, RetrievalScore, RobustnessScore, Score, Trial

_FAILED = Entry("failed", "bad")


def robustness(result: RobustnessResult) -> Document:
    sizes = [counted(result.originals, "original"), counted(len(result.attacks), "attack")]
    sizes += [counted(result.distractors, "distractor")] if result.distractors else []
    document = Document("Robustness: are attacked copies recognised?", [Paragraph(f"{', '.join(sizes)}.")])
    if result.scores:
        trials = [{trial.attack: trial for trial in score.trials} for score in result.scores]
        document.blocks += _totals(result.scores)
        document.blocks += [Heading("Right, by attack"), *_breakdown("attack", result.scores, trials)]
        document.blocks += [_misses(score) for score in result.scores if any(t.misses for t in score.trials)]
    return document


def retrieval(result: RetrievalResult) -> Document:
    document = Document("Retrieval: does an image find the rest of its class?")
    if result.scores:
        classes = [{each.name: each for each in score.classes} for score in result.scores]
        document.blocks += _totals(result.scores)
        document.blocks += [Heading("Right, by class"), *_breakdown("class", result.scores, classes)]
    for place, score in enumerate(result.scores):
        if rankings := [each.ranking for each in score.classes if each.ranking]:
            names = short_names(_names_in(rankings))
            strips = [_strip(ranking, names, result.thumbnails, "hit", "miss") for ranking in rankings]
            document.blocks.append(Detail(f"Hits and misses of {score.label}", strips, shown=place == 0))
    return document


def match(result: MatchResult) -> Document:
    rule = (
        "There is no threshold, so the ranking cannot say whether anything is close."
        if result.threshold is None
        else f"A match is close at a distance of {decimal(result.threshold, 4)} or less."
    )
    document = Document(
        "Match: which original is this a copy of?",
        [
            Paragraph(
                f"{counted(result.gallery, 'image')} in the gallery, by {result.configuration.label}. {rule}"
            )
        ],
    )
    names = short_names(_names_in(result.rankings))
    columns = [Column("rank", "name"), Column("distance"), Column("close", "mark"), Column("match", "name")]
    for ranking in result.rankings:
        document.blocks.append(Heading(names[ranking.query]))
        if not ranking.hits:
            document.blocks.append(Paragraph("No distance could be measured.", "bad"))
            continue
        if result.threshold is not None and not any(hit.good for hit in ranking.hits):
            document.blocks.append(Paragraph("Nothing in the gallery is close.", "bad"))
        otherwise = MISSING if result.threshold is None else "no"
        rows: list[list[Entry | str]] = [
            [
                str(rank),
                decimal(hit.distance, 4),
                Entry("yes", "good") if hit.good else otherwise,
                names[hit.image],
            ]
            for rank, hit in enumerate(ranking.hits, 1)
        ]
        strip = _strip(
            ranking, names, result.thumbnails, "close", "" if result.threshold is None else "not close"
        )
        document.blocks += [Table(columns, rows), Detail("Pictures", [strip], shown=True)]
    return document


def _totals(scores: Sequence[Score]) -> Iterator[Block]:
    ranked = isinstance(scores[0], RetrievalScore)
    titles = ["right", "%", "95% interval", "ties", *(["mAP"] if ranked else []), "CPU"]
    yield Table([Column("method", "name"), *map(Column, titles)], [_total(score) for score in scores])
    yield Paragraph(
        "A tie never counts as right. The interval is Wilson's."
        + (" mAP is the mean average precision." if ranked else ""),
        "muted",
    )


def _total(score: Score) -> list[Entry | str]:
    row: list[Entry | str] = [score.label if score.concat else f"{score.label} (baseline)"]
    if score.correct is None:
        row += [_FAILED, MISSING, MISSING, MISSING]
    else:
        percent = decimal(100 * score.correct / score.total if score.total else None, 1)
        interval = "-".join(decimal(100 * end, 1) for end in score.interval) if score.interval else MISSING
        row += [f"{score.correct}/{score.total}", percent, interval, str(score.ties)]
    if isinstance(score, RetrievalScore):
        row.append(decimal(score.mean_average_precision))
    return [*row, duration(score.cpu_seconds)]


def _breakdown(
    title: str, scores: Sequence[Score], parts: Sequence[Mapping[str, Trial | ClassScore]]
) -> list[Block]:
    names = dict.fromkeys(name for by_name in parts for name in by_name)
    titles, key = column_titles([score.label for score in scores])
    table = Table(
        [Column(title, "name"), *map(Column, titles)],
        [[name, *(_count(by_name.get(name)) for by_name in parts)] for name in names],
    )

    return [table, *key]


def _count(part: Trial | ClassScore | None) -> Entry:
    if part is None:
        return Entry(MISSING, "muted")
    if part.correct is None:
        return _FAILED
    text = f"{part.correct}/{part.total}"
    return Entry(
        text, "good" if part.correct == part.total else "bad" if 2 * part.correct < part.total else "plain"
    )


def _misses(score: RobustnessScore) -> Detail:
    misses = [(trial.attack, miss) for trial in score.trials for miss in trial.misses]
    names = short_names(name for _, miss in misses for name in (miss.image, miss.taken_for))
    rows = [[attack, names[miss.image], names[miss.taken_for]] for attack, miss in misses]
    columns = [Column(title, "name") for title in ("attack", "copy of", "taken for")]
    return Detail(f"Misses of {score.label}", [Table(columns, rows)])


def _names_in(rankings: Sequence[Ranking]) -> list[str]:
    return [name for ranking in rankings for name in (ranking.query, *(hit.image for hit in ranking.hits))]


def _strip(ranking: Ranking, names: dict[str, str], jpegs: dict[str, bytes], good: str, bad: str) -> Strip:
    captions = [(ranking.query, Entry("query"))] + [
        (
            hit.image,
            Entry(f"{good if hit.good else bad} {decimal(hit.distance)}", "good" if hit.good else "bad"),
        )
        for hit in ranking.hits
    ]
    return Strip([Thumbnail(names[image], jpegs.get(image), caption) for image, caption in captions])
