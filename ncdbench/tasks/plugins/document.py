"""`plugins` and `plugins check`."""

from ncdbench.reports.document import Column, Document, Entry, Heading, Paragraph, Table, Tone
from ncdbench.tasks.plugins.result import ConformanceResult, Listed, PluginsResult


def plugins(result: PluginsResult) -> Document:
    document = Document("Plugins")
    columns = [Column("name", "name"), Column("origin", "name"), Column("description", "prose")]
    for kind in dict.fromkeys(component.kind for component in result.components):
        rows = [row for each in result.components if each.kind == kind for row in _listing(each)]
        document.blocks += [Heading(kind.capitalize()), Table(columns, rows)]
    return document


def _listing(component: Listed) -> list[list[Entry | str]]:
    """The summary, then a row for each fact that there is."""
    facts: list[tuple[str, str, Tone]] = [
        ("parameters", component.parameters, "muted"),
        ("version", component.version, "muted"),
        ("unavailable", component.unavailable, "fair"),
    ]
    rows: list[list[Entry | str]] = [[component.name, component.origin, component.summary]]
    rows += [["", "", Entry(f"{label}: {text}", tone)] for label, text, tone in facts if text]
    return rows


def conformance(result: ConformanceResult) -> Document:
    document = Document("Conformance checks")
    columns = [Column("check", "name"), Column("outcome", "mark"), Column("", "prose")]
    for component in dict.fromkeys(outcome.component for outcome in result.outcomes):
        rows: list[list[Entry | str]] = [
            [each.check, Entry("passed", "good") if each.passed else Entry("FAILED", "bad"), each.explanation]
            for each in result.outcomes
            if each.component == component
        ]
        document.blocks += [Heading(component), Table(columns, rows)]
    passed, total = sum(outcome.passed for outcome in result.outcomes), len(result.outcomes)
    document.blocks.append(
        Paragraph(f"{passed} of {total} checks passed.", "good" if passed == total else "bad")
    )
    return document
