import os
import shutil
import sys
import zlib

import numpy as np
import pytest

import ncdbench
from ncdbench import testing
from ncdbench.errors import NcdbenchError
from ncdbench_plugins.compressors.command import Command

RECIPES = "# Réglages\n[squeeze]\nrun = 'gzip -n -1'\ntimeout = 30\n"


@pytest.mark.parametrize("program", ["zpaq", "7z", "pbmtojbg"])
def test_shipped_recipes_conform(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    assert not any(testing.check(Command(recipe=program)).values())


@pytest.mark.parametrize("run", ["cat", "cat {in}", "cp {in} {out}", "tee {out}"])
def test_pipes_and_files_carry_the_raw_pixels(scene, run):
    assert Command(run=run).encode(scene(0)) == scene(0).tobytes()


def test_pgm_input_has_its_header(scene):
    assert Command(run="cat", input="pgm").encode(scene(0)) == b"P5\n80 64\n255\n" + scene(0).tobytes()


def test_colour_goes_as_ppm_or_as_raw_pixels(scene):
    image = np.dstack([scene(0), scene(1), scene(2)])
    assert Command(run="cat", input="pgm").encode(image) == b"P6\n80 64\n255\n" + image.tobytes()
    assert Command(run="cat").encode(image) == image.tobytes()


@pytest.mark.parametrize(
    ("run", "file"), [("cp -v {in} a.zip", "a.zip"), ("gzip -v {in}", "in.gz"), ("sed -i s/a/b/ {in}", "in")]
)
def test_a_status_message_is_not_taken_for_the_compressed_data(run, file):
    with pytest.raises(NcdbenchError, match=f"wrote the file {file},"):
        Command(run=run).compress(b"abc")


def test_nor_is_it_when_the_archive_was_there_before(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.zip").touch()
    os.utime(tmp_path / "old.zip", (0, 0))
    with pytest.raises(NcdbenchError, match=r"wrote the file old\.zip"):
        Command(run="cp -v {in} old.zip").compress(b"abc")


def test_the_users_settings_do_not_reach_the_program(tmp_path, monkeypatch):
    (tmp_path / ".rarrc").write_text("switches=-m0")
    for key, value in {"GZIP": "-1", "RAR": "-m0", "TZ": "Asia/Tokyo", "HOME": str(tmp_path)}.items():
        monkeypatch.setenv(key, value)
    shown = Command(run="""sh -c 'echo "$GZIP$RAR" $TZ $LC_ALL; ls -A "$HOME"'""").compress(b"")
    assert shown == b" UTC C\n"
    assert Command(run="env GZIP=-1 printenv GZIP").compress(b"") == b"-1\n"


def test_there_is_no_shell():
    assert Command(run="echo $HOME ; * > x").compress(b"") == b"$HOME ; * > x\n"


def test_a_script_is_found_from_here_and_editing_it_retires_its_sizes(tmp_path, monkeypatch, scene):
    monkeypatch.chdir(tmp_path)
    images = [scene(0), scene(1)]
    for level in (1, 9):
        script = f"import sys, zlib; sys.stdout.buffer.write(zlib.compress(sys.stdin.buffer.read(), {level}))"
        (tmp_path / "squeeze.py").write_text(script)
        (row,) = ncdbench.distance(images, compressor=f"command:run={sys.executable} -S squeeze.py").rows()
        assert row["distance"] == ncdbench.ncd(*images, lambda data, level=level: zlib.compress(data, level))


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("run=sleep 60,timeout=0.2", "time limit"),
        ("run=false", "status 1"),
        ("run=true {out}", "wrote 0"),
        ("run=true", "0 bits"),
    ],
)
def test_a_bad_program_fails_with_its_reason(photos, spec, reason):
    assert reason in ncdbench.distance(photos, compressor=f"command:{spec}").failures[0].reason


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_toml_from_windows_reads_the_same(tmp_path, scene, encoding, newline):
    (tmp_path / "mine.toml").write_text(RECIPES, encoding, newline=newline)
    assert Command(file=str(tmp_path / "mine.toml"), recipe="squeeze").bits(scene(0)) == Command(
        run="gzip -n -1"
    ).bits(scene(0))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (RECIPES.encode("utf-16"), "not UTF-8"),
        (RECIPES.encode("cp1252"), "not UTF-8"),
        ("[squeeze]\nrun = \u201cgzip\u201d".encode(), "straight quotes"),
        (rb"[squeeze]" + b"\n" + rb'run = "C:\Users\xz.exe"', "forward slashes"),
        (rb"[squeeze]" + b"\n" + rb'run = "C:\tools\new.exe"', "forward slashes"),
        (b"[squeeze]\nrun = 'gzip'\ntimout = 3", "unknown key 'timout'"),
        (b"[other]\nrun = 'gzip'", "no recipe 'squeeze'; it has: other"),
    ],
)
def test_toml_that_cannot_be_trusted_names_the_cause(tmp_path, content, cause):
    (tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(NcdbenchError, match=cause):
        Command(file=str(tmp_path / "mine.toml"), recipe="squeeze")
