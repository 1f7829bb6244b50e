"""`patch` as a measure of similarity: normal, near 1 for unrelated images, and well below it for copies."""

import imagecodecs
import numpy as np
import PIL.Image
import pytest
from scipy import ndimage

from ncdbench.api import ncd_from_sizes
from ncdbench_plugins.attacks.filters import Mean, Median
from ncdbench_plugins.attacks.geometry import Banner, Border, Crop, CropCorner, Mirror, Resize, Rotate, Scale
from ncdbench_plugins.attacks.tone import Equalize, Gamma
from ncdbench_plugins.compressors.patch import Patch
from ncdbench_plugins.compressors.patch.preparation import without_frame


def distances(firsts, seconds, size=32):
    patch = Patch(size=size)
    firsts, seconds = ([patch.prepare(image) for image in images] for images in (firsts, seconds))
    joint = np.array([patch.bits_after(first, seconds) for first in firsts])
    return ncd_from_sizes(joint, np.c_[patch.bits_each(firsts)], np.array(patch.bits_each(seconds)))


def attacked(attack, images):
    return [attack.apply(image, np.random.default_rng(0)) for image in images]


def grey(path):
    with PIL.Image.open(path) as image:
        return np.asarray(image.convert("L"))


def clouds(seed, shape=(150, 220)):
    rng = np.random.default_rng(seed)
    field = sum(sigma * ndimage.gaussian_filter(rng.normal(size=shape), sigma) for sigma in (2, 5, 12))
    return np.clip(128 + 40 * field / field.std(), 0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def kodak(data):
    return [grey(path) for path in sorted((data / "kodak").glob("*.png"))]


@pytest.mark.parametrize("size", [32, 0])
def test_an_image_is_at_no_distance_from_itself(size):
    noise = np.random.default_rng(0).integers(0, 256, (112, 92), np.uint8)
    assert distances([noise, clouds(0)], [noise, clouds(0)], size).diagonal().max() < 0.02


def test_plain_images_attract_nothing():
    flat, sky = np.full((90, 120), 200, np.uint8), np.linspace(150, 200, 90 * 120).reshape(90, 120)
    page = np.full((300, 210), 255, np.uint8)
    page[30:270:6, 20:190] = np.random.default_rng(0).integers(0, 2, (40, 170)) * 255
    plain, scenes = [flat, sky.astype(np.uint8), page], [clouds(seed) for seed in range(4)]
    for found in distances(plain, scenes), distances(scenes, plain):
        assert 0.95 < found.min() <= found.max() < 1.01


def test_a_crop_at_full_size_costs_less_than_half_as_much_after_its_original():
    patch, image = Patch(size=0), clouds(0)
    crop = image[11:-20, 30:-7]
    assert patch.bits_after(image, [crop])[0] - patch.bits(image) < patch.bits(crop) / 2


@pytest.mark.parametrize("level", [0, 90, 255])
def test_a_frame_is_cut_off_exactly(level):
    image = clouds(0)
    np.testing.assert_array_equal(without_frame(np.pad(image, ((17,), (30,)), constant_values=level)), image)


def test_a_plain_sky_and_a_backdrop_are_not_frames():
    landscape = clouds(0)
    landscape[:40] = 255
    rows, columns = np.ogrid[-75:75, -110:110]
    ball = np.where(np.hypot(rows, columns) < 60, clouds(1), 255).astype(np.uint8)
    assert without_frame(landscape).shape == without_frame(ball).shape == (150, 220)


def test_thumbnails_keep_their_proportions_and_ignore_exposure():
    patch, image = Patch(), clouds(0, (200, 450)) // 2
    assert patch.prepare(image).shape == (21, 48)
    assert np.abs(patch.prepare(image).astype(int) - patch.prepare(2 * image)).max() <= 1


def test_size_zero_keeps_every_pixel():
    image = np.pad(clouds(0), 10)
    np.testing.assert_array_equal(Patch(size=0).prepare(image), image)


def test_kodak_is_no_larger_than_in_jpeg_ls(kodak):
    theirs = sum(8 * len(imagecodecs.jpegls_encode(image)) for image in kodak)
    assert sum(Patch(size=0).bits_each(kodak)) < theirs


def test_unrelated_photographs_lie_in_a_narrow_band(kodak):
    unrelated = distances(kodak, kodak)[~np.eye(len(kodak), dtype=bool)]
    assert 0.94 < unrelated.min() <= unrelated.max() < 1.01


@pytest.mark.parametrize("attack", [Mean(), Median()], ids=repr)
def test_filtered_copies_of_lena_and_barbara_are_far_nearer_their_own(data, attack):
    originals = [grey(data / "classic" / name) for name in ("lena.png", "barbara.png")]
    found = distances(originals, attacked(attack, originals))
    assert found.diagonal().max() + 0.3 < found[::-1].diagonal().min()


@pytest.mark.parametrize(
    "attack",
    [
        Crop(fraction=0.17),
        CropCorner(fraction=0.25, keep="top-right"),
        Rotate(degrees=-17),
        Mirror(),
        Banner(place="middle", grey=0),
        Border(fraction=0.2, grey=100),
        Gamma(gamma=2.2),
        Equalize(),
        Scale(factor=0.2),
        Resize(width=300, height=300),
    ],
    ids=repr,
)
def test_copies_find_their_originals_in_either_order(kodak, attack):
    originals = kodak[12::2]
    copies = attacked(attack, originals)
    for found in distances(originals, copies), distances(copies, originals).T:
        assert found.argmin(axis=0).tolist() == list(range(len(originals)))


def test_faces_are_retrieved_better_than_by_pixel_distance(data):
    faces = [
        grey(data / "orl" / f"s{subject}" / f"{n}.pgm") for subject in range(31, 41) for n in range(1, 11)
    ]
    queries, candidates = faces[::10], [face for index, face in enumerate(faces) if index % 10]
    l1 = np.array([[np.abs(face.astype(int) - query).sum() for query in queries] for face in candidates])

    def correct(found):
        return (found.argsort(axis=0)[:9] // 9 == np.arange(len(queries))).sum()

    assert correct(distances(candidates, queries)) >= correct(l1) + 5
