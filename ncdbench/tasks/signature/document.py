"""`signature` as a document."""

from ncdbench.reports.document import Column, Document, Heading, Paragraph, Table, column_titles
from ncdbench.reports.text import decimal, short_names
from ncdbench.tasks.signature.result import SignatureResult


def signature(result: SignatureResult) -> Document:
    short = short_names(result.images)
    titles, key = column_titles([short[image] for image in result.images])
    document = Document("Signatures: NCD between each image and its transformed self", [*key])
    for group in result.signatures:
        rows = [
            [decimal(step, 4), *(decimal(vector[place], 4) for vector in group.values)]
            for place, step in sorted(enumerate(group.steps), key=lambda pair: pair[1])
        ]
        document.blocks += [Heading(group.label), Table([Column("step", "name"), *map(Column, titles)], rows)]
    if result.signatures:
        document.blocks.append(Paragraph("A step is a fraction of the transform's full cycle.", "muted"))
    return document
