"""What a board allows one to say."""

from ncdbench.reports.document import Block, Command, Paragraph
from ncdbench.reports.text import counted, duration
from ncdbench.tasks.benchmark.judging import beats_chance, best_compressor, cheapest_as_good
from ncdbench.tasks.benchmark.result import Board, Standing


def percent(share: float | None) -> str:
    return f"{100 * (share or 0):.1f}%"


def verdict(board: Board) -> list[Block]:
    """Two sentences: the best method, and the cheapest that is as good, with the command that uses it."""
    if not board.scored:
        return []
    best, cheapest = board.scored[0], cheapest_as_good(board)
    if not beats_chance(board):
        return [
            Paragraph(
                f"No method is clearly better than chance ({percent(board.chance)}): the best, "
                f"{best.method}, is {_score(best)}. More images might show one that is.",
                "bad",
            )
        ]
    first = f"The best method is {best.method}, {_score(best)}."
    if best.baseline:
        first = f"A baseline wins: {best.method}, which compresses nothing, is {_score(best)}{_rival(board)}."
    cost = f"{_time(cheapest)} of CPU a query"
    if cheapest is best:
        second = f"No cheaper method is as good, so use it, at {cost}:"
    else:
        kind = "the baseline " * cheapest.baseline
        second = (
            f"The cheapest that is as good, as far as this sample can tell, is {kind}{cheapest.method}: "
            f"{percent(cheapest.accuracy)}, at {cost} against {_time(best)}:"
        )
    return [Paragraph(f"{first} {second}", "good"), Command(cheapest.command)]


def _score(standing: Standing) -> str:
    return f"right on {percent(standing.accuracy)} of {counted(standing.queries, 'query', 'queries')}"


def _time(standing: Standing) -> str:
    return query_time(standing.seconds_per_query or 0)


def query_time(seconds: float) -> str:
    return f"{seconds * 1000:.1g} ms" if 1e-6 <= seconds < 0.00095 else duration(seconds)


def _rival(board: Board) -> str:
    if not (rival := best_compressor(board)):
        return ""
    place = "not clearly behind" if rival.tied_with_best else "behind"
    score = f"{percent(rival.accuracy)} of {rival.queries}"
    return f", and the best compressor, {rival.method}, is {place}, at {score}"
