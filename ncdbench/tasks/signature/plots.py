"""The signatures, overlaid."""

from collections.abc import Iterator

from ncdbench.reports.curves import Curve, curves_chart
from ncdbench.reports.document import Chart
from ncdbench.reports.text import short_names
from ncdbench.tasks.signature.result import SignatureResult


def signatures(result: SignatureResult) -> Iterator[Chart]:
    names = short_names(result.images)
    for group in result.signatures:
        curves = [
            Curve(names[image], values, *divmod(place, 1 + len(result.attacks)))
            for place, (image, values) in enumerate(zip(result.images, group.values, strict=True))
        ]
        if any(value is not None for values in group.values for value in values):
            yield curves_chart(f"Signatures by {group.label}", group.steps, curves)
