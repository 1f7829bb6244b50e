import errno
import os

import numpy as np
import pytest
from scipy.spatial.distance import squareform

from ncdbench.errors import NcdbenchError, SpecError
from ncdbench.tasks import result_classes
from ncdbench.tasks.report.run import load_result
from ncdbench.tasks.robustness.result import RobustnessResult
from ncdbench.tasks.screen.result import ScreenResult


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("a.json", "json"),
        ("a.CSV", "csv"),
        ("a.b.Md", "markdown"),
        ("a.tex", "latex"),
        ("a.HTML", "html"),
        ("a.txt", "table"),
    ],
)
def test_the_extension_chooses_the_format(hostile, tmp_path, name, format):
    result = hostile("match")
    result.save(tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-8") == result.render(format)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_saved_json_loads_as_the_same_result(hostile, kind, tmp_path):
    hostile(kind).save(tmp_path / "result.json")
    assert load_result(tmp_path / "result.json") == hostile(kind)


def test_npy_is_ready_for_scipy(build, tmp_path):
    result = build["distance"]()
    result.matrices = result.matrices[:1]
    result.save(tmp_path / "matrix.NPY")
    assert squareform(np.load(tmp_path / "matrix.NPY")) == pytest.approx([0.5005, 0.751, 0.5015])
    build["signature"]().save(tmp_path / "features.npy")
    assert np.load(tmp_path / "features.npy").shape == (3, 10)


def test_a_new_file_has_normal_permissions_and_an_old_one_keeps_its_own(build, tmp_path):
    ordinary, target = tmp_path / "ordinary", tmp_path / "a.csv"
    ordinary.touch()
    build["cache"]().save(target)
    assert target.stat().st_mode == ordinary.stat().st_mode
    target.chmod(0o640)
    build["cache"]().save(target)
    assert target.stat().st_mode & 0o777 == 0o640


def test_a_link_is_written_through(build, tmp_path):
    (tmp_path / "latest.csv").symlink_to("real.csv")
    build["cache"]().save(tmp_path / "latest.csv")
    assert (tmp_path / "real.csv").read_text().startswith("folder,")


def test_a_full_disk_leaves_the_old_file_alone(build, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    target = tmp_path / "a.csv"
    target.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(NcdbenchError, match=r"a\.csv: No space left"):
        build["cache"]().save(target)
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "of_kind", "plot", "message"),
    [
        ("a.xlsx", "screen", None, r"no \.xlsx format\. Use one of \.json"),
        ("a", "screen", None, "no extension"),
        ("a.npy", "screen", None, r"no \.npy format"),
        ("a.png", "match", None, r"no \.png format"),
        ("a.png", "robustness", "speed", "no plot 'speed'. Choose from strength, cost"),
        ("a.csv", "robustness", "cost", r"Use one of \.png"),
        ("missing/a.csv", "screen", None, "there is no folder"),
        ("folder.csv", "screen", None, "it is a folder"),
        ("new.csv/", "screen", None, "it is a folder"),
    ],
)
def test_a_bad_target_is_refused(tmp_path, name, of_kind, plot, message):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(SpecError, match=message):
        result_classes()[of_kind].check_target(f"{tmp_path}/{name}", plot)


def test_a_name_too_long_for_the_file_system_is_refused(tmp_path):
    with pytest.raises(NcdbenchError, match="cannot write"):
        ScreenResult.check_target(tmp_path / f"{'a' * 300}.csv")


def test_an_unwritable_folder_is_refused(tmp_path):
    tmp_path.chmod(0o555)
    if os.access(tmp_path, os.W_OK):
        pytest.skip("this user can write anywhere")
    with pytest.raises(NcdbenchError, match="Permission denied"):
        ScreenResult.check_target(tmp_path / "a.csv")


def test_checking_a_target_writes_nothing(tmp_path):
    RobustnessResult.check_target(tmp_path / "a.pdf", "cost")
    assert list(tmp_path.iterdir()) == []
