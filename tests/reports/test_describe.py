"""What each kind of result says."""

from dataclasses import replace

import numpy as np
import pytest

from ncdbench import results
from ncdbench.errors import InputError
from ncdbench.runs.result import Configured, Failure
from ncdbench.tasks.reproduce.result import Comparison

HUMAN_FORMATS = ["table", "markdown", "latex", "html"]
EMPTY = [
    results.ScreenResult([], [], [], []),
    results.ScreenResult(["a", "b"], [], ["gzip"], [("vertical", "rotate")]),
    results.NormalityResult([], []),
    results.DistanceResult(["a", "b"], "ncd"),
    results.DistanceResult([], "ncd"),
    results.SignatureResult(["a"], []),
    results.RobustnessResult(["equalize"], 2, 0),
    results.RetrievalResult(),
    results.BenchmarkResult(),
    results.MatchResult(Configured("phash", "", ""), 0),
    results.ReproduceResult("Table 1", "the same verdict"),
    results.PluginsResult([]),
    results.ConformanceResult(),
    results.Estimate([], 1, 0),
]


def lines(result):
    return [" ".join(line.split()) for line in result.render("table").splitlines()]


@pytest.mark.parametrize("empty", EMPTY, ids=lambda result: result.kind)
def test_a_run_stopped_at_once_says_so_with_its_notes_and_failures(empty):
    result = replace(empty, complete=False, notes=["Padded to fit"], failures=[Failure("webp", "too wide")])
    for format in HUMAN_FORMATS:
        text = result.render(format)
        assert "Incomplete" in text and "Padded to fit" in text and "webp: too wide" in text
    assert result.render("csv") == ",".join(result.columns) + "\n"


def test_normality_shows_the_limit_and_ends_in_its_conclusion(build):
    result = build["normality"]()
    result.axioms[1].limit_found = False
    shown = lines(result)
    assert "gzip vertical 0.987 0.987 0.987 blind 128 256" in shown
    assert "fpaq0f vertical 0.987 0.987 0.987 blind 128+ 256" in shown
    assert "gzip vertical 0.004" in shown
    assert shown[-1] == result.conclusion[-1]


def test_normality_of_many_images_gives_their_range(build):
    result = build["normality"](list("abcde"))
    result.axioms[0].self_ncd = [0.1, 0.2, 0.9, None, 0.4]
    assert "gzip vertical 0.100 0.400 0.900 blind 128 256" in lines(result)


def test_a_pair_comes_with_its_self_distances(build):
    result = build["distance"](["x/a.png", "x/b.png"], ["gzip"])
    result.matrices[0].values = np.array([[0.01, 0.9], [0.8, 0.02]])
    assert {"A: a.png", "B: b.png", "gzip sequence 0.9000 0.8000 0.0100 0.0200"} <= set(lines(result))


def test_a_matrix_too_wide_for_the_page_keeps_every_figure(build):
    result = build["distance"]([f"{number}.png" for number in range(24)], ["gzip"])
    figures = [word for word in result.render("table").split() if word.startswith("0.") and word != "0.png"]
    assert sorted(figures) == sorted(
        f"{value:.3f}" for row in result.matrices[0].values for value in row if value < 0.9995
    )


def test_a_large_matrix_shows_nearest_neighbours(build):
    shown = lines(build["distance"]([f"{number}.png" for number in range(100)], ["gzip"]))
    assert "0.png 0.011 0.990 0.500 1.png" in shown
    assert len(shown) < 220


def test_methods_stand_beside_baselines(build):
    assert {
        "gzip horizontal rotate 90/96 93.8 87.0-97.1 2 75 s",
        "phash (baseline) 48/96 50.0 40.2-59.8 0 0 ms",
        "broken failed - - - 0 ms",
        "equalize 21/24 21/24 - failed",
    } <= set(lines(build["robustness"]()))
    assert "l1 (baseline) 253/360 70.3 65.4-74.8 0 0.750 40 ms" in lines(build["retrieval"]())


def test_match_says_when_nothing_is_close_and_only_then(build):
    result = build["match"]()
    shown = lines(result)
    assert shown.count("Nothing in the gallery is close.") == 1
    assert shown[shown.index("b.png") + 1] == "Nothing in the gallery is close."
    for hit in (hit for ranking in result.rankings for hit in ranking.hits):
        hit.relation = None
    assert "Nothing in the gallery is close." not in lines(replace(result, threshold=None))


def test_reproduce_sets_the_paper_beside_ours(build):
    assert {
        "Sampling: 16 samples, reduced",
        "a.png P|P L|B*",
        "WinRAR L|- L|-",
        "5 of 8 cells agree",
        "WinZIP: zip",
        "WinRAR: rar",
    } <= set(lines(build["reproduce"]()))


def test_a_column_that_was_not_run_is_named_once():
    cells = [Comparison(f"s{row}", "PPMd", "4", method="ppmd", status="not run") for row in range(40)]
    cells += [Comparison(f"s{row}", "gzip", "4", "4", True) for row in range(40)]
    assert lines(results.ReproduceResult("Table 1", "within 1", "", cells))[-2:] == ["Not run", "PPMd: ppmd"]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("screen", lambda result: setattr(result.copies[0], "image", 3)),
        ("screen", lambda result: result.cells[0].curves.pop()),
        ("screen", lambda result: result.cells[0].distances[0].pop()),
        ("screen", lambda result: result.methods.pop()),
        ("normality", lambda result: setattr(result.axioms[0].sweep[0], "side", 0)),
        ("distance", lambda result: result.images.pop()),
        ("signature", lambda result: result.signatures[0].values[0].pop()),
        ("robustness", lambda result: setattr(result.scores[0], "total", 0)),
        ("retrieval", lambda result: setattr(result.scores[0].classes[0], "correct", 10)),
    ],
)
def test_parts_that_disagree_get_a_message(build, name, damage):
    result = build[name]()
    damage(result)
    for format in (*HUMAN_FORMATS, "csv"):
        with pytest.raises(InputError, match=f"this {name} result is damaged: "):
            result.render(format)


def test_coltucs_table_fits_in_one_panel():
    columns = [f"{layout}_{name}" for layout in "HV" for name in ("Th", "Tv", "Td", "Tid", "Tphi")]
    cells = [Comparison("JPEG2000", column, "L", "P", False) for column in (*columns, "H_direct", "V_direct")]
    shown = lines(results.ReproduceResult("Table 1", "the same letter", "", cells))
    assert shown[2:4] == ["H: horizontal V: vertical direct NCD", "Th Tv Td Tid Tphi Th Tv Td Tid Tphi H V"]
    assert shown[5] == "JPEG2000" + " L|P*" * 12
