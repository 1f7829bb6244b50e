import shutil

import pytest

import ncdbench
from ncdbench.errors import InputError


def test_pinhos_six_self_distances():
    assert ncdbench.reproduce("pinho-normality").agreement() == (6, 6)


def test_orl_sums(data):
    result = ncdbench.reproduce("pinho-table1", data, compressor=["fcm", "gzip"])
    assert [(c.paper, c.agrees) for c in result.comparisons if c.row == "Sum"] == [
        ("206", True),
        ("223", True),
    ]


def test_fpaq0fs_row_of_table_1(data):
    result = ncdbench.reproduce("coltuc-table1", data / "classic", compressor="fpaq0f")
    assert sum(cell.agrees for cell in result.comparisons if "direct" not in cell.column) >= 9
    assert "reduced" in result.sampling


def test_stand_ins_and_missing_programs_are_labelled(data, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = ncdbench.reproduce("coltuc-table1", data, compressor=["WinZIP", "WinRAR"], samples=3)
    assert {(cell.row, cell.status) for cell in result.comparisons} == {
        ("WinZIP", "stand-in"),
        ("WinRAR", "not run"),
    }
    assert result.agreement()[1] == 12


@pytest.mark.parametrize(
    ("table", "cells"),
    [("coltuc-table2", 3), ("coltuc-table3", 31), ("coltuc-ucmerced", 3), ("coltuc-feret", 1)],
)
def test_the_recognition_tables_run(data, table, cells):
    folder = data / "orl" if "feret" in table else data
    result = ncdbench.reproduce(table, folder, compressor="fpaq0f", samples=3, prepare="resize:size=160")
    assert result.agreement()[1] == cells
    assert any("not the paper's experiment" in note for note in result.notes)


def test_the_wrong_data_is_refused_with_where_to_get_it(photos):
    with pytest.raises(InputError, match=r"lacks kodim01.*r0k\.us"):
        ncdbench.reproduce("coltuc-table3", photos)
    shutil.copy(photos / "0.png", photos / "Lena.png")
    shutil.copy(photos / "1.png", photos / "barbara.png")
    with pytest.raises(InputError, match="not the paper's pixels"):
        ncdbench.reproduce("coltuc-table1", photos)
