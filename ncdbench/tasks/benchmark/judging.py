"""From each method's answers to the order of a board and its ties."""

import numpy as np

from ncdbench.stats.paired import LEVEL, Comparisons, binomial_tail, expected_accuracy
from ncdbench.tasks.benchmark.result import Board, Standing

AS_GOOD_WITHIN = 0.05
"""A small sample cannot tell any two methods apart, so a tie alone does not make one as good as the best."""


def comparisons_of(board: Board) -> Comparisons:
    return Comparisons(np.array(board.images), neighbours=board.task == "classes")


def judge(board: Board, comparisons: Comparisons | None = None) -> None:
    for standing in board.standings:
        standing.tied_with_best = False
    board.standings.sort(key=lambda each: (not each.answers, -_merit(each), -each.queries))
    if finalists := [standing for standing in board.scored if standing.finalist]:
        behind = (comparisons or comparisons_of(board)).clearly_behind([each.right for each in finalists])
        for place, standing in enumerate(finalists):
            standing.tied_with_best = place not in behind
        best = _likeliest([each for each in finalists if each.tied_with_best])
        board.standings.sort(key=lambda each: each is not best)


def _merit(standing: Standing) -> float:
    """Six right of six ranks below 99% of a thousand, but none of six gains nothing by being so few."""
    return min(standing.accuracy or 0, expected_accuracy(standing.right))


def _likeliest(standings: list[Standing]) -> Standing:
    return max(standings, key=lambda each: (expected_accuracy(each.right), each.mean_average_precision or 0))


def beats_chance(board: Board) -> bool:
    """By Bonferroni's correction, since the best of many is above chance by luck more often than any one."""
    best = board.scored[0]
    chance = binomial_tail(int(best.right.sum()), best.queries, board.chance)
    return comparisons_of(board).allowing_for_neighbours(chance, best.queries) * len(board.scored) <= LEVEL


def best_compressor(board: Board) -> Standing | None:
    compressors = [each for each in board.scored if not each.baseline]
    return _likeliest([each for each in compressors if each.finalist] or compressors) if compressors else None


def cheapest_as_good(board: Board) -> Standing:
    best, *others = board.scored
    floor = (best.accuracy or 0) - AS_GOOD_WITHIN - 1e-9
    as_good = [each for each in others if each.tied_with_best and (each.accuracy or 0) >= floor]
    return min([best, *as_good], key=lambda each: each.seconds_per_query or 0)


def mean_ranks(boards: list[Board]) -> dict[str, float]:
    """Of the methods that have a score on every board, best first. Equal scores share their ranks."""
    scores = [{each.method: _merit(each) for each in board.scored} for board in boards]
    methods = [method for method in scores[0] if all(method in each for each in scores)]
    table = np.array([[each[method] for method in methods] for each in scores], float)
    own, other = table[:, :, None], table[:, None, :]
    ranks = ((other > own).sum(-1) + ((other == own).sum(-1) + 1) / 2).mean(axis=0)
    return dict(sorted(zip(methods, ranks.tolist(), strict=True), key=lambda pair: pair[1]))
