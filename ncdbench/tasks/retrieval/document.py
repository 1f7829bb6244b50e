"""`retrieval` as a document."""

from ncdbench.reports.document import Detail, Document, Heading
from ncdbench.reports.text import short_names
from ncdbench.runs.scores.rankings import names_in, strip
from ncdbench.runs.scores.tables import breakdown, totals
from ncdbench.tasks.retrieval.result import RetrievalResult


def retrieval(result: RetrievalResult) -> Document:
    document = Document("Retrieval: does an image find the rest of its class?")
    if result.scores:
        classes = [{each.name: each for each in score.classes} for score in result.scores]
        document.blocks += totals(result.scores, [score.mean_average_precision for score in result.scores])
        document.blocks += [Heading("Right, by class"), *breakdown("class", result.scores, classes)]
    for place, score in enumerate(result.scores):
        if rankings := [each.ranking for each in score.classes if each.ranking]:
            names = short_names(names_in(rankings))
            strips = [strip(ranking, names, result.thumbnails, "hit", "miss") for ranking in rankings]
            document.blocks.append(Detail(f"Hits and misses of {score.label}", strips, shown=place == 0))
    return document
