"""`match` as a document."""

from ncdbench.reports.document import Column, Detail, Document, Entry, Heading, Paragraph, Table
from ncdbench.reports.text import MISSING, counted, decimal, short_names
from ncdbench.runs.scores.rankings import Ranking, names_in, strip
from ncdbench.tasks.match.result import MatchResult


def match(result: MatchResult) -> Document:
    decided = result.has_relations or result.threshold is not None
    if result.threshold is not None:
        rule = f"A match is close at a distance of {decimal(result.threshold, 4)} or less."
    elif decided:
        rule = "A match is close if it is identical, the same picture, or edited."
    else:
        rule = "There is no threshold, so the ranking cannot say whether anything is close."
    document = Document(
        "Match: which original is this a copy of?",
        [
            Paragraph(
                f"{counted(result.gallery, 'image')} in the gallery, by {result.configuration.label}. {rule}"
            )
        ],
    )
    rankings = [Ranking(each.query, list(each.hits)) for each in result.rankings]
    names = short_names(names_in(rankings))
    columns = [Column("rank", "name"), Column("distance"), Column("close", "mark")]
    columns += [Column("relation", "mark")] * result.has_relations + [Column("match", "name")]
    for matches, ranking in zip(result.rankings, rankings, strict=True):
        document.blocks.append(Heading(names[ranking.query]))
        if not ranking.hits:
            document.blocks.append(Paragraph("No distance could be measured.", "bad"))
            continue
        if decided and not any(hit.good for hit in ranking.hits):
            document.blocks.append(Paragraph("Nothing in the gallery is close.", "bad"))
        rows: list[list[Entry | str]] = [
            [
                str(rank),
                decimal(hit.distance, 4),
                Entry("yes", "good") if hit.good else "no" if decided else MISSING,
                *[hit.relation or MISSING] * result.has_relations,
                names[hit.image],
            ]
            for rank, hit in enumerate(matches.hits, 1)
        ]
        pictures = strip(ranking, names, result.thumbnails, "close", "not close" if decided else "")
        document.blocks += [Table(columns, rows), Detail("Pictures", [pictures], shown=True)]
    return document
