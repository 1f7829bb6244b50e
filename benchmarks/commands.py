"""Whole commands, each in a new process, start-up included."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import inputs
import psutil

PLAIN = Path(__file__).with_name("plain.py")
Rows = Iterator[dict[str, str]]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    output: str


def timed(*arguments: object, cache: str = "") -> Timing:
    """With an empty cache, unless one is named."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+") as output:
        environment = os.environ | {"NCDBENCH_CACHE_DIR": cache or empty}
        start, peak = perf_counter(), 0
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], env=environment, stdout=output, stderr=subprocess.DEVNULL
        )
        parent = psutil.Process(process.pid)
        ended = threading.Thread(target=process.wait)
        ended.start()
        while ended.is_alive():
            with suppress(psutil.Error):
                peak = max(peak, *(each.memory_info().rss for each in (parent, *parent.children())))
            ended.join(0.5)
        seconds = perf_counter() - start
        if process.returncode:
            raise SystemExit(f"failed: {' '.join(map(str, arguments))}")
        output.seek(0)
        return Timing(seconds, peak / 1e6, output.read())


def cli(*arguments: object, cache: str = "") -> Timing:
    return timed("-m", "ncdbench", *arguments, cache=cache)


def compare(
    command: str, label: str, codecs: str, paths: Sequence[Path], rival: str = "", **options: object
) -> dict[str, str]:
    plain = timed(PLAIN, rival or command, codecs, options.get("samples", 0), *paths)
    options["compressor"] = codecs.split(",")
    if command == "match":
        paths, options["gallery"] = paths[:1], str(paths[1])
    lists = {key: value if isinstance(value, list) else [value] for key, value in options.items()}
    flags = [word for key, values in lists.items() for value in values for word in (f"--{key}", value)]
    options["full_size"] = True  # The script shrinks nothing.
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (cli(command, *paths, *flags, "--full-size", cache=cache) for _ in range(2))
    images = [str(path) for path in paths] if len(paths) > 1 else str(paths[0])
    api = timed("-c", f"import ncdbench; ncdbench.{command}({images!r}, **{options!r})")
    return {
        "Command": f"`{command}`, {codecs.replace(',', ', ')}",
        "Images": label,
        "Alternative": f"{rival or 'script'} {plain.seconds:.1f} s",
        "CLI": f"{cold.seconds:.1f} s, **{plain.seconds / cold.seconds:.1f}x**",
        "Python": f"{api.seconds:.1f} s",
        "Warm": f"{warm.seconds:.1f} s",
        "Peak": f"{cold.megabytes:.0f} MB",
    }


def against_plain_scripts(data: Path, scratch: Path) -> Rows:
    classic, faces, large = inputs.classic(data), inputs.faces(data), inputs.large(data, scratch)
    layouts, attacks = ["horizontal", "vertical"], ["median", "mean"]
    yield compare(
        "screen",
        "two 512x512, 4 samples",
        "gzip,bzip2,jpegls,jpeg2000",
        classic[:2],
        samples=4,
        concat=layouts,
    )
    yield compare(
        "screen",
        "two faces, 64 samples",
        "gzip,bzip2,jpegls,jpeg2000",
        faces[:11:10],
        samples=64,
        concat=layouts,
    )
    yield compare("distance", "120 faces", "bzip2", faces[:120], "textdistance")
    yield compare("distance", "two of 12 megapixels", "bzip2", large)
    yield compare("signature", "12 megapixels, 8 samples, `--full-size`", "jpegls", large[:1], samples=8)
    yield compare("normality", "six 512x512", "gzip,bzip2,jpeg2000", classic, concat=layouts)
    yield compare(
        "robustness", "six 512x512, 2 attacks", "jpegls", classic, samples=45, attack=attacks, baseline="none"
    )
    yield compare("retrieval", "ORL", "lzma", [data / "orl"], baseline="none")
    yield compare("match", "a face among 400", "lzma", [faces[0], data / "orl"])


def overhead(data: Path, scratch: Path) -> Rows:
    """All that two cores spend outside the jobs: start-up, planning, the cache, messages and waiting."""
    options = ["--reference", "all", "--baseline", "none", "--format", "json", "-j", 2]
    for codecs in (["fpaq0f", "gzip", "jpegls"], ["patch"]):
        run = cli("retrieval", data / "orl", *(word for codec in codecs for word in ("-c", codec)), *options)
        inside = sum(score["cpu_seconds"] for score in json.loads(run.output)["scores"])
        yield {
            "Run": f"`retrieval` on ORL, every reference, {', '.join(codecs)}",
            "Time": f"{run.seconds:.1f} s",
            "Outside the jobs": f"{1 - inside / (2 * run.seconds):.1%}",
        }


def scaling(data: Path, scratch: Path) -> Rows:
    def row(label: str, run: Timing) -> dict[str, str]:
        return {"Run": label, "Time": f"{run.seconds:.1f} s", "Peak": f"{run.megabytes:.0f} MB"}

    for count, side in ((24, 256), (240, 256), (24, 810)):
        run = cli("signature", inputs.crops(data, scratch, count, side), "--samples", 16, "--full-size")
        yield row(f"`signature`, {count} images of {side}x{side}, `--full-size`", run)
    yield row(
        "`screen`, two Kodak images, default set, 3 samples",
        cli("screen", *inputs.kodak(data)[:2], "--samples", 3),
    )
    with tempfile.TemporaryDirectory() as cache:
        for label in ("cold", "warm"):
            yield row(f"`screen` with no arguments, {label} cache", cli("screen", cache=cache))
