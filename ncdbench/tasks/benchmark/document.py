"""`benchmark` as a document."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ncdbench.reports.document import (
    Block,
    Column,
    Detail,
    Document,
    Entry,
    Heading,
    Paragraph,
    Table,
    column_titles,
)
from ncdbench.reports.text import MISSING, counted, decimal, short_names
from ncdbench.runs.scores.rankings import names_in, strip
from ncdbench.tasks.benchmark.judging import mean_ranks
from ncdbench.tasks.benchmark.result import ROUGH_BELOW, BenchmarkResult, Board, Standing
from ncdbench.tasks.benchmark.verdict import percent, query_time, verdict

_MARKS = "* marks a baseline, which compresses nothing."
_COLUMNS = [
    Column("method", "name"),
    Column("", "name"),
    *map(
        Column, ("right %", "95% range", "queries", "mAP", "CPU /query", "bits /pixel", "MB/s", "NCD (A,A)")
    ),
]


def benchmark(result: BenchmarkResult) -> Document:
    boards = [board for board in result.boards if board.standings]
    if len(boards) == 1:
        (board,) = boards
        document = Document(f"Benchmark: which method suits {board.dataset}?")
        document.blocks += [
            *_board(board),
            _key(boards),
            *_details(board, result.thumbnails, True),
        ]
        document.conclusion = verdict(board) if result.complete else []
        return document
    document = Document("Benchmark: which method suits which data?")
    if boards:
        document.blocks += _leaderboard(boards)
    for board in boards:
        document.blocks += [Heading(board.dataset), *_board(board)]
        document.blocks += verdict(board) if result.complete or board is not boards[-1] else []
        document.blocks += _details(board, result.thumbnails, False)
    if boards:
        document.blocks += [Heading("Key"), _key(boards)]
        document.conclusion = _overall(boards) if result.complete else []
    return document


def _key(boards: list[Board]) -> Paragraph:
    rows = [each for board in boards for each in board.scored]
    parts = {
        _MARKS: any(each.baseline for each in rows),
        "Tied: a paired test, corrected for the number of methods, cannot put it behind the best.": True,
        f"Tied?: on under {ROUGH_BELOW} queries, which says little; more --budget or images would tell.": any(
            each.tied_with_best and each.rough for each in rows
        ),
        "Dropped: it was clearly behind on these first queries.": not all(each.finalist for each in rows),
        "A high score ranks lower if it is on few queries.": len({each.queries for each in rows}) > 1,
        "mAP is the mean average precision.": True,
        "Bits in brackets are of a resized or quantised image.": any(each.lossy for each in rows),
    }
    return Paragraph(" ".join(text for text, needed in parts.items() if needed), "muted")


def _name(standing: Standing) -> str:
    return standing.method + "*" * standing.baseline


def _setting(board: Board) -> str:
    images = counted(board.gallery, "image") + f", sampled from {board.found:,}," * board.sampled
    task = (
        f"Is each image's nearest neighbour of its own class? {images} in {board.classes} classes"
        if board.task == "classes"
        else f"Is each edited copy nearest to its original? {counted(len(board.images), 'copy', 'copies')} "
        f"({', '.join(sorted(set(board.suites)))} edits) among {images.rstrip(',')}"
    )
    return f"{task}, as {board.preparation}. Chance is {percent(board.chance)}."


def _board(board: Board) -> list[Block]:
    rows = [_row(standing, place == 0) for place, standing in enumerate(board.standings)]
    caption = f"{board.dataset}. {_setting(board)} The best is in bold, and {_MARKS}"
    return [Paragraph(_setting(board)), Table(_COLUMNS, rows, caption)]


def _row(standing: Standing, best: bool) -> list[Entry | str]:
    if not standing.answers:
        return [_name(standing), Entry("failed", "bad"), *[MISSING] * (len(_COLUMNS) - 2)]
    place = Entry("behind" if standing.finalist else "dropped", "muted")
    if standing.tied_with_best:
        tie = Entry("tied?") if standing.rough else Entry("tied", "fair")
        place = Entry("best", "good") if best else tie
    speed, bits = standing.mb_per_second, decimal(standing.bits_per_pixel, 2)
    return [
        Entry(_name(standing), strong=best),
        place,
        Entry(percent(standing.accuracy)[:-1], strong=best),
        f"{100 * (standing.low or 0):.0f}-{100 * (standing.high or 0):.0f}",
        str(standing.queries),
        decimal(standing.mean_average_precision, 2),
        query_time(standing.seconds_per_query or 0),
        f"({bits})" if standing.lossy and standing.bits_per_pixel else bits,
        decimal(speed, 0 if speed is None or speed >= 9.95 else 1 if speed >= 0.95 else 2),
        decimal(standing.self_ncd, 2),
    ]


def _details(board: Board, jpegs: dict[str, bytes], shown: bool) -> Iterator[Detail]:
    if board.scored and (confusions := (best := board.scored[0]).confusions):
        names, blocks = short_names(names_in([each.example for each in confusions])), []
        for each in confusions:
            kind = f"{each.group} taken for {each.taken_for}" if each.taken_for else f"After {each.group}"
            title = f"{kind}: {counted(each.count, 'query', 'queries')}"
            blocks.append(replace(strip(each.example, names, jpegs, "its own", "nearest"), title=title))
        yield Detail(f"What {best.method} confuses most", blocks, shown=shown)
    if len(suites := sorted(set(board.suites))) > 1:
        rows = [[_name(each), *(_in_suite(board, each, suite) for suite in suites)] for each in board.scored]
        yield Detail(
            "Right, by suite of edits", [Table([Column("method", "name"), *map(Column, suites)], rows)]
        )


def _in_suite(board: Board, standing: Standing, suite: str) -> str:
    right = standing.right[np.array(board.suites[: standing.queries]) == suite]
    return f"{right.sum()}/{len(right)}"


def _leaderboard(boards: list[Board]) -> list[Block]:
    ranks = mean_ranks(boards)
    names = {each.method: _name(each) for board in boards for each in board.standings}
    titles, key = column_titles([board.dataset for board in boards])
    rows: list[list[Entry | str]] = [
        [names[method], decimal(ranks.get(method), 1), *(_cell(board, method) for board in boards)]
        for method in dict.fromkeys([*ranks, *names])
    ]
    marks = f"{_MARKS} = marks the best and its firm ties, and ~ a score on under {ROUGH_BELOW} queries"
    preparations = "; ".join(f"{board.dataset} as {board.preparation}" for board in boards)
    table = Table(
        [Column("method", "name"), Column("mean rank"), *map(Column, titles)],
        rows,
        f"Percent right, with the best in bold. {marks}. The data: {preparations}.",
    )
    return [table, *key, Paragraph(f"Percent right. {marks}.", "muted")]


def _cell(board: Board, method: str) -> Entry:
    standing = next((each for each in board.standings if each.method == method), None)
    if not (standing and standing.answers):
        return Entry("failed", "bad") if standing else Entry(MISSING, "muted")
    rough, best = standing.rough, standing is board.scored[0]
    tied = best or (standing.tied_with_best and not rough)
    text = "=" * tied + "~" * rough + percent(standing.accuracy)[:-1]
    return Entry(text, "good" if best else "fair" if tied else "plain", strong=best)


def _overall(boards: list[Board]) -> list[Block]:
    if not (ranks := mean_ranks(boards)):
        return []
    baselines = {each.method for board in boards for each in board.standings if each.baseline}
    best = next(iter(ranks))
    text = f"Over the {len(boards)} data sets, the best mean rank is that of {best}, {ranks[best]:.1f}."
    if best in baselines:
        text += " It is a baseline, and compresses nothing."
        if rival := next((method for method in ranks if method not in baselines), None):
            text += f" The best compressor is {rival}, at {ranks[rival]:.1f}."
    return [Paragraph(text, "good")]
