"""`benchmark`, on small sets that the tests draw."""

import runpy
import shlex
import shutil
import zlib
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from sklearn.metrics import average_precision_score
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import ncdbench
from ncdbench.errors import InputError, SpecError
from ncdbench.tasks.benchmark.judging import judge
from ncdbench.tasks.benchmark.result import Board, Standing

QUICK = {"compressor": "gzip", "baseline": "l2", "jobs": 1}


def draw_classes(folder, sizes, noise=60, side=12, seed=0):
    """Each class is a pattern of its own, under noise."""
    rng = np.random.default_rng(seed)
    for number, size in enumerate(sizes):
        (folder / f"c{number}").mkdir(parents=True)
        pattern = rng.normal(128, 20, (side, side))
        for each in range(size):
            image = np.clip(pattern + rng.normal(0, noise, pattern.shape), 0, 255).astype(np.uint8)
            PIL.Image.fromarray(image).save(folder / f"c{number}" / f"{each}.png")
    return folder


@pytest.fixture(scope="module")
def engine():
    with ncdbench.Engine(jobs=1, cache=False) as shared:
        yield shared


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    return draw_classes(tmp_path_factory.mktemp("sets") / "patterns", [10, 14, 12, 9, 15], noise=42)


@pytest.fixture
def run(engine):
    return lambda folders, **options: ncdbench.benchmark(folders, **QUICK | {"engine": engine} | options)


def by_method(result):
    return {row["method"]: row for row in result.rows()}


def test_accuracy_and_average_precision_are_scikit_learns(run, tmp_path):
    paths = sorted(draw_classes(tmp_path / "set", [6, 9, 7, 8]).glob("*/*.png"))
    pixels = np.array([np.asarray(PIL.Image.open(path), float).ravel() for path in paths])
    labels, row = np.array([path.parent.name for path in paths]), by_method(run(tmp_path / "set"))["l2"]
    accuracy = cross_val_score(KNeighborsClassifier(1), pixels, labels, cv=LeaveOneOut()).mean()
    precisions = [
        average_precision_score(
            labels[rest] == labels[one], -np.linalg.norm(pixels[rest] - pixels[one], axis=1)
        )
        for rest, one in LeaveOneOut().split(pixels)
    ]
    assert 0.3 < accuracy < 1
    assert (row["accuracy"], row["mean_average_precision"]) == pytest.approx((accuracy, np.mean(precisions)))
    assert row["chance"] == pytest.approx((6 * 5 + 9 * 8 + 7 * 6 + 8 * 7) / (30 * 29))
    assert row["low"] < accuracy < row["high"]


def test_a_race_gives_the_exhaustive_answers_as_far_as_it_goes(run, classes):
    methods = {"compressor": ["gzip", "bzip2", "zstd"], "baseline": ["l2", "l1", "thumbnail"]}
    whole, raced = run(classes, exhaustive=True, **methods), run(classes, budget=0.03, **methods)
    answers = {each.method: each.answers for each in whole.boards[0].standings}
    assert all(answers[each.method].startswith(each.answers) for each in raced.boards[0].standings)
    assert all(row["finalist"] and row["queries"] == 60 for row in whole.rows())
    assert min(row["queries"] for row in raced.rows()) == 6
    assert by_method(whole)[raced.rows()[0]["method"]]["tied_with_best"]
    assert not by_method(whole)["gzip"]["tied_with_best"]
    assert "A baseline wins" in repr(whole)


def test_a_wrong_query_costs_a_fraction_of_the_gallery(run, classes, counting_plugin):
    plugin, calls = counting_plugin
    (row,) = run(classes, compressor="mine", baseline="none", plugin=plugin, budget=0.001).rows()
    assert row["queries"] == 6 and row["accuracy"] < 0.6
    assert len(calls()) - 60 < 0.75 * 6 * 59


def test_the_compression_figures_are_zlibs(run, tmp_path, scene):
    images = [scene(seed) // 16 for seed in range(6)]
    row = by_method(run({"a": images[:3], "b": images[3:]}, compressor=zlib.compress))["zlib.compress"]
    sizes = [len(zlib.compress(image.tobytes())) for image in images]
    assert row["bits_per_pixel"] == pytest.approx(8 * sum(sizes) / (6 * 64 * 80))
    assert 0 < row["self_ncd"] < 0.2 and row["mb_per_second"] > 0 and not row["lossy"]


def test_a_compressor_that_quantises_first_is_marked_lossy(run, classes, plugin_file):
    plugin = plugin_file(
        "def prepare(self, x): return x // 64\ndef compress(self, x): return zlib.compress(x)"
    )
    assert by_method(run(classes, compressor="mine", plugin=plugin, images=4))["mine"]["lossy"]


def test_twins_are_never_hits(run, tmp_path, scene):
    twins = {name: [scene(seed), scene(seed)] for seed, name in enumerate("abc")}
    with pytest.raises(InputError, match="3 twins"):
        run(twins)
    dark, light = (np.full((8, 8), grey, np.uint8) for grey in (0, 200))
    result = run({"a": [dark, dark, light, dark + 9], "b": [dark + 1, light + 1, dark + 9]})
    assert by_method(result)["l2"]["accuracy"] == 0
    assert result.boards[0].gallery == 4


def test_two_classes_of_two_claim_nothing(run, tmp_path):
    result = run(draw_classes(tmp_path / "set", [2, 2], noise=1))
    assert by_method(result)["l2"]["accuracy"] == 1
    assert "No method is clearly better than chance" in repr(result)


def test_a_class_of_one_is_only_in_the_gallery(run, tmp_path):
    result = run(draw_classes(tmp_path / "set", [3, 3, 1]))
    assert (result.boards[0].gallery, result.rows()[0]["queries"]) == (7, 6)
    with pytest.raises(InputError, match="--task copies"):
        run(draw_classes(tmp_path / "lone", [1, 1, 1]))


def test_a_large_folder_is_sampled_by_whole_classes_before_it_is_read(run, tmp_path):
    folder = draw_classes(tmp_path / "wrapper" / "set", [12] * 8)
    result = run(folder.parent, images=40)
    (board,) = result.boards
    assert (board.gallery, board.classes, len(result.provenance.inputs)) == (40, 4, 40)
    assert "sampled from 96" in repr(result)
    assert board.fingerprint != run(folder, images=40, seed=1).boards[0].fingerprint


def test_splits_that_were_taken_for_classes_are_pointed_out(run, tmp_path):
    for split in ("train", "test"):
        draw_classes(tmp_path / "set" / split, [2, 2], seed=len(split))
    assert "taken to be test, train" in run(tmp_path / "set").notes[0]


def test_camera_photographs_are_shrunk_unless_a_size_is_given(run, scene):
    images = {name: [scene(seed + place, 600, 900) for seed in (0, 2)] for place, name in enumerate("ab")}
    result = run(images, compressor="none")
    assert {(each.width, each.height) for each in result.provenance.inputs} == {(387, 258)}
    assert "shrunk to at most 0.1 megapixels" in result.render("latex")
    assert "--prepare shrink" in result.boards[0].standings[0].command
    assert run(images, compressor="none", prepare="resize:size=600").provenance.inputs[0].width == 600


def test_a_plain_folder_is_scored_on_copies_from_every_suite(run, photos):
    result = run(photos, compressor="none", baseline="thumbnail")
    (board,), (thumbnail,) = result.boards, result.boards[0].standings
    right = {suite: thumbnail.right[np.array(board.suites) == suite].mean() for suite in set(board.suites)}
    assert (board.task, board.chance) == ("copies", pytest.approx(1 / 3))
    assert right.keys() == {"paper", "hard", "wild"} and right["paper"] > max(0.9, right["wild"])
    assert "data:image/jpeg" in result.render("html")


def test_a_copy_that_is_its_original_is_no_query(run, photos):
    assert len(run(photos, attack=["gamma:gamma=1", "mirror"]).boards[0].images) == 3


def test_a_class_cannot_be_found_by_its_shape(run, scene):
    pictures = [scene(seed, 80, 80) for seed in range(30)]
    images = {
        "upright": [each[:, :48] for each in pictures[:15]],
        "wide": [each[:48] for each in pictures[15:]],
    }
    result = run(images, compressor="jpeg", baseline="none")
    assert result.rows()[0]["low"] < 0.5 and "cut to 48x48" in result.boards[0].preparation


def test_a_damaged_file_is_named_and_costs_no_result(run, tmp_path):
    folder = draw_classes(tmp_path / "set", [3, 3, 1])
    for name in ("c0/0.png", "c2/0.png"):
        (folder / name).write_bytes(b"not a picture")
    result = run(folder)
    assert result.boards[0].gallery == 5 and "c0/0.png" in str(result.failures)


def test_bytes_are_classified_too(run):
    rng = np.random.default_rng(0)
    files = {name: [text + rng.bytes(50) for _ in range(4)] for name in "ab" for text in [rng.bytes(400)]}
    assert by_method(run(files, baseline=None))["gzip"]["accuracy"] == 1


def test_a_failure_costs_only_its_own_row(run, classes, plugin_file):
    plugin = plugin_file("def compress(self, data): return b'x' * (200 // (len(data) < 200))")
    result = run(classes, compressor=["mine", "gzip"], plugin=plugin, budget=0.01)
    assert [row["method"] for row in result.rows() if row["accuracy"] is None] == ["mine"]
    assert result.rows()[0]["method"] == "l2" and "zero" in result.failures[0].reason


def test_a_sweep_has_a_row_for_each_value_and_a_plot(run, classes):
    result = run(classes, compressor="gzip:level=1..3", baseline="thumbnail:size=2|8", images=20)
    assert len(result.rows()) == 5
    titles = {chart.title for chart in result.charts("sweep")}
    assert titles == {"gzip along level, on patterns", "thumbnail along size, on patterns"}


def test_merged_runs_are_the_joint_run(run, classes, tmp_path):
    def essence(result):
        return {each.method: (each.answers, each.tied_with_best) for each in result.boards[0].standings}

    moved = shutil.copytree(classes, tmp_path / "elsewhere")
    run(classes).save(old := tmp_path / "old.json")
    run(moved, compressor="zstd").save(new := tmp_path / "new.json")
    joint = essence(run(classes, compressor=["gzip", "zstd"]))
    assert essence(ncdbench.report([old, new])) == joint
    assert essence(run(moved, compressor="zstd", baseline="none", beside=old)) == joint
    run(classes, prepare="mirror").save(new)
    with pytest.raises(InputError, match="after mirror"):
        ncdbench.report([old, new])


def test_a_short_lucky_run_ranks_below_a_long_good_one():
    board = Board("set", "classes", "", 400, 400, False, 4, 0.25, "", list(range(400)))
    answers = {"lucky": "1" * 6, "fair": "1111111110" * 40, "good": "1" * 396 + "0" * 4, "poor": "0001" * 100}
    board.standings = [Standing(method, False, answers=each) for method, each in answers.items()]
    judge(board)
    assert [(each.method, each.tied_with_best) for each in board.standings] == [
        *(("good", True), ("fair", False), ("lucky", True), ("poor", False))
    ]


def test_several_folders_get_mean_ranks(run, classes, tmp_path):
    result = run([classes, draw_classes(tmp_path / "easy", [8, 8, 8], noise=30)])
    assert r"| l2\* | 1.0 |" in result.render("markdown") and "| gzip | 2.0 |" in result.render("markdown")


@pytest.mark.parametrize("options", [{"task": "faces"}, {"budget": 0}, {"images": 1}, {"suite": "wlid"}])
def test_bad_options_are_refused(run, classes, options):
    with pytest.raises(SpecError):
        run(classes, **options)


def test_the_command_shows_standings_and_ends_with_a_command_that_works(cli, classes):
    ran = cli("benchmark", classes, "-c", "gzip", "--baseline", "l2", "-j", 1, "-o", "a.tex", "-o", "a.png")
    assert "so far: patterns: l2" in ran.stderr
    program, *words = shlex.split(ran.stdout.splitlines()[-1])
    assert program == "ncdbench" and len(cli.rows(*words)) == 60
    latex = (cli.folder / "a.tex").read_text()
    assert r"\textbf{l2{*}}" in latex and r"\caption{patterns." in latex


def test_the_published_leaderboard_is_what_its_saved_result_says():
    root = Path(__file__).parents[2]
    tables = runpy.run_path(str(root / "benchmarks" / "leaderboard.py"))["tables"]
    result = ncdbench.report(root / "docs" / "leaderboard.json")
    assert (root / "docs" / "leaderboard.md").read_text(encoding="utf-8").endswith(tables(result))
    assert len(result.boards) == 6 and not result.thumbnails
