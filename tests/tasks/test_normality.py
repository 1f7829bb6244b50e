import numpy as np
import pytest

import ncdbench


def test_gzip_stops_being_normal_at_its_window(scene):
    result = ncdbench.normality(scene(0, 300, 300), compressor="gzip", concat=["vertical", "horizontal"])
    stacked, side_by_side = result.axioms
    assert (stacked.normal_up_to, stacked.blind_from) == (180, 181)  # zlib reaches back 32,506 bytes.
    assert (stacked.verdict, side_by_side.verdict, side_by_side.limit_found) == ("blind", "normal", False)
    assert "300x300" in result.conclusion[0]


def test_violations_worked_by_hand(plugin_file):
    plugin = plugin_file("def bits(self, image): return 1 + int(image[-1, -1])", base="Compressor")
    images = [np.array([[0, size - 1]], np.uint8) for size in (10, 20, 40)]
    (axioms,) = ncdbench.normality(images, compressor="mine", concat="vertical", plugin=plugin).axioms
    # A pair costs what its second image does.
    assert axioms.violations == {
        "idempotency": 0,
        "monotonicity": 0.75,
        "symmetry": 0.75,
        "distributivity": 0.75,
    }


def test_a_blind_compressors_distance_comes_with_a_warning(scene):
    images = [scene(0, 300, 300), scene(1, 300, 300)]
    result = ncdbench.distance(images, compressor="gzip")
    assert result.rows()[0]["self_distance"] > 0.99
    assert "cannot recognise a copy" in result.notes[0]
    assert (
        "cannot recognise a copy"
        in ncdbench.match(images[0], images, compressor="gzip", threshold=0.5).notes[0]
    )
    with pytest.warns(ncdbench.BlindCompressorWarning):
        ncdbench.ncd(*images, "gzip")


@pytest.mark.parametrize("layout", ["sequence", "vertical", "horizontal", "interleave"])
def test_the_default_compressor_sees_across_the_pair(scene, layout):
    result = ncdbench.distance([scene(0, 600, 800), scene(1, 600, 800)], concat=layout)
    assert result.rows()[0]["self_distance"] < 0.02


def test_arrays_are_ready_for_scipy(photos):
    from scipy.spatial.distance import squareform

    assert squareform(ncdbench.distance(photos, compressor="zstd").array()).shape == (3,)
    assert ncdbench.signature(photos, compressor="zstd", samples=5, attack="mean").array().shape == (6, 5)
