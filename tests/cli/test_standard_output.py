import json
import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "No space left on device"), (">&-", "it is closed")]
)
def test_output_that_cannot_be_written_is_a_message_and_costs_no_file(photos, tmp_path, redirection, cause):
    if "full" in redirection and not os.access("/dev/full", os.W_OK):
        pytest.skip("there is no /dev/full")
    saved = tmp_path / "result.json"
    for arguments in (["--help"], ["distance", photos, "-c", "gzip", "-j", "1", "-o", saved]):
        command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "ncdbench", *arguments]
        run = subprocess.run(command, capture_output=True, text=True)
        assert (run.returncode, run.stderr) == (1, f"error: cannot write to standard output: {cause}\n")
    assert json.loads(saved.read_text())


def test_a_plugin_that_prints_cannot_spoil_json(cli, photos, plugin_file):
    plugin = plugin_file("""
        print("from Python"), os.write(1, b"from C\\n"), __import__("atexit").register(print, "goodbye")
        def compress(self, data):
            return zlib.compress(data)
    """)
    run = cli("distance", photos, "--plugin", plugin, "-c", "mine", "-j", "1", "--format", "json")
    assert json.loads(run.stdout)
    assert all(words in run.stderr for words in ("from Python", "from C", "goodbye"))
