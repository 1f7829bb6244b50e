from importlib import metadata

import cv2
import imagehash
import numpy as np
import PIL.Image
import pytest

from ncdbench.api import Baseline
from ncdbench.components.registry import Registry
from ncdbench.errors import SpecError
from ncdbench_plugins.baselines.blocks import cosine_distances
from ncdbench_plugins.resampling import shrink


def baseline(spec):
    if library := {"lbp": "skimage", "pdq": "pdqhash"}.get(spec.partition(":")[0]):
        pytest.importorskip(library)
    return Registry().choose(Baseline, spec).component


def between(spec, first, second):
    method = baseline(spec)
    return method.distance(method.prepare(first), method.prepare(second))


def blobs(seed):
    coarse = np.random.default_rng(seed).integers(0, 256, (30, 40), np.uint8)
    return np.asarray(PIL.Image.fromarray(coarse).resize((240, 180), PIL.Image.Resampling.BICUBIC))


@pytest.mark.parametrize(
    ("name", "expected"), [("l1", 102.5), ("l2", np.sqrt((200**2 + 5**2) / 2)), ("thumbnail", 2)]
)
def test_baselines_worked_by_hand(name, expected):
    first, second = (np.array([row], np.uint8) for row in ([0, 105], [200, 100]))
    assert between(name, first, second) == pytest.approx(expected, abs=0.01)


def test_a_block_of_cosines_is_each_one_to_the_last_bit():
    vectors = np.random.default_rng(0).normal(size=(200, 256))
    vectors = list(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    expected = [[max(0.0, round(1 - float(a @ b), 12)) for b in vectors] for a in vectors]
    assert cosine_distances(vectors, vectors).tolist() == expected


def test_phash_is_imagehashs(scene):
    a, b = (imagehash.phash(PIL.Image.fromarray(scene(seed))) for seed in (0, 1))
    assert between("phash", scene(0), scene(1)) == a - b


def test_pdq_is_pdqhashs_and_can_undo_a_turn(scene):
    pdqhash = pytest.importorskip("pdqhash")
    first, second = (np.dstack([scene(seed + band) for band in range(3)]) for seed in (0, 3))
    differing = np.count_nonzero(pdqhash.compute(first)[0] != pdqhash.compute(second)[0])
    assert between("pdq", first, second) == differing
    # Meta counts hashes within 31 bits as a match.
    turned = np.rot90(blobs(0))
    assert between("pdq:dihedral=true", blobs(0), turned) <= 31 < between("pdq", blobs(0), turned)


def test_lbp_is_the_hellinger_distance_of_scikit_images_patterns(scene):
    feature = pytest.importorskip("skimage.feature")

    def shares(image):
        patterns = [(feature.local_binary_pattern(image, 8 * r, r, "uniform"), 8 * r + 2) for r in (1, 2, 3)]
        return np.concatenate([np.histogram(each, n, (0, n), density=True)[0] for each, n in patterns]) / 3

    expected = np.linalg.norm(np.sqrt(shares(scene(0))) - np.sqrt(shares(blobs(1)))) / np.sqrt(2)
    assert between("lbp", scene(0), blobs(1)) == pytest.approx(expected)


def test_sift_finds_a_turned_crop_with_as_many_inliers_as_opencvs_own_recipe():
    original = blobs(0)
    copy = np.asarray(PIL.Image.fromarray(original).rotate(40, PIL.Image.Resampling.BICUBIC))[20:, 30:]
    (here, ours), (there, theirs) = (
        cv2.SIFT.create(400).detectAndCompute(image.copy(), None) for image in (copy, original)
    )
    good = [a for a, b in cv2.BFMatcher().knnMatch(ours, theirs, 2) if a.distance < 0.75 * b.distance]
    places = np.float32([(here[match.queryIdx].pt, there[match.trainIdx].pt) for match in good])
    inliers = cv2.findHomography(places[:, 0], places[:, 1], cv2.RANSAC, 5.0)[1].sum()
    assert inliers > 50
    assert 1 / between("sift", original, copy) - 1 == pytest.approx(inliers, rel=0.03)
    assert 1 / between("sift", blobs(1), copy) - 1 < 8


def test_sift_keeps_no_more_points_than_asked_on_a_regular_pattern():
    assert len(baseline("sift:points=20").prepare(np.tile(blobs(0)[:16, :16], (15, 15)))) == 20


@pytest.mark.parametrize("spec", ["thumbnail", "phash", "pdq", "pdq:dihedral=true", "lbp", "sift"])
def test_a_block_is_its_pairs_whatever_the_images(spec):
    method = baseline(spec)
    images = [blobs(0), blobs(0)[9:, 9:], blobs(1), np.full((40, 50), 9, np.uint8), blobs(2)[:1, :1]]
    ready = [method.prepare(image) for image in images]
    block = method.distance_matrix(ready[:4], ready)
    assert block.tolist() == [[method.distance(a, b) for b in ready] for a in ready[:4]]


@pytest.mark.parametrize("name", ["phash", "pdq", "lbp", "sift"])
def test_grey_saved_as_colour_is_described_as_grey(name):
    method = baseline(name)
    assert np.array_equal(method.prepare(np.dstack([blobs(0)] * 3)), method.prepare(blobs(0)))


def test_large_images_shrink_in_proportion():
    assert shrink(np.zeros((1000, 4000, 3), np.uint8), 0.01).shape == (50, 200, 3)
    assert shrink(np.zeros((1, 4000), np.uint8), 0.001).shape == (1, 1000)


def test_the_default_baselines_are_the_four_cheap_ones():
    assert [each.label for each in Registry().select(Baseline, None)] == ["l1", "l2", "thumbnail", "phash"]


@pytest.mark.parametrize("name", ["lbp", "pdq", "embedding"])
def test_a_missing_library_names_its_extra(name, monkeypatch):
    def missing(library):
        raise metadata.PackageNotFoundError(library)

    registry = Registry()
    monkeypatch.setattr(metadata, "distribution", missing)
    with pytest.raises(SpecError, match=rf'pip install "\.\[{name}\]"'):
        registry.choose(Baseline, name)
