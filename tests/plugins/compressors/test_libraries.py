import io
import lzma
import subprocess
import zipfile

import numpy as np
import pytest

import ncdbench
from ncdbench_plugins.compressors.general import Gzip


def test_gzip_gives_gnu_gzips_size_on_a_pair_of_faces(data):
    pair = np.vstack([ncdbench.load_image(data / "orl" / name) for name in ("s1/1.pgm", "s2/1.pgm")])
    gnu = subprocess.run(["gzip", "-n"], input=pair.tobytes(), capture_output=True, check=True).stdout
    assert ncdbench.compressed_bits(pair, "gzip") == 8 * len(gnu)


def test_resuming_gzip_changes_no_size(scene):
    first, seconds = scene(0, 200, 300), [scene(seed, 200, 300) for seed in range(3)]
    expected = [8 * len(Gzip().compress(first.tobytes() + second.tobytes())) for second in seconds]
    assert Gzip().bits_after(first, seconds) == expected


def test_zip_gives_the_size_of_a_zip_member(scene):
    with zipfile.ZipFile(io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("pixels", scene(0).tobytes())
        assert ncdbench.compressed_bits(scene(0), "zip") == 8 * archive.getinfo("pixels").compress_size


def test_a_fitted_dictionary_gives_lzmas_usual_size(scene):
    assert ncdbench.compressed_bits(scene(0), "lzma") == 8 * len(
        lzma.compress(scene(0).tobytes(), lzma.FORMAT_ALONE)
    )


@pytest.mark.parametrize("layout", ["horizontal", "vertical"])
def test_zstd_sees_across_a_large_pair(layout):
    noise = np.random.default_rng(0).integers(0, 256, (3000, 4000), np.uint8)
    assert ncdbench.ncd(noise, noise, concat=layout) < 0.01
