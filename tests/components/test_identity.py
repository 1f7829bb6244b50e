import bz2
import shutil
import subprocess
import sys
import warnings
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import ncdbench
from ncdbench.api import ByteCompressor
from ncdbench.components import specs


class Level(ByteCompressor):
    name = "level"

    def __init__(self, level):
        super().__init__()
        object.__setattr__(self, "level", level)

    def compress(self, data):
        return zlib.compress(data, self.level)


def test_two_instances_of_a_plain_class_are_two_methods(photos):
    first, second = ncdbench.distance(photos, compressor=[Level(0), Level(9)]).array()
    assert not np.array_equal(first, second)


def test_library_functions_are_named_with_their_modules(photos):
    result = ncdbench.distance(photos, compressor=[zlib.compress, bz2.compress])
    assert [matrix.method for matrix in result.matrices] == ["zlib.compress", "bz2.compress"]


def test_each_function_is_tested_for_blindness_itself():
    a, b = np.random.default_rng(0).integers(0, 256, (2, 40, 40), np.uint8)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert ncdbench.ncd(a, b, zlib.compress) > 0.9
    with pytest.warns(ncdbench.BlindCompressorWarning):
        ncdbench.ncd(a, b, lambda data: zlib.compress(data, 0))


def test_editing_the_scans_retires_cached_sizes(tmp_path, photos):
    shutil.copytree(Path(ncdbench.__file__).parent, tmp_path / "ncdbench")

    def run():
        words = [sys.executable, "-m", "ncdbench", "distance", "photos", "-c", "gzip", "--format", "csv"]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, check=True).stdout

    before, scans = run(), tmp_path / "ncdbench" / "foundation" / "scans.py"
    scans.write_text(scans.read_text() + "\n\ndef to_stream(image, scan):\n    return image.T.tobytes()\n")
    assert run() != before


def test_union_parameters():
    @dataclass(frozen=True)
    class Mine(ByteCompressor):
        name = "mine"
        depth: None | int = None  # noqa: RUF036
        rate: int | float = 1

        def compress(self, data):
            return data

    assert specs.build(Mine, {"depth": "3", "rate": "0.5"}) == Mine(3, 0.5)
    assert specs.build(Mine, {"depth": "none"}) == Mine()


def test_a_dry_run_is_an_estimate_and_single_sizes_take_a_range(photos, scene):
    assert ncdbench.distance(photos, compressor="gzip", dry_run=True).rows()[0]["jobs"] == 3 + 9
    floats = scene(0) / 255
    assert ncdbench.compressed_bits(floats, "gzip", value_range=(0, 1)) == ncdbench.compressed_bits(
        scene(0), "gzip"
    )
    assert ncdbench.ncd(floats, floats, "gzip", value_range=(0, 1)) == ncdbench.ncd(
        scene(0), scene(0), "gzip"
    )
