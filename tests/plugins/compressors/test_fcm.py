import math
from collections import Counter
from contextlib import suppress

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from ncdbench.api import NcdbenchError, stack
from ncdbench_plugins.compressors.fcm import Fcm
from ncdbench_plugins.compressors.fcm import kernel as fcm_kernel
from ncdbench_plugins.compressors.fcm import math_kernel as fcm_math_kernel
from ncdbench_plugins.lloyd_max import lloyd_max

W_N_NW_NE_WW_NN = [(0, -1), (-1, 0), (-1, -1), (-1, 1), (0, -2), (-2, 0)]
SETTINGS = [
    Fcm(),
    Fcm(orders=(0,), levels=2),
    Fcm(orders=(3, 1), levels=7, alpha=1, gamma=0.5),
    Fcm(orders=(0, 1, 4, 5), levels=3, gamma=1),
    Fcm(orders=(1,), levels=256, gamma=0),
]
images = arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=24))


def papers_bits(fcm, *images):
    """Equations 2 to 7 of Pinho and Ferreira (2011), as they are printed."""
    counts, weights, bits = Counter(), np.full(len(fcm.orders), 1 / len(fcm.orders)), 0.0
    for image in images:
        pixels = dict(np.ndenumerate(image))
        for (row, column), symbol in pixels.items():
            around = tuple(pixels.get((row + down, column + right), 0) for down, right in W_N_NW_NE_WW_NN)
            contexts = [around[:order] for order in fcm.orders]
            estimates = [
                (counts[c, symbol] + fcm.alpha) / (counts[c, "all"] + fcm.alpha * fcm.levels)
                for c in contexts
            ]
            bits -= math.log2(weights @ estimates)
            weights = weights**fcm.gamma * estimates
            weights /= weights.sum()
            counts.update((context, what) for context in contexts for what in (symbol, "all"))
    return bits


def landscape(shape, seed=0):
    steps = np.random.default_rng(seed).normal(size=shape)
    heights = steps.cumsum(0).cumsum(1) + 2 * steps
    return np.interp(heights, (heights.min(), heights.max() + 1e-9), (0, 255)).astype(np.uint8)


def test_two_equal_pixels_cost_what_is_worked_out_on_paper():
    first, second = 1 / 4, (1 + 1 / 16) / (1 + 4 / 16)
    assert Fcm().bits(np.zeros((1, 2), np.uint8)) == pytest.approx(-math.log2(first * second), abs=1e-8)


@pytest.mark.parametrize("fcm", SETTINGS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 1), (150, 2), (37, 41), (3, 600)])
def test_bits_are_those_of_the_papers_equations(fcm, shape):
    image = fcm.prepare(landscape(shape))
    assert fcm.bits(image) == pytest.approx(papers_bits(fcm, image), abs=1e-8 * image.size)


def test_a_sequence_shares_the_model_but_not_the_borders():
    fcm = Fcm()
    first, *seconds = (fcm.prepare(landscape(shape, 1)) for shape in [(20, 30), (9, 30), (25, 7)])
    expected = [papers_bits(fcm, first, second) for second in seconds]
    assert fcm.bits_after(first, seconds) == pytest.approx(expected, abs=1e-5)
    assert not fcm.stacks(first.shape, first.shape)


def test_the_approximations_keep_their_stated_errors():
    values, powers = np.geomspace(1e-30, 2, 5001), np.linspace(-200, 0, 5003)
    assert [fcm_math_kernel.log2(value) for value in values] == pytest.approx(
        np.log2(values), rel=0, abs=2e-9
    )
    assert [fcm_math_kernel.exp2(power) for power in powers] == pytest.approx(2**powers, rel=3e-10, abs=0)


def test_the_self_distance_of_noise_is_the_papers():
    fcm = Fcm()
    noise = fcm.prepare(np.random.default_rng(0).integers(0, 256, (112, 92), np.uint8))
    assert fcm.bits(stack(noise, noise)) / fcm.bits(noise) - 1 == pytest.approx(0.6595, abs=0.03)


@pytest.mark.parametrize("fcm", [*SETTINGS, Fcm(orders=(10, 20), levels=2)])
def test_the_range_coder_reaches_the_reported_bits(fcm):
    image = fcm.prepare(landscape((150, 200)))
    stream = fcm.encode(image)
    assert 8 * len(stream) == pytest.approx(fcm.bits(image), abs=24)
    assert np.array_equal(fcm.decode(stream, image.shape), image)


@given(st.sampled_from([*SETTINGS, Fcm(alpha=1e-9)]), images)
def test_decoding_gives_the_levels_back(fcm, image):
    levels = fcm.prepare(image)
    assert np.array_equal(fcm.decode(fcm.encode(levels), image.shape), levels)


@pytest.fixture(scope="module")
def bounds_checked():
    with pytest.MonkeyPatch.context() as patch:
        checked = numba.njit(fcm_kernel._code.py_func, boundscheck=True, error_model="numpy")
        patch.setattr(fcm_kernel, "_code", checked)
        yield


@given(st.sampled_from(SETTINGS), images, st.integers(0, 40), st.binary(max_size=8))
def test_a_damaged_stream_is_refused_or_decoded_within_bounds(bounds_checked, fcm, image, at, junk):
    stream = fcm.encode(fcm.prepare(image))
    with suppress(NcdbenchError):
        assert fcm.decode(stream[:at] + junk + stream[at + 4 :], image.shape).max() < fcm.levels
    with pytest.raises(NcdbenchError, match="damaged"):
        fcm.decode(b"", image.shape)


def test_strided_and_read_only_images_need_no_compilation():
    fcm = Fcm()
    image = fcm.prepare(landscape((30, 40)))
    assert fcm.bits(image.T[::-1]) == fcm.bits(image.T[::-1].copy())
    assert len(fcm_kernel._measure.signatures) == 1


def test_unquantised_pixels_are_refused():
    good, bad = np.zeros((2, 2), np.uint8), np.full((2, 2), 4, np.uint8)
    for call in (Fcm().bits, Fcm().encode, lambda image: Fcm().bits_after(good, [image])):
        with pytest.raises(NcdbenchError, match="4 levels"):
            call(bad)


@pytest.mark.parametrize(
    "parameters",
    [
        {"levels": 1},
        {"levels": 257},
        {"levels": 16},
        {"orders": ()},
        {"orders": (-1,)},
        {"orders": (2, 2)},
        {"orders": (10**9,)},
        {"alpha": 0},
        {"alpha": math.nan},
        {"gamma": 1.1},
    ],
)
def test_bad_parameters_are_named(parameters):
    with pytest.raises(NcdbenchError, match=next(iter(parameters))):
        Fcm(**parameters)


def test_lloyd_max_finds_maxs_four_levels_for_a_gaussian():
    """Max (1960): 0.4528 and 1.510 standard deviations either side of the mean."""
    image = np.random.default_rng(0).normal(128, 30, (600, 600)).round().clip(0, 255).astype(np.uint8)
    _, centroids = lloyd_max(image, 4)
    assert (centroids - 128) / 30 == pytest.approx([-1.510, -0.4528, 0.4528, 1.510], abs=0.06)


@given(images, st.integers(2, 256))
def test_each_level_is_the_mean_of_the_pixels_nearest_to_it(image, levels):
    level_of, centroids = lloyd_max(image, levels)
    distances = abs(image[..., None] - centroids)
    assert abs(image - centroids[level_of[image]]) == pytest.approx(distances.min(-1))
    for level in np.unique(level_of[image]):
        assert centroids[level] == pytest.approx(image[level_of[image] == level].mean())
