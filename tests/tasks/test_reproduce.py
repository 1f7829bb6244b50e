import shutil

import PIL.Image
import pytest

import ncdbench
from ncdbench.components.defaults import SUITES
from ncdbench.errors import InputError
from ncdbench.tasks.reproduce import coltuc
from ncdbench.tasks.reproduce.pinho import near_self_ncd


def test_pinhos_six_self_distances():
    cells = {cell.row: cell for cell in ncdbench.reproduce("pinho-normality").comparisons}
    # The choice of random image moves JPEG 2000's figure by more than its tolerance.
    assert float(cells.pop("jp2k").ours) == pytest.approx(0.9796, abs=0.005)
    assert [cell.agrees for cell in cells.values()] == [True] * 5


def test_the_tolerance_fits_each_of_pinhos_figures():
    assert near_self_ncd(0.015, 0.0143) and near_self_ncd(0.23, 0.22)
    assert not near_self_ncd(2 * 0.0143, 0.0143) and not near_self_ncd(1.0, 0.9796)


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


def counts(result):
    return {cell.row: int(cell.ours) for cell in result.comparisons}


def test_table_2s_horizontal_counts_hold_at_half_size(data):
    result = ncdbench.reproduce(
        "coltuc-table2", data / "kodak", compressor="fpaq0f", samples=12, prepare="scale:factor=0.5"
    )
    ours = counts(result)
    assert [ours["FPAQ0f H_Tphi"], ours["FPAQ0f H_Tv"]] == pytest.approx([24, 23], abs=2)
    assert any("not the paper's experiment" in note for note in result.notes)


def test_three_of_table_3s_counts_at_the_papers_size(data, monkeypatch):
    paper = {"equalize": 24, "scale:factor=0.5": 23, "crop:pixels=48": 18}
    rows = [row for row in coltuc.paper_table("coltuc-table3") if row["attack"] in paper]
    monkeypatch.setattr(coltuc, "paper_table", lambda name: rows)
    result = ncdbench.reproduce("coltuc-table3", data / "kodak", compressor="fpaq0f", samples=12)
    assert counts(result) == pytest.approx(paper, abs=2)
    assert result.agreement() == (3, 3)


def test_table_3_has_the_papers_totals_and_every_attack_of_the_suite():
    equalize, *rows = coltuc.paper_table("coltuc-table3")
    assert [sum(int(row[name] or 0) for row in rows) for name in ("FPAQ0f", "JPEG2000")] == [656, 471]
    assert {row["attack"] for row in (equalize, *rows) if row["FPAQ0f"]} == set(SUITES["paper"])


def test_uc_merceds_counts(data):
    result = ncdbench.reproduce("coltuc-ucmerced", data / "ucmerced", compressor="fpaq0f", samples=12)
    assert counts(result) == pytest.approx({"Overpass": 23, "Denseresidential": 24, "Harbor": 24}, abs=2)


def test_any_faces_stand_in_for_feret_and_keep_their_size(tmp_path, scene):
    for seed in range(24):
        PIL.Image.fromarray(scene(seed, 600, 1000)).save(tmp_path / f"{seed}.bmp")
    work = ncdbench.estimate(ncdbench.reproduce, "coltuc-feret", tmp_path, compressor="fpaq0f", samples=3)
    # Originals and copies: each alone, moved three times, and joined three times.
    assert work.workloads[0].megapixels == pytest.approx(48 * 0.6 * (1 + 3 + 2 * 3))


def test_the_wrong_data_is_refused_with_where_to_get_it(photos):
    with pytest.raises(InputError, match=r"lacks kodim01.*r0k\.us"):
        ncdbench.reproduce("coltuc-table3", photos)
    shutil.copy(photos / "0.png", photos / "Lena.png")
    shutil.copy(photos / "1.png", photos / "barbara.png")
    with pytest.raises(InputError, match="not the paper's pixels"):
        ncdbench.reproduce("coltuc-table1", photos)
