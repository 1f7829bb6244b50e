"""Saved benchmarks as one. They hold each answer, so methods from different runs can still be paired."""

from collections.abc import Sequence
from copy import deepcopy

from ncdbench.errors import InputError
from ncdbench.tasks.benchmark.judging import judge
from ncdbench.tasks.benchmark.result import BenchmarkResult, Board, Standing

MERGED = "The rows come from more than one run, and CPU times compare only if the machines were alike."


def merge(results: Sequence[BenchmarkResult]) -> BenchmarkResult:
    merged, *others = deepcopy(results)
    for other in others:
        for board in other.boards:
            if same := same_data(board, merged.boards):
                add_standings(same, board.standings)
                judge(same)
            else:
                merged.boards.append(board)
        merged.thumbnails |= other.thumbnails
        merged.notes += [note for note in other.notes if note not in merged.notes]
        merged.failures += [failure for failure in other.failures if failure not in merged.failures]
        merged.complete &= other.complete
        ours, theirs = merged.provenance, other.provenance
        if theirs.command != ours.command:
            ours.command += f" && {theirs.command}"
        known = {each.sha256 for each in ours.inputs}
        ours.inputs += [each for each in theirs.inputs if each.sha256 not in known]
        for name, version in theirs.versions.items():
            if ours.versions.setdefault(name, version) != version:
                ours.versions[name] += f" | {version}"
    merged.notes = [*(note for note in merged.notes if note != MERGED), MERGED]
    return merged


def same_data(board: Board, boards: Sequence[Board]) -> Board | None:
    """Data is known by its content. Other content under the same name is refused."""
    for other in boards:
        if other.fingerprint == board.fingerprint:
            return other
    for other in boards:
        if (other.dataset, other.task) == (board.dataset, board.task):
            cause = (
                f"one has {other.preparation}, and the other {board.preparation}"
                if other.preparation != board.preparation
                else "their images, --seed, --images or edits differ"
            )
            raise InputError(
                f"the two benchmarks of {board.dataset} did not answer the same queries: {cause}"
            )
    return None


def add_standings(board: Board, standings: Sequence[Standing]) -> None:
    """A method that is in both keeps its longer run, or both runs if they disagree."""
    places = {each.method: place for place, each in enumerate(board.standings)}
    for new in standings:
        name, number = new.method, 1
        while new.method in places and not _agree(board.standings[places[new.method]], new):
            number += 1
            new.method = f"{name}#{number}"
        if (place := places.setdefault(new.method, len(board.standings))) == len(board.standings):
            board.standings.append(new)
        elif new.queries > board.standings[place].queries:
            board.standings[place] = new


def _agree(one: Standing, other: Standing) -> bool:
    return one.answers.startswith(other.answers) or other.answers.startswith(one.answers)
