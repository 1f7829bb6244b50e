"""`robustness` as a document."""

from ncdbench.reports.document import Column, Detail, Document, Heading, Paragraph, Table
from ncdbench.reports.text import counted, short_names
from ncdbench.runs.scores.tables import breakdown, totals
from ncdbench.tasks.robustness.result import RobustnessResult, RobustnessScore


def robustness(result: RobustnessResult) -> Document:
    sizes = [counted(result.originals, "original"), counted(len(result.attacks), "attack")]
    sizes += [counted(result.distractors, "distractor")] if result.distractors else []
    left_out = dict.fromkeys(t.attack for score in result.scores for t in score.trials if t.left_out)
    document = Document("Robustness: are attacked copies recognised?", [Paragraph(f"{', '.join(sizes)}.")])
    if result.scores:
        trials = [
            {trial.attack: trial for trial in score.trials if not trial.left_out} for score in result.scores
        ]
        document.blocks += totals(result.scores)
        if left_out:
            document.blocks.append(Paragraph(f"Attacks left out: {', '.join(left_out)}."))
        if any(trials):
            document.blocks += [Heading("Right, by attack"), *breakdown("attack", result.scores, trials)]
        document.blocks += [_misses(score) for score in result.scores if any(t.misses for t in score.trials)]
    return document


def _misses(score: RobustnessScore) -> Detail:
    misses = [(trial.attack, miss) for trial in score.trials for miss in trial.misses]
    names = short_names(name for _, miss in misses for name in (miss.image, miss.taken_for))
    rows = [[attack, names[miss.image], names[miss.taken_for]] for attack, miss in misses]
    columns = [Column(title, "name") for title in ("attack", "copy of", "taken for")]
    return Detail(f"Misses of {score.label}", [Table(columns, rows)])
