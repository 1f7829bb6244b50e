"""The tables of Coltuc, Datcu and Coltuc 2018."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ncdbench.components import defaults
from ncdbench.distances.base import work_of
from ncdbench.distances.direct import DIRECT
from ncdbench.distances.signature import DEFAULT_SAMPLES, Samples
from ncdbench.errors import InputError
from ncdbench.inputs.edits import choose_edits
from ncdbench.inputs.item import Item, require_distinct
from ncdbench.tasks.reproduce import data
from ncdbench.tasks.reproduce.reproduction import Coder, Reproduction, Runner, paper_table
from ncdbench.tasks.reproduce.result import Comparison, ReproduceResult
from ncdbench.tasks.robustness.run import recognise
from ncdbench.tasks.screen.run import choose_columns
from ncdbench.tasks.screen.screening import Screening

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
_LAYOUTS = dict(zip("HV", defaults.SCREEN_LAYOUTS, strict=True))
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


def table1(run: Reproduction) -> ReproduceResult:
    runners = run.runners(*_CODERS)
    originals = data.LENA_AND_BARBARA.open(run.bench.loader, run.data)
    columns = choose_columns(run.bench.registry, list(_TRANSFORMS.values()), defaults.SCREEN_LAYOUTS)
    screening = Screening(
        run.bench, originals, choose_edits(run.bench.registry, defaults.SCREEN_ATTACKS), columns, run.samples
    )
    run.bench.record.note(_SWAPPED)
    result = ReproduceResult(
        "Coltuc et al., Table 1: P, L or B on Lena and Barbara", "the same letter", _sampling(run.samples)
    )
    for row in paper_table("coltuc-table1"):
        if runner := runners.get(name := row.pop("compressor")):
            result.comparisons += [runner.cell(name, column, letter) for column, letter in row.items()]
    methods = {name: runner.method for name, runner in runners.items() if runner.method}

    def steps(result: ReproduceResult) -> Iterator[None]:
        for name, method in sorted(
            methods.items(), key=lambda item: item[1].component.seconds(originals[0].size)
        ):
            ours = {(cell.concat, cell.transform): cell for cell in screening.row(method)[0]}
            unsettled = []
            for comparison in (each for each in result.comparisons if each.row == name):
                layout, transform = comparison.column.split("_")
                cell = ours[_LAYOUTS[layout], _TRANSFORMS[transform]]
                letter = None if cell.verdict == "failed" else cell.verdict
                runners[name].fill(comparison, letter, letter == comparison.paper)
                unsettled += [] if cell.settled else [comparison.column]
            if unsettled:
                run.bench.record.note(f"{name}: more samples might change {', '.join(unsettled)}.")
            yield

    return run.carry_out(
        result, steps, [work for method in methods.values() for work in screening.work(method)]
    )


@dataclass
class _Study:
    """One configuration on one set of images, and the cell that each attack fills."""

    runner: Runner
    concat: str
    transform: str
    originals: Sequence[Item]
    cells: dict[str, Comparison]


def _recognition(run: Reproduction, title: str, studies: Sequence[_Study]) -> ReproduceResult:
    samples = run.samples or DEFAULT_SAMPLES
    run.bench.record.note(_SWAPPED)
    result = ReproduceResult(f"Coltuc et al., {title}", f"within {_TOLERANCE} images", _sampling(samples))
    result.comparisons = [cell for study in studies for cell in study.cells.values()]
    planned, work = [], []
    for study in studies:
        if study.runner.method:
            distance = run.distance(study.runner.method, study.concat, study.transform).fitted(
                study.originals
            )
            work += work_of([distance], study.originals, len(study.originals) * (1 + len(study.cells)), 0)
            planned.append((study, distance, choose_edits(run.bench.registry, list(study.cells))))

    def steps(result: ReproduceResult) -> Iterator[None]:
        for study, distance, edits in planned:
            for (trial,) in recognise(run.bench, [distance], study.originals, study.originals, edits):
                study.runner.fill_count(study.cells[trial.attack], trial.correct, _TOLERANCE)
                yield
            attacks = [cell for cell in study.cells.values() if cell.row != "equalize"]
            if len(attacks) > 1 and all(cell.ours for cell in attacks):
                paper = sum(int(cell.paper) for cell in attacks)
                ours = sum(int(cell.ours) for cell in attacks)
                run.bench.record.note(
                    f"{attacks[0].column} over the {len(attacks)} attacks other than equalize: "
                    f"{ours} of {24 * len(attacks)}; the paper has {paper}."
                )

    return run.carry_out(result, steps, work)


def _kodak(run: Reproduction) -> list[Item]:
    return run.bench.loader.edited(
        data.KODAK.open(run.bench.loader, run.data), *choose_edits(run.bench.registry, "landscape")
    )


def table2(run: Reproduction) -> ReproduceResult:
    runners, originals = run.runners(_FPAQ0F, _JPEG2000), _kodak(run)
    run.bench.record.note(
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


def table3(run: Reproduction) -> ReproduceResult:
    runners, originals, rows = run.runners(_FPAQ0F, _JPEG2000), _kodak(run), paper_table("coltuc-table3")
    studies = []
    for name, runner in runners.items():
        cells = {row["attack"]: runner.cell(row["attack"], name, row[name]) for row in rows if row[name]}
        studies.append(_Study(runner, *_CASE_STUDY[name], originals, cells))
    return _recognition(run, "Table 3: attacked Kodak images recognised, of 24", studies)


def _homogeneous(
    run: Reproduction, title: str, sets: dict[str, tuple[list[Item], int, int]]
) -> ReproduceResult:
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


def uc_merced(run: Reproduction) -> ReproduceResult:
    paper = {"Overpass": (23, 21), "Denseresidential": (24, 17), "Harbor": (24, 14)}
    sets = {
        name: (data.UC_MERCED[name].open(run.bench.loader, run.data), *counts)
        for name, counts in paper.items()
    }
    return _homogeneous(run, "UC Merced images", sets)


def feret(run: Reproduction) -> ReproduceResult:
    faces = run.bench.open(run.data)[:24]
    if len(faces) < 24:
        raise InputError(
            "give a folder of at least 24 faces with --data. FERET needs a licence: "
            "https://www.nist.gov/programs-projects/face-recognition-technology-feret"
        )
    require_distinct(faces, run.table)
    run.bench.record.note(
        "The paper does not say which FERET images it used: the folder's first 24 stand in for them."
    )
    return _homogeneous(run, "faces", {"Faces (stand-in)": (faces, 22, 13)})
