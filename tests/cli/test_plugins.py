import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "docs" / "example-plugin"


def test_from_plugins_new_to_a_scored_row_in_three_commands(cli, photos):
    cli("plugins", "new", "my-coder")
    cli.install(cli.folder / "my-coder")
    (row,) = cli.rows("benchmark", photos, "-c", "my-coder", "--baseline", "none", "-a", "mirror")
    assert (row["method"], row["queries"]) == ("my-coder", "3")
    assert subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=cli.folder / "my-coder").returncode == 0
    assert "already" in cli("plugins", "new", "my-coder", status=2).stderr


def test_the_example_package_installs_conforms_and_is_scored_by_two_workers(cli, photos):
    cli.install(EXAMPLE)
    checked = cli.rows(
        "plugins", "check", "xz", "brighten", "columns", "dropout", "histogram", "subadditivity"
    )
    assert len({row["component"] for row in checked}) == 6
    options = ("-c", "xz:preset=0", "-t", "brighten", "--concat", "columns", "-a", "dropout", "--samples", 4)
    (row,) = cli.rows("screen", photos, *options, "-j", 2)
    assert (row["method"], row["total"]) == ("xz:preset=0", "3")
    assert "histogram" in {row["method"] for row in cli.rows("robustness", photos, *options)}
    assert "subadditivity" in cli.rows("normality", photos, "-c", "zstd", "--concat", "columns")[0]


def test_a_failed_check_is_explained_and_sets_the_status(cli, plugin_file):
    plugin = plugin_file(
        "def compress(self, data): return os.urandom(len(data) + time.time_ns() // 1000 % 9973)"
    )
    rows = cli.rows("plugins", "check", "mine", "--plugin", plugin, status=1)
    assert "two results" in next(row["explanation"] for row in rows if row["check"] == "determinism")
