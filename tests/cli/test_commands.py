import json
import os
import shlex
import shutil
import subprocess
import sys
from importlib import metadata

import PIL.Image
import pytest

import ncdbench


@pytest.mark.parametrize(
    ("arguments", "columns"),
    [
        ("screen photos --samples 3", "method,concat,transform,verdict,correct,total,separation,margin"),
        ("normality photos --concat vertical", "method,concat,image,self_ncd"),
        ("distance photos", "method,concat,a,b,distance"),
        ("signature photos --samples 3", "method,concat,transform,image,step,ncd"),
        ("robustness photos -t direct -a mean --baseline l1", "method,concat,transform,attack,correct,total"),
        ("retrieval classes --baseline l1", "method,concat,transform,class,correct,total"),
        ("match photos/0.png --gallery photos", "query,rank,match,distance"),
    ],
)
def test_csv_columns_and_a_saved_result_that_renders_and_repeats(cli, photos, arguments, columns):
    for name in "ab":
        shutil.copytree(photos, cli.folder / "classes" / name)
    printed = cli(*arguments.split(), "-c", "zstd", "--format", "csv", "-o", "saved.json").stdout
    assert printed.startswith(columns)
    assert cli("report", "saved.json", "--format", "csv").stdout == printed
    command = json.loads((cli.folder / "saved.json").read_text())["provenance"]["command"]
    assert cli(*shlex.split(command)[1:], "--format", "csv").stdout == printed


def test_the_command_under_the_table_runs(cli, photos):
    table = cli("screen", photos, "-c", "patch", "-t", "direct").stdout
    assert "\x1b" not in table
    (command,) = (line for line in table.splitlines() if "ncdbench robustness" in line)
    assert cli.rows(*shlex.split(command)[1:], "-a", "mean", "--baseline", "none")[0]["correct"] == "3"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("screen photos/0.png missing.png", 1, "cannot read missing.png: No such file"),
        ("screen photos/0.png", 1, "at least two"),
        ("screen photos -c jpeg200", 2, "Did you mean 'jpeg2000'"),
        ("screen photos --samples 0", 2, "samples must be"),
        ("screen photos -j 0", 2, "jobs must be"),
        ("screen photos --range 5", 2, "LOW:HIGH"),
        ("screen photos -o result.xyz", 2, ".xyz"),
        ("distance photos -o photos/0.png", 2, "would overwrite"),
        ("screen photos --plugin missing.py", 2, "missing.py"),
        ("robustness photos --suite easy", 2, "paper, hard, wild"),
        ("retrieval photos", 1, "subfolder"),
        ("match photos --gallery photos -c gzip -c zstd", 2, "one configuration"),
        ("reproduce table9", 2, "coltuc-table1"),
        ("reproduce pinho-table1", 1, "--data"),
        ("report photos/0.png", 1, "0.png"),
        ("plugins new ../x", 2, "cannot name a plugin"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, photos, arguments, status, message):
    run = cli(*arguments.split(), status=status)
    assert run.stderr.startswith("error: ")
    assert message in run.stderr
    assert run.stdout == ""


def test_an_unwritable_target_is_caught_before_the_work(cli, counting_plugin):
    run = cli.start("screen", "-c", "mine", "--plugin", counting_plugin[0], "-o", "nowhere/result.json")
    assert "nowhere" in run.communicate()[1]
    assert (bool(run.returncode), counting_plugin[1]()) == (True, [])


def test_odd_file_names_stay_text(cli, photos, scene):
    PIL.Image.fromarray(scene(5)).save(photos / os.fsdecode(b"latin-\xe9.png"))
    (photos / "0.png").rename(photos / "[bold]a\x1b[2J.png")
    table = cli("distance", photos, "-c", "zstd", "-o", "saved.json").stdout
    assert "[bold]a" in table
    assert "\x1b" not in table
    assert any(name.endswith("latin-\\xe9.png") for name in ncdbench.report(cli.folder / "saved.json").images)


def test_help_loads_no_codec():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ncdbench", "screen", "--help"],
        capture_output=True,
        text=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "imagecodecs", "PIL", "ncdbench_plugins"}


def test_version(cli):
    assert cli("--version").stdout == f"ncdbench {metadata.version('ncdbench')}\n"


def test_the_shell_completes_component_names(cli):
    cli.environment = {
        "_NCDBENCH_COMPLETE": "complete_bash",
        "COMP_WORDS": "ncdbench screen -c fp",
        "COMP_CWORD": "3",
    }
    assert cli().stdout.split() == ["fpaq0f"]
