import pytest

from ncdbench.api import Compressor
from ncdbench.components.registry import Registry
from ncdbench.errors import SpecError

WORKS = "def compress(self, data): return zlib.compress(data)"


def distribution(site, name, module):
    info = site / f"{name}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[ncdbench]\nsame-name = {module}\n")


def test_broken_plugins_are_named_and_stop_nothing(cli, plugin_file, tmp_path):
    good = plugin_file(WORKS, name="good.py").read_text()
    sources = {
        "twin": good,
        "raises": "raise ImportError('no such library')",
        "exits": "raise SystemExit(3)",
        "misspelt": good.replace("ncdbench_compressors", "ncdbench_compresors"),
        "hook_raises": good.replace("return [Mine]", "return 1 / 0"),
        "instance": good.replace("[Mine]", "[Mine()]"),
    }
    for name, source in {"good": good, **sources}.items():
        (tmp_path / f"{name}.py").write_text(source)
        distribution(tmp_path, name, name)
    cli.environment["PYTHONPATH"] = str(tmp_path)
    origins = {row["name"]: row["origin"] for row in cli.rows("plugins")}
    assert (origins["mine"], origins["gzip"].split()[0]) == ("good 1.0", "ncdbench")
    said = cli("screen", "-c", "mine", "-t", "direct").stderr
    assert all(f"{name} 1.0" in said for name in sources)
    assert "Did you mean 'ncdbench_compressors'" in said


def test_an_unavailable_component_is_listed_with_its_reason(cli, plugin_file):
    path = plugin_file(f"libraries = ('no-such-library',)\n{WORKS}")
    (row,) = (row for row in cli.rows("plugins", "--plugin", path) if row["name"] == "mine")
    assert "no-such-library" in row["unavailable"]
    assert "mine" not in [each.label for each in Registry([path]).choose_many(Compressor, "all")]


@pytest.mark.parametrize(
    ("body", "message"), [("def (", "SyntaxError"), ("pass", "does not define compress")]
)
def test_a_fault_in_a_plugin_file_is_an_error(plugin_file, body, message):
    with pytest.raises(SpecError, match=message):
        Registry([plugin_file(body)])


def test_slow_compressors_are_only_in_all():
    registry = Registry()
    default = {each.label for each in registry.available(Compressor, only_default=True)}
    everything = {each.label for each in registry.choose_many(Compressor, "all")}
    assert "patch" in default
    assert {"cm", "jpegxl", "webp"} <= everything - default


def test_two_functions_of_one_name_stay_apart():
    chosen = Registry().choose_many(Compressor, [lambda data: data, lambda data: data * 2])
    assert [each.label for each in chosen] == ["<lambda>", "<lambda>#2"]
