"""`match` as a document."""

from ncdbench.reports.document import Column, Detail, Document, Entry, Heading, Paragraph, Table
from ncdbench.reports.text import MISSING, counted, decimal, short_names
from ncdbench.runs.scores.rankings import names_in, strip
from ncdbench.tasks.match.result import MatchResult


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
    names = short_names(names_in(result.rankings))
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
        pictures = strip(
            ranking, names, result.thumbnails, "close", "" if result.threshold is None else "not close"
        )
        document.blocks += [Table(columns, rows), Detail("Pictures", [pictures], shown=True)]
    return document
