"""Files that ncdbench 0.1 saved. Every later release must read them as they are."""

import json
from pathlib import Path

import pytest

from ncdbench.errors import InputError
from ncdbench.tasks import result_classes
from ncdbench.tasks.report.run import load_result

FOLDER = Path(__file__).parents[1] / "fixtures" / "format-1"
RELEASED = {"screen", "normality", "distance", "signature", "robustness", "retrieval", "match", "reproduce"}
RELEASED |= {"plugins", "conformance", "cache", "estimate"}


def contains(whole, part):
    """Whether JSON data has all of `part`. Later releases may add keys."""
    if isinstance(part, dict):
        return all(key in whole and contains(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == part


def test_there_is_one_of_each_kind():
    assert {path.stem for path in FOLDER.glob("*.json")} == RELEASED <= result_classes().keys()


@pytest.mark.parametrize("kind", sorted(RELEASED))
def test_each_loads_with_nothing_lost_and_renders(kind):
    path = FOLDER / f"{kind}.json"
    result = load_result(path)
    assert contains(json.loads(result.render("json")), json.loads(path.read_bytes()))
    assert len(result.render("csv").splitlines()) == 1 + len(result.rows()) > 1
    first_word = result.render("table").split()[0]
    for format in ("markdown", "latex", "html"):
        assert first_word in result.render(format)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: text.replace('"verdict":"P"', '"verdict":7'), "is damaged"),
        (lambda text: text.replace('"image":1', '"image":9'), "is damaged"),
        (lambda text: text.replace('"format_version":1', '"format_version":99'), "newer ncdbench"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_message(tmp_path, damage, message):
    path = tmp_path / "screen.json"
    path.write_text(damage((FOLDER / "screen.json").read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_result(path).render("table")


@pytest.mark.parametrize("kind", ["robustness", "retrieval"])
def test_a_stored_wilson_interval_is_named_as_one_even_when_saved_again(kind, tmp_path):
    load_result(FOLDER / f"{kind}.json").save(tmp_path / "again.json")
    assert "Wilson's interval, which is too narrow" in load_result(tmp_path / "again.json").render("markdown")
    assert {row["low"] for row in load_result(tmp_path / "again.json").rows(totals=True)} == {None}
