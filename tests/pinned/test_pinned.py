"""Rows and streams as release 0.1.0 gave them. One changes only on purpose, with a line in the changelog."""

import hashlib
import json
from pathlib import Path

import PIL.Image
import pytest

import ncdbench
from ncdbench_plugins.compressors.cm import Cm
from ncdbench_plugins.compressors.patch import Patch

# Native coders and bzip2, whose sizes do not move with a library's version.
RUNS = {
    "screen": lambda: ncdbench.screen(["a/0.png", "b/0.png"], compressor=["bzip2", "fpaq0f"], samples=8),
    "screen, adaptive": lambda: ncdbench.screen(["a/0.png", "b/0.png"], compressor="fpaq0f"),
    "normality": lambda: ncdbench.normality("a", compressor="bzip2", concat="vertical"),
    "distance": lambda: ncdbench.distance(".", compressor=["patch", "cm"], baseline=["phash", "l1"]),
    "distance, pair": lambda: ncdbench.distance(["a/0.png", "b/1.png"], compressor="fcm", concat="all"),
    "distance, cdm": lambda: ncdbench.distance("a", compressor="bzip2:scan=hilbert", measure="cdm"),
    "distance, conditional": lambda: ncdbench.distance("b", compressor="jbig", measure="conditional"),
    "signature": lambda: ncdbench.signature("a/0.png", attack="noise", samples=5, seed=3),
    "robustness": lambda: ncdbench.robustness(
        ".", attack=["median", "rotate:degrees=30"], baseline=["l2", "thumbnail"], samples=8
    ),
    "retrieval": lambda: ncdbench.retrieval(
        ".", compressor=["patch", "fcm"], baseline="l1", reference="all", prepare="resize:size=48"
    ),
    "match": lambda: ncdbench.match("a/1.png", "b", compressor="bzip2", threshold=0.95),
    "reproduce": lambda: ncdbench.reproduce("pinho-normality", compressor=["bzip2", "jbig", "fc"]),
    "plugins check": lambda: ncdbench.check_plugins("shift-x"),
}
PINNED = json.loads(Path(__file__).with_name("rows.json").read_text())
STREAMS = {"cm": Cm(), "patch": Patch(), "patch:size=0": Patch(size=0)}


@pytest.fixture
def classes(tmp_path, monkeypatch, scene):
    for name, seed in (("a", 0), ("b", 1)):
        (tmp_path / name).mkdir()
        for number in range(3):
            mixed = scene(seed) // 2 + scene(10 * seed + number + 2) // 2
            PIL.Image.fromarray(mixed).save(tmp_path / name / f"{number}.png")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", RUNS)
def test_rows_are_as_released(name, classes):
    rows, pinned = RUNS[name]().rows(), PINNED[name]
    assert len(rows) == len(pinned)
    for row, expected in zip(rows, pinned, strict=True):
        assert list(row)[: len(expected)] == list(expected)
        for column, value in expected.items():
            assert row[column] == (pytest.approx(value, abs=1e-9) if isinstance(value, float) else value)


@pytest.mark.parametrize("name", STREAMS)
def test_streams_are_as_released(name, scene):
    coder = STREAMS[name]
    stream = coder.encode(coder.prepare(scene(0)))
    assert hashlib.sha256(stream).hexdigest() == PINNED["streams"][name]
