"""Refuse a result whose parts contradict each other, as an edited file's may."""

from collections.abc import Iterator, Sequence, Sized

from ncdbench.errors import InputError
from ncdbench.results import (
    DistanceResult,
    NormalityResult,
    Result,
    RetrievalResult,
    RobustnessResult,
    ScreenResult,
    SignatureResult,
)
from ncdbench.results.recognition import ClassScore, Score, Trial


def check_consistent(result: Result) -> None:
    for problem in _problems(result):
        raise InputError(f"this {result.kind} result is damaged: {problem}. Run its command again.")


def _problems(result: Result) -> Iterator[str]:
    match result:
        case ScreenResult():
            yield from _screen_problems(result)
        case DistanceResult():
            for matrix in result.matrices:
                if not _has_shape(matrix.values, len(result.images), len(result.images)):
                    yield f"the matrix of {matrix.label} does not have a row and a column for each image"
        case SignatureResult():
            for group in result.signatures:
                if not _has_shape(group.values, len(result.images), len(group.steps)):
                    yield f"{group.label} does not have a value for each image and step"
        case NormalityResult():
            for axioms in result.axioms:
                if len(axioms.self_ncd) != len(result.images):
                    yield f"{axioms.method} does not have a self-distance for each image"
                if not all(0 < point.side < 2**31 for point in axioms.sweep):
                    yield f"the sweep of {axioms.method} has an impossible size"
        case RobustnessResult():
            for tested in result.scores:
                yield from _score_problems(tested, tested.trials)
        case RetrievalResult():
            for ranked in result.scores:
                yield from _score_problems(ranked, ranked.classes)


def _has_shape(rows: Sequence[Sized], height: int, width: int) -> bool:
    return len(rows) == height and all(len(row) == width for row in rows)


def _screen_problems(result: ScreenResult) -> Iterator[str]:
    images, copies = len(result.images), len(result.copies)
    if not all(0 <= copy.image < images for copy in result.copies):
        yield "a copy's original is not among the images"
    for cell in result.cells:
        if cell.method not in result.methods or (cell.concat, cell.transform) not in result.layout:
            yield f"the table has no place for {cell.label}"
        if cell.curves and not _has_shape(cell.curves, images + copies, len(cell.steps)):
            yield f"the curves of {cell.label} do not have a value for each image, copy and step"
        if cell.distances and not _has_shape(cell.distances, copies, images):
            yield f"{cell.label} does not have a distance from each copy to each image"


def _score_problems(score: Score, parts: Sequence[Trial | ClassScore]) -> Iterator[str]:
    counts: list[Score | Trial | ClassScore] = [score, *parts]
    for count in counts:
        if not 0 <= (count.correct or 0) <= count.total:
            yield f"{score.label} has {count.correct} right out of {count.total}"
    if score.cpu_seconds < 0:
        yield f"{score.label} has a negative CPU time"
