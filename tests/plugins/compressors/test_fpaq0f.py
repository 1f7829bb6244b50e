import hashlib
import json
from contextlib import suppress
from pathlib import Path

import numba
import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from ncdbench.api import NcdbenchError
from ncdbench_plugins.compressors.fpaq0f import Fpaq0f
from ncdbench_plugins.compressors.fpaq0f import kernel as fpaq0f_kernel
from ncdbench_plugins.compressors.native.bit_histories import histories

PUBLISHED = {
    vector["input"]: vector
    for vector in json.loads((Path(__file__).parents[2] / "reference/fpaq0f-vectors.json").read_text())[
        "vectors"
    ]
}
MADE = {
    'b""': b"",
    'b"A"': b"A",
    "bytes(100000)": bytes(100000),
    'b"\\xff" * 100000': b"\xff" * 100000,
    "bytes(range(256)) * 64": bytes(range(256)) * 64,
    'bytes(200000) + b"\\xff" * 10': bytes(200000) + b"\xff" * 10,
    'hashlib.shake_128(b"ncdbench").digest(65536)': hashlib.shake_128(b"ncdbench").digest(65536),
}
FPAQ0F = Fpaq0f()


@pytest.mark.parametrize("name", PUBLISHED)
def test_every_path_agrees_with_the_published_program(name, request):
    if name in MADE:
        source = MADE[name]
    else:
        source = PIL.Image.open(request.getfixturevalue("data") / name).convert("L").tobytes()
    stream, bits = FPAQ0F.compress(source), 8 * PUBLISHED[name]["compressed_bytes"]
    assert hashlib.sha256(stream).hexdigest() == PUBLISHED[name]["sha256"]
    assert FPAQ0F.decompress(stream) == source
    assert FPAQ0F.stream_bits(b"", [source]) == [bits]
    assert FPAQ0F.stream_bits(source[:500], [source[500:]] * 9) == [bits] * 9


def test_251_histories_are_reachable():
    assert len(histories()[0]) == 251


@given(st.binary(max_size=40), st.lists(st.binary(max_size=60), max_size=20))
def test_sizes_of_short_streams_are_those_of_the_encoder(prefix, streams):
    assert FPAQ0F.stream_bits(prefix, streams) == [8 * len(FPAQ0F.compress(prefix + s)) for s in streams]


@pytest.mark.parametrize("surprise", [0.0005, 0.05, 1.0])
def test_sizes_of_long_unequal_streams_are_those_of_the_encoder(surprise):
    """Rare surprises drive probabilities to their limits, and make several bytes due at once."""
    rng = np.random.default_rng(1)
    streams = [
        np.where(rng.random(length) < surprise, rng.integers(256, size=length), usual)
        .astype(np.uint8)
        .tobytes()
        for length, usual in zip(rng.integers(60_000, 140_000, 11), rng.integers(256, size=11), strict=True)
    ]
    expected = [8 * len(FPAQ0F.compress(stream)) for stream in streams]
    assert FPAQ0F.stream_bits(b"", streams) == expected
    assert [FPAQ0F.stream_bits(stream[:1001], [stream[1001:]])[0] for stream in streams] == expected


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=30)))
def test_decoding_gives_the_image_back(image):
    assert np.array_equal(FPAQ0F.decode(FPAQ0F.encode(image), image.shape), image)


@pytest.fixture(scope="module")
def bounds_checked():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fpaq0f_kernel, "_decode", numba.njit(fpaq0f_kernel._decode.py_func, boundscheck=True))
        yield


@given(st.binary(max_size=200), st.integers(0, 200), st.binary(max_size=8))
def test_a_damaged_stream_is_refused_or_decoded_within_bounds(bounds_checked, source, at, junk):
    stream = FPAQ0F.compress(source)
    damaged = stream[:at] + junk + stream[at + 4 :]
    with suppress(NcdbenchError):
        assert len(FPAQ0F.compress(FPAQ0F.decompress(damaged))) == len(damaged)


@pytest.mark.parametrize("stream", [b"", bytes(50), b"\xff" * 50])
def test_a_stream_that_ends_late_or_early_is_refused(bounds_checked, stream):
    with pytest.raises(NcdbenchError, match="damaged"):
        FPAQ0F.decompress(stream)
