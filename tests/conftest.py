import csv
import io
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

PLUGIN_HEADER = """\
import os, time, zlib
from dataclasses import dataclass
from ncdbench.api import *
"""


@pytest.fixture(scope="session")
def data():
    """The folder of the papers' images."""
    folder = os.environ.get("NCDBENCH_DATA")
    if not folder:
        pytest.skip("NCDBENCH_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def cache_dir(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("NCDBENCH_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def scene():
    """Makes a smooth random picture with a little grain, different for each seed."""

    def make(seed, height=64, width=80):
        rng = np.random.default_rng(seed)
        coarse = PIL.Image.fromarray(rng.integers(10, 240, (9, 11), np.uint8))
        smooth = np.asarray(coarse.resize((width, height), PIL.Image.Resampling.BILINEAR))
        return smooth + rng.integers(0, 6, smooth.shape, np.uint8)

    return make


@pytest.fixture
def photos(tmp_path, scene):
    """A folder that holds 0.png, 1.png and 2.png."""
    folder = tmp_path / "photos"
    folder.mkdir()
    for seed in range(3):
        PIL.Image.fromarray(scene(seed)).save(folder / f"{seed}.png")
    return folder


@pytest.fixture
def plugin_file(tmp_path):
    """Writes a plugin of one compressor, named `mine`, from the body of its class."""

    def write(body, base="ByteCompressor", name="mine.py"):
        body = textwrap.indent(textwrap.dedent(body), "    ")
        hook = "@hookimpl\ndef ncdbench_compressors():\n    return [Mine]\n"
        path = tmp_path / name
        path.write_text(
            f"{PLUGIN_HEADER}@dataclass(frozen=True)\nclass Mine({base}):\n    name = 'mine'\n{body}\n{hook}"
        )
        return path

    return write


@pytest.fixture
def counting_plugin(plugin_file, tmp_path):
    """A plugin file, and a function that lists a hash of each input that it has compressed."""
    log = tmp_path / "calls.log"
    log.touch()
    path = plugin_file(f"""
        delay: float = 0.0
        def compress(self, data):
            time.sleep(self.delay)
            with open({str(log)!r}, "a") as log:
                print(len(data), zlib.crc32(data), sep="-", file=log)
            return zlib.compress(data)
    """)
    return path, lambda: log.read_text().split()


class Cli:
    def __init__(self, folder):
        self.folder, self.environment = folder, {}

    def start(self, *arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "ncdbench", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def __call__(self, *arguments, status=0):
        process = self.start(*arguments)
        stdout, stderr = process.communicate(timeout=300)
        assert process.returncode == status, stderr
        assert "Traceback" not in stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def rows(self, *arguments, status=0):
        return list(csv.DictReader(io.StringIO(self(*arguments, "--format", "csv", status=status).stdout)))

    def install(self, package):
        """Into a folder of its own, which only this object's runs see."""
        site = self.folder / "site"
        options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", site]
        subprocess.run([sys.executable, "-m", "pip", "install", *options, package], check=True)
        self.environment["PYTHONPATH"] = str(site)
        return site


@pytest.fixture
def cli(tmp_path):
    """Runs the command in a new process, in the test's own folder."""
    return Cli(tmp_path)
