import os
import shutil
import sqlite3
import subprocess
import sys
import zlib

import pytest

import ncdbench
from ncdbench.engine.cache import Cache, cache_path

SMALL = {"transform": ["shift-x", "direct"], "samples": 4}


def test_no_size_is_computed_twice_in_a_run_or_across_runs(photos, counting_plugin):
    plugin, calls = counting_plugin
    first = ncdbench.screen(photos, compressor="mine", plugin=plugin, jobs=2, **SMALL)
    assert len(calls()) == len(set(calls())) > 100
    before = len(calls())
    assert ncdbench.screen(photos, compressor="mine", plugin=plugin, **SMALL).rows() == first.rows()
    assert len(calls()) == before


def test_without_the_cache_nothing_is_written_or_repeated(photos, counting_plugin, cache_dir):
    plugin, calls = counting_plugin
    ncdbench.screen(photos, compressor="mine", plugin=plugin, cache=False, **SMALL)
    assert len(calls()) == len(set(calls()))
    assert list(cache_dir.iterdir()) == []


def test_the_number_of_workers_changes_no_figure(photos):
    options = {"compressor": ["gzip", "fpaq0f", "fcm", "patch"], "attack": "noise", "cache": False, **SMALL}
    assert (
        ncdbench.screen(photos, jobs=1, **options).rows() == ncdbench.screen(photos, jobs=2, **options).rows()
    )


@pytest.mark.parametrize("layout", ["horizontal", "vertical", "sequence", "interleave"])
def test_the_engines_short_cuts_give_the_plain_distance(scene, layout):
    images, specs = (
        [scene(0), scene(1), scene(2, 50, 70)],
        ["gzip", "gzip:scan=column", "fcm", "jpegls", "patch"],
    )
    result = ncdbench.distance(images, compressor=specs, concat=layout)
    with pytest.warns(ncdbench.BlindCompressorWarning):
        ncdbench.ncd(scene(0, 300, 200), scene(1, 300, 200), "zip")
        plain = [[[ncdbench.ncd(a, b, spec, layout) for b in images] for a in images] for spec in specs]
    assert [matrix.values.tolist() for matrix in result.matrices] == plain


def test_editing_a_plugin_file_retires_its_sizes(scene, plugin_file):
    for bits in (100, 200):
        plugin = plugin_file(f"def bits(self, image): return {bits} + len(image)", base="Compressor")
        (row,) = ncdbench.distance([scene(0), scene(1)], compressor="mine", plugin=plugin).rows()
        assert row["distance"] == 64 / (bits + 64)


def test_editing_a_module_that_an_installed_plugin_imports_retires_its_sizes(cli, photos, plugin_file):
    plugin_file(
        "def bits(self, image):\n    from helper import BITS\n    return BITS + len(image)", base="Compressor"
    )
    (info := cli.folder / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[ncdbench]\nmine = mine\n")
    cli.environment["PYTHONPATH"] = str(cli.folder)
    for bits in (100, 2000):
        (cli.folder / "helper.py").write_text(f"BITS = {bits}")
        assert float(cli.rows("distance", photos, "-c", "mine")[0]["distance"]) == 64 / (bits + 64)


def test_a_function_that_changes_behind_its_name_never_meets_a_stale_size(scene):
    images, settings = [scene(0), scene(1)], {}

    def squeeze(data):
        return zlib.compress(data, settings["level"])

    for settings["level"] in (1, 9):
        assert ncdbench.distance(images, compressor=squeeze, jobs=2).rows()[0]["distance"] == ncdbench.ncd(
            *images, squeeze
        )


def test_a_script_needs_no_main_guard_even_under_spawn(tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing, zlib, ncdbench\n"
        "from ncdbench.api import ByteCompressor\n"
        "multiprocessing.set_start_method('spawn')\n"
        "class Mine(ByteCompressor):\n"
        "    name = 'mine'\n"
        "    def compress(self, data):\n"
        "        print('chatter')\n"
        "        return zlib.compress(data)\n"
        "print(len(ncdbench.screen(compressor=Mine(), transform='direct', jobs=2).rows()))\n"
    )
    assert (
        subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True).stdout
        == "3\n"
    )


def overwrite(path):
    path.write_bytes(b"not a database" * 1000)


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def change_values(path):
    with sqlite3.connect(path) as database:
        rows = [(value[:-1] + b"\x41", key) for key, value in database.execute("SELECT * FROM entries")]
        database.executemany("UPDATE entries SET value = ? WHERE key = ?", rows)
    database.close()


def forbid(path):
    shutil.rmtree(path.parent)
    path.parent.write_text("a file, where the folder should be")


@pytest.mark.parametrize("spoil", [overwrite, truncate, change_values, forbid])
@pytest.mark.parametrize("part", ["items", "pairs"])
def test_a_spoilt_cache_costs_no_result(photos, spoil, part):
    expected = ncdbench.screen(photos, compressor="gzip", **SMALL).rows()
    spoil(cache_path(part))
    assert ncdbench.screen(photos, compressor="gzip", **SMALL).rows() == expected


def test_a_full_cache_carries_on_in_private():
    notices = []
    cache = Cache("items", notices.append)
    cache._database.execute("PRAGMA max_page_count = 4")
    cache.put(b"key", bytes(100_000))
    cache.flush()
    assert cache.get_many([b"key"]) == [(b"key", bytes(100_000))]
    assert "full" in notices[0]


def test_the_cap_drops_the_oldest_and_clear_drops_all(monkeypatch):
    monkeypatch.setenv("NCDBENCH_CACHE_MB", "0.5")
    cache = Cache("items")
    for number in range(2000):
        cache.put(b"%d" % number, bytes(1000))
    cache.flush()
    assert cache.get_many([b"0", b"1999"]) == [(b"1999", bytes(1000))]
    cache.close()
    assert 0.1 < ncdbench.cache().megabytes <= 0.5
    assert ncdbench.cache(clear=True).entries == 0


def test_two_runs_can_share_a_cache(cli, photos):
    runs = [cli.start("screen", photos, "-c", "gzip", "--samples", 8, "--format", "csv") for _ in range(2)]
    first, second = (run.communicate() for run in runs)
    assert first == second
    assert (len(first[0].splitlines()), first[1]) == (14, "")


def test_a_plugin_file_may_hold_what_cannot_be_pickled_and_import_its_neighbours(cli, photos, plugin_file):
    (cli.folder / "elsewhere").mkdir()
    (cli.folder / "elsewhere" / "neighbour.py").write_text("BITS = 36")
    body = "def bits(self, image):\n    with LOCK: return BITS + len(image)"
    plugin = plugin_file(body, base="Compressor", name="elsewhere/mine.py")
    plugin.write_text(
        "import threading\nfrom neighbour import BITS\nLOCK = threading.Lock()\n" + plugin.read_text()
    )
    assert cli.rows("distance", photos, "-c", "mine", "--plugin", plugin)[0]["distance"] == "0.64"


def test_pictures_that_outgrow_memory_give_the_same_figures(photos, monkeypatch):
    options = {"compressor": ["patch", "zstd"], "prepare": "noise", "cache": False}
    expected = ncdbench.distance(photos, **options).rows()
    monkeypatch.setattr("ncdbench.inputs.loader._PIXEL_BYTES", 6000)
    monkeypatch.setattr("ncdbench.engine.process._ITEM_BYTES", 6000)
    monkeypatch.setattr("ncdbench.engine.measurer._TILE_BYTES", 6000)
    assert ncdbench.distance(photos, **options).rows() == expected
