import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ncdbench.foundation.scans import from_stream, to_stream


@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from(["row", "column", "hilbert"]))
def test_a_scan_can_be_undone_at_any_size(height, width, scan):
    image = np.random.default_rng(0).integers(0, 256, (height, width), np.uint8)
    assert np.array_equal(from_stream(to_stream(image, scan), image.shape, scan), image)


def test_the_hilbert_scan_moves_one_pixel_at_a_time_and_fills_quadrants():
    places = np.frombuffer(to_stream(np.arange(256, dtype=np.uint8).reshape(16, 16), "hilbert"), np.uint8)
    rows, columns = divmod(places.astype(int), 16)
    assert set(abs(np.diff(rows)) + abs(np.diff(columns))) == {1}
    assert max(*rows[:64], *columns[:64]) == 7


def test_the_column_scan_reads_downward():
    assert to_stream(np.array([[1, 2], [3, 4]], np.uint8), "column") == bytes([1, 3, 2, 4])
