"""Small results of every kind, written by hand, with any text in each place that a user can name."""

import io
import math
from copy import deepcopy

import numpy as np
import pytest
from PIL import Image

from ncdbench import results
from ncdbench.reports.provenance import Input, Provenance
from ncdbench.runs.estimate import Workload
from ncdbench.runs.result import Configured, Failure
from ncdbench.runs.scores.rankings import Hit, Ranking
from ncdbench.tasks.benchmark.result import Board, Confusion, Standing
from ncdbench.tasks.distance.result import Matrix
from ncdbench.tasks.duplicates.result import Copy as Duplicate
from ncdbench.tasks.duplicates.result import Group, Picture
from ncdbench.tasks.match.result import Match, Matches
from ncdbench.tasks.normality.result import Axioms, SweepPoint
from ncdbench.tasks.plugins.result import Listed, Outcome
from ncdbench.tasks.reproduce.result import Comparison
from ncdbench.tasks.retrieval.result import ClassScore, RetrievalScore
from ncdbench.tasks.robustness.result import Miss, RobustnessScore, Trial
from ncdbench.tasks.screen.result import Cell, Copy
from ncdbench.tasks.signature.result import Signatures

NAMES = ["a.png", "b.png", "c.png"]
AWKWARD = [
    "<img src=x onerror=alert(1)>.png",
    "=1+1.png",
    "[bold]a.png",
    "$x^$.png",
    "a_b%&|.png",
    "_:smile:*`{~#}\\'\".png",
    "Zoë 猫.png",
]
TRANSFORMS = ["shift-x", "shift-y", "shift-diag", "shift-antidiag", "rotate"]
LAYOUT = [(concat, transform) for concat in ("horizontal", "vertical") for transform in TRANSFORMS]
LAYOUT += [(concat, "direct") for concat in ("horizontal", "vertical", "sequence")]
STEPS = [0.5, 0.125, 0.25, 0.75, 0.625]


def wave(phase):
    return [0.9 + math.sin(6 * step + phase) / 20 for step in STEPS]


def thumbnails(names):
    jpeg = io.BytesIO()
    Image.linear_gradient("L").resize((48, 32)).save(jpeg, "JPEG")
    return dict.fromkeys(names, jpeg.getvalue())


def screen(names=NAMES, methods=("gzip", "fpaq0f"), layout=LAYOUT):
    count = len(names)
    copies = [Copy(place, "mean:size=3") for place in range(count)]
    result = results.ScreenResult(names, copies, list(methods), layout, compressions=1234)
    result.next_command = (
        f"ncdbench robustness FOLDER -c {methods[-1]} --concat horizontal -t shift-antidiag --samples 16"
    )
    for method in methods:
        for place, (concat, transform) in enumerate(layout):
            cell = Cell(
                method, concat, transform, "PLB"[place % 3], count, count, 0.641, 0.5 - place / 100, 5
            )
            cell.settled, cell.compressions, cell.cpu_seconds = place != 1, 198, 2.5
            cell.distances = [[0.01 if a == b else 0.7 for b in range(count)] for a in range(count)]
            if transform != "direct":
                cell.steps, cell.curves = STEPS, [wave(a + drift) for drift in (0, 0.2) for a in range(count)]
            failed = Cell(method, concat, transform, "failed", reason="too wide")
            result.cells.append(failed if place == 4 else cell)
    return result


def normality(names=NAMES, methods=("gzip", "fpaq0f")):
    sweep = [SweepPoint(64, 0.02), SweepPoint(128, 0.03), SweepPoint(256, 1.0), SweepPoint(512, None)]
    axioms = [
        Axioms(method, "vertical", [0.987] * len(names), {"symmetry": 0.004}, sweep, 128, True, "blind", 256)
        for method in methods
    ]
    axioms.append(
        Axioms("broken", "sequence", [None] * len(names), {"symmetry": None}, [], None, True, "failed")
    )
    return results.NormalityResult(
        names, ["symmetry"], axioms, [f"{names[0]} is too large for {methods[0]}."]
    )


def distance(names=NAMES, methods=("gzip", "fpaq0f")):
    places = range(len(names))
    values = [[0.011 if a == b else 1 - 0.5 / abs(a - b) + a / 1000 for b in places] for a in places]
    matrices = [Matrix(method, "sequence", "direct", np.array(values, float)) for method in methods]
    matrices.append(Matrix("broken", "sequence", "direct", np.full((len(places),) * 2, np.nan)))
    return results.DistanceResult(names, "ncd", matrices)


def signature(names=NAMES, methods=("gzip", "fpaq0f")):
    values = [[*wave(place)[:-1], None] for place in range(len(names))]
    return results.SignatureResult(
        names, [], [Signatures(m, "horizontal", "rotate", STEPS, values) for m in methods]
    )


def robustness(names=NAMES, methods=("gzip", "fpaq0f")):
    attacks = ["mean:size=3", "mean:size=5", "crop:fraction=0.15+jpeg:quality=20", "equalize"]
    trials = [
        Trial(attack, 24 - place, 24, 0, [Miss(*names[:2])] * place) for place, attack in enumerate(attacks)
    ]
    scores = [
        RobustnessScore(m, "horizontal", "rotate", 90, 96, (0.87, 0.971), 2, 75.0, trials) for m in methods
    ]
    scores.append(RobustnessScore("phash", "", "", 48, 96, (0.402, 0.598), 0, 0.0, trials[:1]))
    scores.append(RobustnessScore("broken", "sequence", "direct", trials=[Trial("equalize", None, 24)]))
    return results.RobustnessResult(attacks, 24, 100, scores)


def retrieval(names=NAMES, methods=("gzip", "fpaq0f")):
    ranking = Ranking(
        names[0], [Hit(name, 0.5 + place / 10, place == 0) for place, name in enumerate(names[1:])]
    )
    classes = [ClassScore(name, 5, 9, 1, 0.625, ranking) for name in names]
    scores = [
        RetrievalScore(m, "sequence", "direct", 223, 360, (0.568, 0.668), 7, 12.0, 0.625, classes)
        for m in methods
    ]
    scores.append(RetrievalScore("l1", "", "", 253, 360, (0.654, 0.748), 0, 0.04, 0.75, classes))
    scores.append(RetrievalScore("broken", "sequence", "direct", classes=[ClassScore(names[0], None, 9)]))
    return results.RetrievalResult(scores, thumbnails(names))


def benchmark(names=NAMES, methods=("gzip", "l1")):
    example = Ranking(names[0], [Hit(names[1], 0.25, False), Hit(names[-1], 0.5, True)])
    boards = []
    for name in names[:2]:
        board = Board(name, "classes", name, 40, 90, True, 4, 0.23, "8-bit grey", list(range(40)))
        for place, method in enumerate(methods):
            answers, confusions = (
                ("0" * (2 * place + 1)).ljust(40, "1")[:40],
                [Confusion(example, *names[:2])],
            )
            figures = 0.6, 0.99, 0.8, 12.5, 0.3 / (place + 1), 4.25, 40.0, 0.02
            board.standings.append(
                Standing(method, place == 1, name, answers, True, True, *figures, confusions)
            )
        boards.append(board)
    return results.BenchmarkResult(boards, thumbnails(names))


def match(names=NAMES, methods=("gzip",)):
    hits = [Match(name, 0.25 + at, at == 0, "none" if at else "same") for at, name in enumerate(names[1:])]
    rankings = [Matches(names[0], hits), Matches(names[1], [Match(names[0], 0.99, False, "none")])]
    return results.MatchResult(
        Configured(methods[0], "sequence", "direct"), 40, 0.9, rankings, thumbnails(names)
    )


def duplicates(names=NAMES, methods=()):
    outline = [[0.1, 0.1], [0.9, 0.1], [0.5, 0.8]]
    copies = [
        Duplicate(names[1], "same"),
        *(Duplicate(name, "edited", outline, outline) for name in names[2:]),
    ]
    pictures = {name: Picture(640, 480, 52_000, jpeg) for name, jpeg in thumbnails(names).items()}
    return results.DuplicatesResult(40, [Group(names[0], copies)], pictures)


def reproduce(names=NAMES, methods=("zip",)):
    cells = [Comparison(name, "first", "P", "P", True) for name in names]
    cells += [Comparison(name, "second", "L", "B", False) for name in names]
    for column in ("first", "second"):
        cells.append(Comparison("WinZIP", column, "L", "L", True, methods[0], "stand-in"))
        cells.append(Comparison("WinRAR", column, "L", method="rar", status="not run"))
    return results.ReproduceResult("Table 1", "the same verdict", "16 samples, reduced", cells)


def plugins(names=NAMES, methods=("gzip",)):
    listed = [Listed("compressor", name, "level=6", "ncdbench", "1.3", "Deflate.") for name in names]
    listed.append(Listed("compressor", methods[0], "", "ncdbench", "", "A coder.", "not installed"))
    return results.PluginsResult(listed)


def conformance(names=NAMES, methods=("gzip",)):
    return results.ConformanceResult([Outcome(methods[0], "noise", name == names[0], name) for name in names])


def cache(names=NAMES, methods=()):
    return results.CacheResult(names[0], 12345, 1.5, 1000)


def estimate(names=NAMES, methods=()):
    return results.Estimate([Workload(name, 1200, 314.6, 95.0) for name in names], 2, 150.0)


BUILDERS = {
    build.__name__: build
    for build in (
        *(screen, normality, distance, signature, robustness, retrieval, match, reproduce),
        *(benchmark, duplicates, plugins, conformance, cache, estimate),
    )
}


def with_text_everywhere(kind, texts):
    result = BUILDERS[kind](texts, texts)
    result.notes = list(texts)
    result.failures = [Failure(text, text) for text in texts]
    inputs = [Input(text, "ab" * 32, 48, 32) for text in texts]
    result.provenance = Provenance(
        f"ncdbench {kind} {' '.join(texts)}", {"images": texts}, inputs, {texts[0]: "1"}
    )
    return result


@pytest.fixture
def build():
    """A builder for each kind, whose results share no lists and so can be changed freely."""
    return {
        kind: lambda *args, kind=kind, **options: deepcopy(BUILDERS[kind](*args, **options))
        for kind in BUILDERS
    }


@pytest.fixture(params=BUILDERS)
def kind(request):
    return request.param


@pytest.fixture
def awkward_names():
    return AWKWARD


@pytest.fixture
def hostile():
    """Builds a kind of result from text that each format could mistake for markup."""
    return lambda kind, texts=AWKWARD: with_text_everywhere(kind, texts)
