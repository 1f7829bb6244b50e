"""The figures of Pinho and Ferreira 2011."""

from ncdbench.engine.jobs import Tally, Work
from ncdbench.experiments.comparing import Comparer
from ncdbench.experiments.normality import PINHO_SHAPE
from ncdbench.experiments.reproduce import data
from ncdbench.experiments.reproduce.run import Coder, Run, paper_table
from ncdbench.experiments.retrieval import retrieval_work, retrieve
from ncdbench.experiments.sweep import noise, self_distances
from ncdbench.results import ReproduceResult

_SPECS = {"jp2k": "jpeg2000", "jpls": "jpegls", "fc": "fcm"}
_SELF_NCD = {"gzip": 0.0143, "bzip2": 0.2200, "jbig": 0.8165, "jpls": 0.9543, "jp2k": 0.9796, "fc": 0.6595}
_SUBJECT_TOLERANCE, _SUM_TOLERANCE, _NCD_TOLERANCE = 1, 15, 0.03


def _coder(name: str) -> Coder:
    return Coder(name, _SPECS.get(name, name))


def table1(run: Run) -> ReproduceResult:
    rows = {row.pop("subject"): row for row in paper_table("pinho-table1")}
    runners, faces = run.runners(*map(_coder, rows["s01"])), data.ORL.open(run.session, run.data)
    classes = {subject: faces[10 * index : 10 * index + 10] for index, subject in enumerate(rows)}
    rows["Sum"] = {name: str(sum(int(row[name]) for row in rows.values())) for name in runners}
    cells = {
        (subject, name): runner.cell(subject, name, row[name])
        for subject, row in rows.items()
        for name, runner in runners.items()
    }
    result = ReproduceResult(
        "Pinho and Ferreira, Table 1: ORL faces retrieved, of 9 a subject",
        f"within {_SUBJECT_TOLERANCE} for a subject, and {_SUM_TOLERANCE} for a sum",
        comparisons=list(cells.values()),
    )
    comparers = {
        name: Comparer(run.session, run.configuration(runner.method, "sequence"))
        for name, runner in runners.items()
        if runner.method
    }
    run.begin(
        result, [work for comparer in comparers.values() for work in retrieval_work(comparer, classes, 1)]
    )
    for name, comparer in comparers.items():
        score = retrieve(comparer, classes, range(1))
        for each in score.classes:
            runners[name].fill_count(cells[each.name, name], each.correct, _SUBJECT_TOLERANCE)
        runners[name].fill_count(cells["Sum", name], score.correct, _SUM_TOLERANCE)
    return result


def normality(run: Run) -> ReproduceResult:
    session, runners = run.session, run.runners(*map(_coder, _SELF_NCD))
    pictures = session.open_named([("noise", noise(PINHO_SHAPE, session.seed))])
    cells = {
        name: runner.cell(name, "NCD(A,A)", f"{_SELF_NCD[name]:.4f}") for name, runner in runners.items()
    }
    title = "Pinho and Ferreira, section 5: NCD(A,A) of a random image, here 92x112 noise, stacked"
    result = ReproduceResult(title, f"within {_NCD_TOLERANCE}", comparisons=list(cells.values()))
    methods = {name: runner.method for name, runner in runners.items() if runner.method}
    run.begin(result, [Work(method, 2, pictures[0].size) for method in methods.values()])
    for name, method in methods.items():
        (ours,) = self_distances(session, run.configuration(method, "vertical"), pictures, tally := Tally())
        text = f"{ours:.4f}" if session.check(method.label, tally) else None
        runners[name].fill(cells[name], text, bool(abs(ours - _SELF_NCD[name]) <= _NCD_TOLERANCE))
    return result
