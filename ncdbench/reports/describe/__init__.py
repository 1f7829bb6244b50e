"""What each kind of result says, whatever the format."""

from collections.abc import Callable
from typing import Any

from ncdbench.reports.consistency import check_consistent
from ncdbench.reports.describe import distance, housekeeping, normality, recognition, reproduce, screen
from ncdbench.reports.document import Bullets, Document, Heading, Paragraph
from ncdbench.results import Result

_DESCRIBERS: dict[str, Callable[[Any], Document]] = {
    "screen": screen.screen,
    "normality": normality.normality,
    "distance": distance.distance,
    "signature": distance.signature,
    "robustness": recognition.robustness,
    "retrieval": recognition.retrieval,
    "match": recognition.match,
    "reproduce": reproduce.reproduce,
    "plugins": housekeeping.plugins,
    "conformance": housekeeping.conformance,
    "cache": housekeeping.cache,
    "estimate": housekeeping.estimate,
}

INCOMPLETE = "Incomplete: the run was stopped, and only what had finished is shown."


def describe(result: Result) -> Document:
    check_consistent(result)
    document = _DESCRIBERS[result.kind](result)
    if result.notes:
        document.blocks += [Heading("Notes"), Bullets(result.notes)]
    if result.failures:
        reasons = [f"{failure.method}: {failure.reason}" for failure in result.failures]
        document.blocks += [Heading("Failures"), Bullets(reasons)]
    if not result.complete:
        document.blocks.append(Paragraph(INCOMPLETE, "bad"))
    return document
