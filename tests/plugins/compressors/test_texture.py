import io
import math
from fractions import Fraction

import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import ncdbench
from ncdbench.api import NcdbenchError, ncd_from_sizes
from ncdbench_plugins.compressors.texture import Texture
from ncdbench_plugins.compressors.texture.patterns import ALPHABET, COLUMNS

TEXTURE = Texture()
seeded = settings(max_examples=12, deadline=None, derandomize=True, database=None)


@st.composite
def images(draw):
    shape = (draw(st.integers(1, 300)), draw(st.integers(1, 300)), *draw(st.sampled_from([(), (3,)])))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return rng.integers(0, draw(st.sampled_from([1, 2, 256])), shape, np.uint8)


def is_reached(stream, bits):
    return abs(8 * len(stream) - bits) <= 16


@seeded
@given(images(), st.sampled_from([0, 16, 224]))
def test_a_stream_holds_the_prepared_image_in_the_reported_size(image, size):
    texture = Texture(size=size)
    prepared = texture.prepare(image)
    stream = texture.encode(prepared)
    assert np.array_equal(texture.decode(stream, prepared.shape), prepared)
    assert is_reached(stream, texture.bits(prepared))


@seeded
@given(images(), images())
def test_a_stream_holds_a_pair_in_the_reported_size(first, second):
    first, second = TEXTURE.prepare(first), TEXTURE.prepare(second)
    stream = TEXTURE.encode_after(first, second)
    assert np.array_equal(TEXTURE.decode_after(stream, first.shape, second.shape), (first, second))
    assert is_reached(stream, TEXTURE.bits_after(first, [second])[0])


def test_a_size_is_the_product_of_krichevsky_trofimov_chances():
    # 7 is new, 7 has been seen once in one, and 215 never in two.
    chance = Fraction(1, 216) * Fraction(3, 218) * Fraction(1, 220)
    patterns = np.repeat(np.array([[7], [7], [215]], np.uint8), COLUMNS, axis=1)
    assert TEXTURE.bits(patterns) == pytest.approx(-COLUMNS * math.log2(chance))


def test_a_source_of_known_entropy_costs_its_entropy():
    patterns = np.random.default_rng(0).integers(0, 32, (12_000, COLUMNS), np.uint8)
    assert 5 < TEXTURE.bits(patterns) / patterns.size < 5.1


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 9])
def test_a_block_of_pairs_is_each_pair_counted_together(count):
    rng = np.random.default_rng(count)
    prepared = [rng.integers(0, ALPHABET, (20 + n, COLUMNS), np.uint8) for n in range(count)]
    tables = [TEXTURE.table(each) for each in prepared]
    together = [[TEXTURE.bits(np.vstack([a, b])) for b in prepared] for a in prepared[:3]]
    assert TEXTURE.joint_bits(tables[:3], tables).tolist() == together


def test_a_cut_stream_is_refused():
    prepared = TEXTURE.prepare(material("blobs", 0))
    with pytest.raises(NcdbenchError, match="damaged"):
        TEXTURE.decode(TEXTURE.encode(prepared)[:-100], prepared.shape)


@pytest.mark.parametrize("pixels", [np.zeros((7, 9), np.uint8), np.full((7, COLUMNS), 255, np.uint8)])
def test_pixels_that_were_not_prepared_are_refused(pixels):
    with pytest.raises(NcdbenchError, match="output of its `prepare`"):
        TEXTURE.bits(pixels)


@pytest.mark.parametrize("size", [-1, 15, 2049])
def test_a_size_out_of_range_is_refused(size):
    with pytest.raises(NcdbenchError, match="size must be"):
        Texture(size=size)


MATERIALS = {
    "blobs": lambda noise: ndimage.gaussian_filter(noise, 3),
    "sand": lambda noise: ndimage.gaussian_filter(noise, 1),
    "grain": lambda noise: ndimage.gaussian_filter(noise, (1, 8)),
    "veins": lambda noise: abs(ndimage.gaussian_filter(noise, 4)),
    "ridges": lambda noise: -abs(ndimage.gaussian_filter(noise, 4)),
    "spots": lambda noise: np.tanh(60 * ndimage.gaussian_filter(noise, 3)),
}


def material(name, seed, side=240):
    field = MATERIALS[name](np.random.default_rng(seed).normal(size=(side, side)))
    return np.clip(128 + 35 * (field - field.mean()) / field.std(), 0, 255).astype(np.uint8)


def distances(query, gallery, texture=TEXTURE):
    query, *gallery = (texture.prepare(image) for image in (query, *gallery))
    joint = np.array(texture.bits_after(query, gallery))
    return ncd_from_sizes(joint, texture.bits(query), np.array(texture.bits_each(gallery)))


def resized(image, factor):
    return np.asarray(PIL.Image.fromarray(image).resize((round(len(image) * factor),) * 2))


def as_jpeg(image):
    PIL.Image.fromarray(image).save(file := io.BytesIO(), "JPEG", quality=75)
    return np.asarray(PIL.Image.open(file))


VIEWS = {
    "turned": lambda wide: ndimage.rotate(wide, 37, reshape=False)[50:-50, 50:-50],
    "mirrored": lambda wide: wide[:240, 239::-1],
    "closer": lambda wide: wide[:200, :200],
    "farther": lambda wide: resized(wide[:290, :290], 240 / 290),
    "shrunk": lambda wide: resized(wide[:240, :240], 0.75),
    "enlarged": lambda wide: resized(wide[:240, :240], 5),
    "dim": lambda wide: wide[:240, :240] // 3,
    "gamma": lambda wide: (255 * (wide[:240, :240] / 255) ** 0.6).astype(np.uint8),
    "lit from one side": lambda wide: (wide[:240, :240] * np.linspace(0.4, 1, 240)).astype(np.uint8),
    "jpeg": lambda wide: as_jpeg(wide[:240, :240]),
}


@pytest.mark.parametrize("view", VIEWS)
def test_another_piece_of_a_material_is_nearest_in_any_view(view):
    gallery = [material(name, 0) for name in MATERIALS]
    nearest = [distances(VIEWS[view](material(name, 1, 340)), gallery).argmin() for name in MATERIALS]
    assert nearest == list(range(len(MATERIALS)))


def test_at_the_original_scale_a_small_crop_finds_its_material():
    gallery = [material(name, 0, 400) for name in MATERIALS]
    nearest = [distances(material(name, 1, 128), gallery, Texture(size=0)).argmin() for name in MATERIALS]
    assert nearest == list(range(len(MATERIALS)))


def test_colour_parts_what_grey_cannot():
    def tinted(seed, tint):
        return (material("blobs", seed)[..., None] * tint).astype(np.uint8)

    red, green = (1, 0.6, 0.6), (0.6, 0.8, 0.6)
    same_pixels, same_colour = distances(tinted(0, red), [tinted(0, green), tinted(1, red)])
    assert same_colour < same_pixels


def test_a_grey_picture_is_the_same_in_three_channels():
    grey = material("veins", 0)
    assert np.array_equal(TEXTURE.prepare(np.dstack([grey] * 3)), TEXTURE.prepare(grey))


def test_flat_images_are_alike_whatever_their_size_and_grey():
    flats = [
        np.full(shape, grey, np.uint8) for shape, grey in [((1, 1), 0), ((90, 700), 77), ((999, 5), 255)]
    ]
    first, *others = map(TEXTURE.prepare, flats)
    assert all(np.array_equal(first, other) for other in others)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [3, 28, 224, 500])
def test_hard_edges_between_black_and_white_give_no_invalid_arithmetic(side):
    dots = 255 * np.random.default_rng(0).integers(0, 2, (side, side, 3), np.uint8)
    assert all(TEXTURE.prepare(image).max() < ALPHABET for image in (dots, dots[..., 0]))


def test_every_layout_gives_one_distance():
    pair = [material("sand", 0), material("grain", 0)[:100]]
    layouts = ["sequence", "horizontal", "vertical", "interleave"]
    result = ncdbench.distance(pair, compressor="texture", concat=layouts, cache=False)
    assert {round(float(matrix.values[0][1]), 9) for matrix in result.matrices} == {
        round(distances(pair[0], pair[1:])[0], 9)
    }
