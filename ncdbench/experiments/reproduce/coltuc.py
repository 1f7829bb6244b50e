"""The tables of Coltuc, Datcu and Coltuc 2018."""

from collections.abc import Sequence
from dataclasses import dataclass

from ncdbench.engine.jobs import Picture
from ncdbench.errors import InputError
from ncdbench.experiments.comparing import DEFAULT_SAMPLES, Comparer, typical_pixels
from ncdbench.experiments.reproduce import data
from ncdbench.experiments.reproduce.run import Coder, Run, Runner, paper_table
from ncdbench.experiments.robustness import recognise
from ncdbench.experiments.screen import PAPER_ATTACKS, PAPER_LAYOUTS, choose_columns
from ncdbench.experiments.screening import Screening
from ncdbench.experiments.session import require_distinct
from ncdbench.results import DIRECT, ReproduceResult
from ncdbench.results.reproduce import Comparison
from ncdbench.signatures import Samples

_FPAQ0F, _JPEG2000 = Coder("FPAQ0f", "fpaq0f"), Coder("JPEG2000", "jpeg2000")
_CODERS = (
    _JPEG2000,
    Coder("JPEG", "jpeg"),
    Coder("PNG", "png"),
    Coder("TIFF", "tiff"),
    Coder("GZIP", "gzip"),
    Coder("WinZIP", stand_in="zip"),
    Coder("WinRAR", "command:recipe=rar"),
    Coder("7Z", stand_in="7z"),
    Coder("PAQ8", "command:recipe=paq8l", "zpaq"),
    Coder("PAQ9", "command:recipe=paq9a"),
    Coder("LPAQ1", "command:recipe=lpaq1", "cm"),
    _FPAQ0F,
)
_TRANSFORMS = {
    "Th": "shift-y",
    "Tv": "shift-x",
    "Td": "shift-diag",
    "Tid": "shift-antidiag",
    "Tphi": "rotate",
    DIRECT: DIRECT,
}
_LAYOUTS = dict(zip("HV", PAPER_LAYOUTS, strict=True))
_SWAPPED = (
    "The paper's results have Th and Tv the other way round from its definitions: "
    "its Tv is our shift-x, and its Th our shift-y."
)
_CASE_STUDY = {"FPAQ0f": ("horizontal", "rotate"), "JPEG2000": ("horizontal", "shift-x")}
_TOLERANCE = 2


def _sampling(samples: Samples | None) -> str:
    if samples == "paper":
        return "the paper's: every shift, and 180 rotations"
    ours = f"{samples} samples" if samples else "adaptive"
    return f"reduced: {ours}, where the paper takes every shift and 180 rotations"


def table1(run: Run) -> ReproduceResult:
    session, runners = run.session, run.runners(*_CODERS)
    originals = data.LENA_AND_BARBARA.open(session, run.data)
    columns = choose_columns(session, list(_TRANSFORMS.values()), PAPER_LAYOUTS)
    screening = Screening(session, originals, session.edits(PAPER_ATTACKS), columns, run.samples)
    session.note(_SWAPPED)
    result = ReproduceResult(
        "Coltuc et al., Table 1: P, L or B on Lena and Barbara", "the same letter", _sampling(run.samples)
    )
    for row in paper_table("coltuc-table1"):
        if runner := runners.get(name := row.pop("compressor")):
            result.comparisons += [runner.cell(name, column, letter) for column, letter in row.items()]
    methods = {name: runner.method for name, runner in runners.items() if runner.method}
    run.begin(result, [work for method in methods.values() for work in screening.work(method)])
    for name, method in sorted(
        methods.items(), key=lambda item: item[1].component.seconds(originals[0].size)
    ):
        ours = {(cell.concat, cell.transform): cell for cell in screening.row(method)[0]}
        unsettled = []
        for comparison in (each for each in result.comparisons if each.row == name):
            layout, transform = comparison.column.split("_")
            cell = ours[_LAYOUTS[layout], _TRANSFORMS[transform]]
            runners[name].fill(
                comparison,
                None if cell.verdict == "failed" else cell.verdict,
                cell.verdict == comparison.paper,
            )
            unsettled += [] if cell.settled else [comparison.column]
        if unsettled:
            session.note(f"{name}: more samples might change {', '.join(unsettled)}.")
    return result


@dataclass
class _Study:
    """One configuration on one set of images, and the cell that each attack fills."""

    runner: Runner
    concat: str
    transform: str
    originals: Sequence[Picture]
    cells: dict[str, Comparison]


def _recognition(run: Run, title: str, studies: Sequence[_Study]) -> ReproduceResult:
    session, samples = run.session, run.samples or DEFAULT_SAMPLES
    session.note(_SWAPPED)
    result = ReproduceResult(f"Coltuc et al., {title}", f"within {_TOLERANCE} images", _sampling(samples))
    result.comparisons = [cell for study in studies for cell in study.cells.values()]
    planned, work = [], []
    for study in studies:
        if study.runner.method:
            configuration = run.configuration(study.runner.method, study.concat, study.transform)
            comparer = Comparer(session, configuration, configuration.steps(samples, study.originals))
            work += comparer.work(
                typical_pixels(study.originals), len(study.originals) * (1 + len(study.cells)), 0
            )
            planned.append((study, comparer, session.edits(list(study.cells))))
    run.begin(result, work)
    for study, comparer, edits in planned:
        for (trial,) in recognise(session, [comparer], study.originals, study.originals, edits):
            study.runner.fill_count(study.cells[trial.attack], trial.correct, _TOLERANCE)
    return result


def _kodak(run: Run) -> list[Picture]:
    return run.session.library.edited(data.KODAK.open(run.session, run.data), *run.session.edits("landscape"))


def table2(run: Run) -> ReproduceResult:
    runners, originals = run.runners(_FPAQ0F, _JPEG2000), _kodak(run)
    run.session.note(
        "The paper's text gives its 23 to FPAQ0f H_Tv, and its table to V_Tphi, so both are run."
    )
    studies = []
    for name, layout, transform, paper in (
        ("FPAQ0f", "H", "Tphi", 24),
        ("FPAQ0f", "V", "Tphi", 23),
        ("FPAQ0f", "H", "Tv", 23),
        ("JPEG2000", "H", "Tv", 21),
        ("JPEG2000", "V", "Tid", 20),
    ):
        if runner := runners.get(name):
            cells = {"equalize": runner.cell(f"{name} {layout}_{transform}", "equalize", paper)}
            studies.append(_Study(runner, _LAYOUTS[layout], _TRANSFORMS[transform], originals, cells))
    return _recognition(run, "Table 2: equalised Kodak images recognised, of 24", studies)


def table3(run: Run) -> ReproduceResult:
    runners, originals, rows = run.runners(_FPAQ0F, _JPEG2000), _kodak(run), paper_table("coltuc-table3")
    studies = []
    for name, runner in runners.items():
        cells = {row["attack"]: runner.cell(row["attack"], name, row[name]) for row in rows if row[name]}
        studies.append(_Study(runner, *_CASE_STUDY[name], originals, cells))
    result = _recognition(run, "Table 3: attacked Kodak images recognised, of 24", studies)
    for name, study in zip(runners, studies, strict=True):
        attacks = [cell for cell in study.cells.values() if cell.row != "equalize"]
        if all(cell.ours for cell in attacks):
            paper, ours = sum(int(cell.paper) for cell in attacks), sum(int(cell.ours) for cell in attacks)
            run.session.note(
                f"{name} over the {len(attacks)} attacks other than equalize: {ours} of {24 * len(attacks)}; "
                f"the paper has {paper}."
            )
    return result


def _homogeneous(run: Run, title: str, sets: dict[str, tuple[list[Picture], int, int]]) -> ReproduceResult:
    """Each set comes with the paper's counts for FPAQ0f and JPEG2000."""
    runners = run.runners(_FPAQ0F, _JPEG2000)
    studies = [
        _Study(
            runners[name], *_CASE_STUDY[name], originals, {"equalize": runners[name].cell(row, name, paper)}
        )
        for row, (originals, *counts) in sets.items()
        for name, paper in zip(_CASE_STUDY, counts, strict=True)
        if name in runners
    ]
    return _recognition(run, f"section 4.2: equalised {title} recognised, of 24", studies)


def uc_merced(run: Run) -> ReproduceResult:
    paper = {"Overpass": (23, 21), "Denseresidential": (24, 17), "Harbor": (24, 14)}
    sets = {
        name: (data.UC_MERCED[name].open(run.session, run.data), *counts) for name, counts in paper.items()
    }
    return _homogeneous(run, "UC Merced images", sets)


def feret(run: Run) -> ReproduceResult:
    faces = run.session.open(run.data)[:24]
    if len(faces) < 24:
        raise InputError(
            "give a folder of at least 24 faces with --data. FERET needs a licence: "
            "https://www.nist.gov/programs-projects/face-recognition-technology-feret"
        )
    require_distinct(faces, run.table)
    run.session.note(
        "The paper does not say which FERET images it used: the folder's first 24 stand in for them."
    )
    return _homogeneous(run, "faces", {"Faces (stand-in)": (faces, 22, 13)})
