"""The figures of Pinho and Ferreira 2011."""

from collections.abc import Iterator

from ncdbench.distances.base import work_of
from ncdbench.tasks.normality.run import PINHO_SHAPE
from ncdbench.tasks.normality.sweep import noise
from ncdbench.tasks.reproduce import data
from ncdbench.tasks.reproduce.reproduction import Coder, Reproduction, paper_table
from ncdbench.tasks.reproduce.result import ReproduceResult
from ncdbench.tasks.retrieval.run import retrieval_work, retrieve

_SPECS = {"jp2k": "jpeg2000", "jpls": "jpegls", "fc": "fcm"}
_SELF_NCD = {"gzip": 0.0143, "bzip2": 0.2200, "jbig": 0.8165, "jpls": 0.9543, "jp2k": 0.9796, "fc": 0.6595}
_SUBJECT_TOLERANCE, _SUM_TOLERANCE = 1, 15


def _coder(name: str) -> Coder:
    return Coder(name, _SPECS.get(name, name))


def near_self_ncd(ours: float, paper: float) -> bool:
    """What a figure says lies in its distance from 0, normal, or from 1, blind."""
    return bool(abs(ours - paper) <= min(paper, 1 - paper) / 10)


def table1(run: Reproduction) -> ReproduceResult:
    rows = {row.pop("subject"): row for row in paper_table("pinho-table1")}
    runners, faces = run.runners(*map(_coder, rows["s01"])), data.ORL.open(run.bench.loader, run.data)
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
    distances = {
        name: run.distance(runner.method, "sequence") for name, runner in runners.items() if runner.method
    }

    def steps(result: ReproduceResult) -> Iterator[None]:
        for name, distance in distances.items():
            score = retrieve(run.bench, distance, classes, range(1))
            for each in score.classes:
                runners[name].fill_count(cells[each.name, name], each.correct, _SUBJECT_TOLERANCE)
            runners[name].fill_count(cells["Sum", name], score.correct, _SUM_TOLERANCE)
            yield

    return run.carry_out(result, steps, retrieval_work(list(distances.values()), classes, 1))


def normality(run: Reproduction) -> ReproduceResult:
    runners = run.runners(*map(_coder, _SELF_NCD))
    items = run.bench.loader.open_named([("noise", noise(PINHO_SHAPE, run.bench.loader.seed))])
    cells = {
        name: runner.cell(name, "NCD(A,A)", f"{_SELF_NCD[name]:.4f}") for name, runner in runners.items()
    }
    title = "Pinho and Ferreira, section 5: NCD(A,A) of a random image, here 92x112 noise, stacked"
    rule = "within a tenth of the paper's distance from 0 or from 1, whichever is nearer"
    result = ReproduceResult(title, rule, comparisons=list(cells.values()))
    distances = {
        name: run.distance(runner.method, "vertical") for name, runner in runners.items() if runner.method
    }

    def steps(result: ReproduceResult) -> Iterator[None]:
        for name, distance in distances.items():
            (ours,) = distance.self_ncd(items)
            text = f"{ours:.4f}" if run.bench.record.succeeded(distance) else None
            runners[name].fill(cells[name], text, near_self_ncd(ours, _SELF_NCD[name]))
            yield

    return run.carry_out(result, steps, work_of(list(distances.values()), items, 1, 1))
