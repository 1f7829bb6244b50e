import math
from contextlib import suppress

import numba
import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from ncdbench.api import NcdbenchError
from ncdbench_plugins.compressors.cm import Cm
from ncdbench_plugins.compressors.cm import kernel as cm_kernel

CM = Cm()
LPAQ1_BYTES = {"classic/lena.png": 158_574, "classic/barbara.png": 184_610, "kodak/kodim01.png": 267_762}


@pytest.mark.parametrize("name", LPAQ1_BYTES)
def test_photographs_are_as_small_as_with_lpaq1_and_normal(data, name):
    image = np.asarray(PIL.Image.open(data / name).convert("L"))
    alone, doubled = CM.bits_after(image, [image[:0], image])
    assert alone / 8 <= 1.02 * LPAQ1_BYTES[name]
    assert doubled / alone - 1 < 0.01


def test_a_repeat_is_found_after_the_short_strings_are_forgotten():
    rng = np.random.default_rng(0)
    first, between = rng.bytes(100_000), rng.bytes(4_000_000)
    without, repeated = CM.stream_bits(first + between, [b"", first])
    assert repeated - without < 0.02 * 8 * len(first)


def test_a_markov_source_costs_little_more_than_its_entropy():
    steps = np.random.default_rng(0).integers(3, size=300_000)
    walk = (steps.cumsum() % 16).astype(np.uint8).tobytes()
    (bits,) = CM.stream_bits(b"", [walk])
    assert 1 < bits / (len(walk) * math.log2(3)) < 1.03


@given(st.binary(max_size=300), st.lists(st.binary(max_size=50), max_size=3))
def test_resumed_sizes_are_those_of_the_encoder(prefix, endings):
    streams = [prefix[3:] + ending for ending in endings]
    assert CM.stream_bits(prefix, streams) == [8 * len(CM.compress(prefix + stream)) for stream in streams]


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=40)))
def test_decoding_gives_the_image_back(image):
    assert np.array_equal(CM.decode(CM.encode(image), image.shape), image)


@pytest.mark.parametrize(
    "source",
    [b"", bytes(300_000), np.random.default_rng(0).bytes(50_000) * 3],
    ids=["empty", "flat", "repeats"],
)
def test_decoding_gives_the_bytes_back(source):
    assert CM.decompress(CM.compress(source)) == source


@pytest.fixture(scope="module")
def bounds_checked():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cm_kernel, "_code", numba.njit(cm_kernel._code.py_func, boundscheck=True, _nrt=False))
        yield


@given(st.binary(max_size=100), st.integers(0, 100), st.binary(max_size=8))
def test_a_damaged_stream_is_refused_or_decoded_within_bounds(bounds_checked, source, at, junk):
    stream = CM.compress(source * 3)
    damaged = stream[:at] + junk + stream[at + 4 :]
    with suppress(NcdbenchError):
        assert len(CM.compress(CM.decompress(damaged))) == len(damaged)


@pytest.mark.parametrize("stream", [b"", bytes(4), bytes(50), b"\xff" * 50, b"\0\0\1\0a"])
def test_a_stream_of_the_wrong_length_is_refused(bounds_checked, stream):
    with pytest.raises(NcdbenchError, match="damaged"):
        CM.decompress(stream)
