"""Scores that must not come from anything but what the images show."""

import hashlib
import zlib
from dataclasses import dataclass

import numpy as np
import PIL.Image
import pytest

import ncdbench
from ncdbench.api import Attack, ByteCompressor
from ncdbench.errors import InputError, NcdbenchError
from ncdbench.inputs.item import Item
from ncdbench.runs.scores.shapes import common_shape


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(96, 160, shape, np.uint8)


def test_a_twin_is_neither_a_hit_nor_a_second_chance_of_one(scene):
    options = {"compressor": "none", "baseline": "l1", "reference": "all"}
    classes = {"a": [scene(0), scene(1), scene(2)], "b": [scene(3), scene(4)]}
    once = ncdbench.retrieval(classes, **options)
    twice = ncdbench.retrieval({name: [each[0], *each, each[1]] for name, each in classes.items()}, **options)
    assert (twice.rows(), twice.scores[0].interval) == (once.rows(), once.scores[0].interval)
    assert "another of its class: 4" in twice.notes[0]
    with pytest.raises(InputError, match="no class has two different images"):
        ncdbench.retrieval({"a": [scene(0)] * 2, "b": [scene(1)] * 2}, **options)


@pytest.mark.parametrize(
    ("other", "input"), [((48, 32), "grey"), ((64, 96), "grey"), ((48, 32, 3), "colour")]
)
def test_classes_that_differ_only_in_shape_are_retrieved_by_chance(other, input):
    shapes = {"a": (32, 48, *other[2:]), "b": other}
    classes = {name: [noise([ord(name), n], *shape) for n in range(10)] for name, shape in shapes.items()}
    result = ncdbench.retrieval(
        classes, compressor=["jpeg", "bzip2"], baseline="none", reference="all", input=input, jobs=1
    )
    assert all(score.correct < 0.65 * score.total for score in result.scores)
    assert "differ in shape" in result.notes[0]


@dataclass(frozen=True)
class Forget(Attack):
    """Leaves nothing of the image but its shape, or nearly that."""

    name = "forget"
    trim: int = 0

    def apply(self, image, rng):
        return noise(rng, image.shape[0] - self.trim, image.shape[1] - self.trim)


def test_copies_that_keep_only_their_shape_are_recognised_by_chance():
    originals = [noise(n, 40 + 2 * n, 140 - 2 * n) for n in range(48)]
    options = {"compressor": "jpeg", "transform": ["direct", "rotate"], "samples": 8, "baseline": "none"}
    result = ncdbench.robustness(originals, attack=[Forget(), Forget(2)], jobs=1, **options)
    # Chance gives one of the 48, and more than five under once in a thousand times.
    assert [trial.correct <= 5 for score in result.scores for trial in score.trials] == [True] * 4


def test_true_copies_are_still_found_among_distractors_of_any_shape(scene):
    originals = [scene(0, 48, 64), scene(1, 64, 48), scene(2, 300, 200)]
    options = {"compressor": "lzma", "transform": "direct", "baseline": "l1", "attack": "crop:pixels=2"}
    result = ncdbench.robustness(originals, distractors=[scene(3, 1, 9), scene(4, 900, 2)], jobs=1, **options)
    assert [score.correct for score in result.scores] == [3, 3]


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        ([(512, 768), (768, 512)], (512, 512)),
        ([(200, 200)] * 19 + [(120, 240)], (200, 200)),
        ([(300, 400), (300, 400), (16, 16)], (300, 400)),
    ],
)
def test_a_few_small_images_do_not_set_the_shape(shapes, expected):
    assert common_shape([Item("", "", shape, None) for shape in shapes]) == expected


@pytest.fixture
def digest():
    def digest(data):  # Local, so that workers are sent its code.
        return hashlib.sha256(data).digest() + b"!" * (sum(data) % 3)

    return digest


@pytest.mark.parametrize(
    "run",
    [
        lambda photos, **given: ncdbench.distance(photos, **given),
        lambda photos, **given: ncdbench.normality(photos, concat="vertical", **given),
        lambda photos, **given: ncdbench.screen(photos, transform="direct", **given),
        lambda photos, **given: ncdbench.signature(photos, samples=3, **given),
        lambda photos, **given: ncdbench.robustness(photos, attack="mean", baseline="none", **given),
        lambda photos, **given: ncdbench.retrieval({"a": photos, "b": photos}, baseline="none", **given),
    ],
)
def test_a_size_that_ignores_the_input_is_a_failure(photos, run, digest):
    (failure,) = run(photos, compressor=digest, jobs=1).failures
    assert "ignores its input" in failure.reason


def test_a_size_that_ignores_the_input_is_an_error_in_process(scene, digest):
    with pytest.raises(NcdbenchError, match="digest: its size ignores its input"):
        ncdbench.ncd(scene(0), scene(1), digest)


class Coarse(ByteCompressor):
    name = "coarse"

    def prepare(self, image):
        return np.asarray(PIL.Image.fromarray(image).resize((8, 8))) // 32

    def compress(self, data):

        return zlib.compress(data)


class Fussy(ByteCompressor):
    name = "fussy"

    def compress(self, data):
        assert len(data) <= 8
        return data


@pytest.mark.filterwarnings("ignore:fussy")
@pytest.mark.parametrize("compressor", ["gzip", Coarse(), Fussy()])
def test_like_sizes_alone_fail_no_compressor(compressor):
    pair = [np.array([[0, 9], [9, n]], np.uint8) for n in (0, 255)]
    assert not ncdbench.distance(pair, compressor=compressor, jobs=1).failures
    assert np.isfinite(ncdbench.ncd(pair[0], pair[0], compressor))
