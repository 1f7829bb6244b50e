import os

import numpy as np
import PIL.Image
import pytest

import ncdbench
from ncdbench.api import Attack
from ncdbench.errors import InputError, SpecError


def greys(*levels):
    return [np.array([[level, level + 1]], np.uint8) for level in levels]


def test_retrieval_worked_by_hand_with_unequal_classes():
    classes = {"dark": greys(0, 10, 120), "light": greys(200, 100)}
    (score,) = ncdbench.retrieval(classes, compressor="none", baseline="l1").scores
    assert [(each.correct, each.total) for each in score.classes] == [(1, 2), (0, 1)]
    assert score.mean_average_precision == pytest.approx(((1 + 2 / 3) / 2 + 1 / 2) / 2)
    (second,) = ncdbench.retrieval(classes, compressor="none", baseline="l1", reference=2).scores
    (both,) = ncdbench.retrieval(classes, compressor="none", baseline="l1", reference="all").scores
    assert (second.correct, both.correct, both.total) == (2, 3, 6)
    with pytest.raises(SpecError, match="class light"):
        ncdbench.retrieval(classes, reference=3)


def test_a_method_that_ties_everything_scores_nothing(scene):
    classes = {name: [scene(3 * index + n) for n in range(3)] for index, name in enumerate("ab")}
    (score,) = ncdbench.retrieval(classes, compressor=lambda data: data, baseline="none").scores
    assert (score.correct, score.ties) == (0, 8)
    options = {"transform": "direct", "attack": "mean", "baseline": "none"}
    (score,) = ncdbench.robustness(classes["a"], compressor=lambda data: data, **options).scores
    assert (score.correct, score.ties) == (0, 3)


@pytest.mark.parametrize("order", ["candidate-first", "reference-first"])
def test_the_order_says_which_image_is_coded_first(scene, order):
    classes = {"a": [scene(0), scene(0) // 2 * 2], "b": [scene(1), scene(2)]}
    (score,) = ncdbench.retrieval(classes, compressor="fcm", baseline="none", order=order).scores
    pair = classes["a"] if order == "reference-first" else classes["a"][::-1]
    assert score.classes[0].ranking.hits[0].distance == ncdbench.ncd(*pair, "fcm")


def test_pixel_norms_on_orl(data):
    result = ncdbench.retrieval(data / "orl", compressor="none", baseline=["l1", "l2"])
    assert [score.correct for score in result.scores] == [253, 248]
    assert "2 stray files" in result.notes[0]


def test_robustness_shows_baselines_and_counts_distractors(photos, scene):
    result = ncdbench.robustness(
        photos, attack=["mean", "crop:pixels=2+jpeg"], samples=8, distractors=[scene(0), scene(9)]
    )
    assert [score.label for score in result.scores] == [
        *("fpaq0f horizontal rotate", "patch", "l1", "l2", "thumbnail", "phash")
    ]
    assert (result.distractors, result.scores[1].correct, result.scores[1].total) == (1, 6, 6)
    assert all(score.cpu_seconds > 0 for score in result.scores)


def test_a_distractor_can_win(scene):
    options = {"compressor": "none", "baseline": "l1", "attack": "mirror"}
    (score,) = ncdbench.robustness(scene(0), distractors=scene(0)[:, ::-1], **options).scores
    assert (score.correct, score.trials[0].misses[0].taken_for) == (0, "image 2")


def test_an_attack_that_does_not_fit_is_left_out_and_named(photos):
    options = {"compressor": "none", "baseline": "l1"}
    result = ncdbench.robustness(photos, attack=["crop:pixels=48", "mean"], **options)
    assert [row["correct"] for row in result.rows()] == [None, 3]
    assert (result.scores[0].correct, result.scores[0].total, result.failures) == (3, 3, [])
    assert "nothing is left" in result.notes[0]
    assert "left out: crop:pixels=48" in repr(result) and "failed" not in repr(result)
    nothing = ncdbench.robustness(photos, attack="crop:pixels=48", **options)
    assert nothing.failures and nothing.scores[0].correct is None


def test_an_attack_that_crashes_is_a_failure_that_spares_the_total(photos):
    class Broken(Attack):
        name = "broken"

        def apply(self, image, rng):
            raise IndexError

    result = ncdbench.robustness(photos, compressor="none", baseline="l1", attack=[Broken(), "mean"])
    assert (result.scores[0].correct, result.failures[0].method) == (3, "broken")


def test_repeating_an_attack_does_not_narrow_the_interval(photos):
    attacks = [f"gamma:gamma=1.{n:03}" for n in range(1, 21)]
    (score,) = ncdbench.robustness(photos, compressor="none", baseline="l1", attack=attacks).scores
    assert (score.correct, score.trials[0].outcomes) == (60, [True] * 3)
    assert score.interval == pytest.approx((0.025 ** (1 / 3), 1), abs=1e-4)


def test_noise_follows_the_seed(scene):
    def vector(seed):
        return ncdbench.signature(
            scene(0), compressor="zstd", prepare="noise", samples=3, seed=seed, cache=False
        ).rows()

    assert vector(1) == vector(1) != vector(2)


def test_every_damaged_image_is_named(photos):
    (photos / "0.png").write_bytes(b"")
    (photos / "2.png").write_text("<html>")
    with pytest.raises(InputError, match=r"0\.png is an empty file\n.*2\.png is damaged"):
        ncdbench.robustness(photos)


@pytest.mark.parametrize("method", [{}, {"baseline": "phash"}, {"baseline": "thumbnail"}])
def test_match_finds_a_copy_and_says_when_nothing_is_close(photos, scene, method, monkeypatch):
    monkeypatch.setattr("ncdbench.tasks.match.ranking._GALLERY_AT_ONCE", 2)
    copy, stranger = ncdbench.match([scene(2)[1:-1, 1:-1] // 2, scene(77)], photos, **method).rankings
    assert [(hit.image[-5:], hit.good) for hit in copy.hits[:1]] == [("2.png", True)]
    assert [hit.good for hit in copy.hits[1:] + stranger.hits] == [False] * 5


def test_a_second_query_leaves_the_gallery_alone_but_a_changed_file_is_noticed(photos, scene, monkeypatch):
    monkeypatch.setattr("ncdbench.inputs.loader._SETTLED_SECONDS", 0)
    ncdbench.match(scene(0), photos)
    with monkeypatch.context() as no_decoding:
        no_decoding.delattr("ncdbench.inputs.images._from_file")
        assert not any(row["close"] for row in ncdbench.match(np.zeros((9, 9), np.uint8), photos).rows())
    before = (photos / "2.png").stat()
    PIL.Image.fromarray(scene(50)).save(photos / "2.png")
    os.utime(photos / "2.png", ns=(before.st_atime_ns, before.st_mtime_ns))
    best = ncdbench.match(scene(50) // 2, photos).rows()[0]
    assert (best["match"][-5:], best["close"]) == ("2.png", True)


def test_totals_are_rows_of_their_own_from_python_the_command_and_a_saved_result(photos, cli):
    given = ["-c", "none", "--baseline", "l1", "-a", "mean", "-a", "median", "-o", "r.json", "-o", "r.csv"]
    (row,) = cli.rows("robustness", photos, *given, "--totals")
    assert (row["method"], row["correct"], row["total"], row["accuracy"]) == ("l1", "6", "6", "1.0")
    assert float(row["low"]) == pytest.approx(0.025 ** (1 / 3), abs=1e-4) and float(row["cpu_seconds"]) > 0
    saved = ncdbench.report(cli.folder / "r.json")
    assert {key: str(value) for key, value in saved.rows(totals=True)[0].items()} == row
    assert saved.render("csv", totals=True).encode() == (cli.folder / "r.csv").read_bytes()
    assert [each["attack"] for each in saved.rows()] == ["mean", "median"]
