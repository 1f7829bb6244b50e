"""`patch` is a real code: its streams decode exactly, at the length that it reports."""

import contextlib
import math
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from ncdbench.api import NcdbenchError
from ncdbench_plugins.compressors.patch import Patch, ncdbench_compressors
from ncdbench_plugins.compressors.patch.channel import Channel

SIZES = pytest.mark.parametrize("patch", [Patch(), Patch(size=0)], ids=["default", "lossless"])
JOINS = {
    "horizontal": np.hstack,
    "vertical": np.vstack,
    "interleave": lambda pair: np.stack(pair, axis=1).reshape(-1, pair[0].shape[1]),
}


def picture(kind, shape, seed=0):
    noise = np.random.default_rng(seed).integers(0, 256, shape, np.uint8)
    if kind == "smooth":
        return np.clip(ndimage.gaussian_filter(noise - 127.5, 2) * 4 + 128, 0, 255).astype(np.uint8)
    if kind == "specks":
        return np.where(noise > 250, 255, 0).astype(np.uint8)
    return {"noise": noise, "flat": np.full(shape, seed % 256, np.uint8), "binary": noise // 128 * 255}[kind]


pictures = st.builds(
    picture,
    st.sampled_from(["smooth", "noise", "flat", "binary", "specks"]),
    st.tuples(st.integers(1, 60), st.integers(1, 60)),
    st.integers(0, 999),
)


def assert_real(patch, *images):
    shapes = [image.shape for image in images]
    if len(images) == 1:
        stream, bits = patch.encode(*images), patch.bits(*images)
        decoded = [patch.decode(stream, *shapes)]
    else:
        stream, [bits] = patch.encode_after(*images), patch.bits_after(images[0], images[1:])
        decoded = patch.decode_after(stream, *shapes)
    for found, image in zip(decoded, images, strict=True):
        np.testing.assert_array_equal(found, image, strict=True)
    assert -1e-6 <= len(stream) - bits / 8 <= 1.01


def test_the_hook_offers_patch():
    assert ncdbench_compressors() == [Patch]


def test_listing_the_plugin_does_not_load_numba():
    code = "import sys, ncdbench_plugins.compressors.patch; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("size", [-1, 1, 7, 1025])
def test_bad_sizes_are_refused(size):
    with pytest.raises(NcdbenchError, match="size must be"):
        Patch(size=size)


@SIZES
@given(image=pictures)
def test_any_image_round_trips(patch, image):
    assert_real(patch, image)


@SIZES
@given(first=pictures, second=pictures)
def test_any_pair_round_trips(patch, first, second):
    assert_real(patch, first, second)


@SIZES
@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 1), (1, 5000), (5000, 1), (2, 3000)])
def test_extreme_shapes_round_trip(patch, shape):
    image = picture("noise", shape)
    assert_real(patch, image)
    assert_real(patch, image, image.T)
    assert_real(patch, patch.prepare(image), patch.prepare(image.T))


@SIZES
@pytest.mark.parametrize(
    "edit",
    [np.fliplr, np.rot90, lambda x: x[9:, 14:], lambda x: ndimage.rotate(x, 12, reshape=False)],
    ids=["mirror", "quarter-turn", "crop", "rotation"],
)
def test_warped_pairs_round_trip_and_save_bits(patch, edit):
    image = ndimage.zoom(picture("smooth", (45, 60)), 2, order=1)
    first, second = patch.prepare(image), patch.prepare(edit(image))
    assert_real(patch, first, second)
    assert patch.bits_after(first, [second])[0] < patch.bits(first) + 0.85 * patch.bits(second)


@SIZES
@pytest.mark.parametrize("join", JOINS.values(), ids=JOINS)
def test_an_image_joined_with_itself_costs_little_more(patch, join):
    image = patch.prepare(picture("smooth", (60, 81)))
    assert_real(patch, join([image, image]))
    assert patch.bits(join([image, image])) < 1.02 * patch.bits(image)


@SIZES
def test_strided_and_read_only_images_are_coded_like_their_copies(patch):
    image = picture("smooth", (70, 90))[::-2, ::3].T
    image.flags.writeable = False
    copy = image.copy()
    assert patch.encode_after(image, image[1:]) == patch.encode_after(copy, copy[1:])
    np.testing.assert_array_equal(patch.prepare(image), patch.prepare(copy))


@SIZES
def test_sizes_do_not_depend_on_the_batch(patch):
    first = patch.prepare(picture("smooth", (40, 50)))
    seconds = [patch.prepare(picture("smooth", (40, 50), seed % 3)[seed % 7 :]) for seed in range(70)]
    assert patch.bits_after(first, seconds) == [patch.bits_after(first, [each])[0] for each in seconds]
    assert patch.bits_after(first, []) == []


def test_the_rate_is_near_the_entropy_of_a_known_source():
    """Each pixel is the one above plus a rounded Gaussian step."""
    steps = np.rint(np.random.default_rng(0).normal(0, 3, (60, 600)))
    image = np.clip(128 + steps.cumsum(axis=0), 0, 255).astype(np.uint8)
    entropy = math.log2(2 * math.pi * math.e * (9 + 1 / 12)) / 2
    assert entropy < Patch(size=0).bits(image) / image.size < entropy + 0.2


@given(numbers=st.lists(st.integers(-(2**38), 2**38), max_size=12))
def test_header_numbers_round_trip(numbers):
    writer = Channel.writer(0)
    assert [writer.signed(number, 4) for number in numbers] == numbers
    reader = Channel.reader(writer.written())
    assert [reader.signed(0, 4) for _ in numbers] == numbers


@SIZES
def test_a_stream_cut_short_is_refused(patch):
    image = picture("noise", (20, 30))
    for stream in b"", patch.encode(image)[:100]:
        with pytest.raises(NcdbenchError, match="damaged"):
            patch.decode(stream, image.shape)


def exercise_every_index():
    """Codes odd shapes, and decodes their streams with bytes changed, missing or made up."""
    rng = np.random.default_rng(0)
    for patch in Patch(), Patch(size=0):
        for shape in (1, 1), (1, 9), (9, 1), (2, 2), (6, 130), (26, 40), (64, 64):
            first = picture("smooth", shape)
            second = first[shape[0] // 8 :, ::-1]
            assert_real(patch, first, second)
            assert_real(patch, first, first.T)
            stream = patch.encode_after(first, second)
            damaged = [b"\xff" * len(stream), bytes(len(stream)), stream[:-1], rng.bytes(8 * len(stream))]
            for place in rng.integers(len(stream), size=30):
                damaged.append(stream[:place] + rng.bytes(1) + stream[place + 1 :] + rng.bytes(4000))
            for data in damaged:
                with contextlib.suppress(NcdbenchError):
                    found = patch.decode_after(data, first.shape, second.shape)
                    assert [image.shape for image in found] == [first.shape, second.shape]


def test_no_index_is_out_of_bounds_even_in_a_damaged_stream():
    code = f"import runpy; runpy.run_path({__file__!r})['exercise_every_index']()"
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": "1"}
    run = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
