"""`texture` beside what a user would pick instead. docs/texture.md has the figures.

python benchmarks/textures.py FOLDER... [--colour FOLDER...] [--methods texture lbp embedding]

Each folder has a subfolder for each class. `lbp` and `embedding` need their extras. The output is Markdown.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import PIL.Image

import ncdbench

COMPRESSORS = {"texture", "patch"}
PAIR_IMAGES = 1500


def run(
    method: str, paths: list[Path], input: str, scratch: Path, cache: str = ""
) -> tuple[np.ndarray, float]:
    """The matrix, and the CPU seconds of the whole command: starting, reading and every worker."""
    kind = "--compressor" if method.partition(":")[0] in COMPRESSORS else "--baseline"
    output = scratch / "matrix.npy"
    command = [sys.executable, "-m", "ncdbench", "distance", *paths, kind, method, "--input", input]
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"NCDBENCH_CACHE_DIR": cache or empty, "OMP_NUM_THREADS": "1"}
        before = os.times()
        subprocess.run(
            [*command, "--jobs", "1", "-o", output], env=environment, stdout=subprocess.DEVNULL, check=True
        )
        after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return np.load(output), seconds


def percent_right(matrix: np.ndarray, classes: np.ndarray, among: np.ndarray | slice = slice(None)) -> str:
    """Leave-one-out nearest neighbour, with queries and candidates both from `among`."""
    matrix, classes = matrix[among][:, among].copy(), classes[among]
    np.fill_diagonal(matrix, np.inf)
    wrong = np.count_nonzero(classes[matrix.argmin(axis=1)] != classes)
    return f"{100 - 100 * wrong / len(classes):.1f} ({wrong})"


def half_shrunk(paths: list[Path], scratch: Path) -> list[Path]:
    paths = list(paths)
    for number in np.random.default_rng(0).permutation(len(paths))[: len(paths) // 2]:
        with PIL.Image.open(paths[number]) as image:
            paths[number] = scratch / f"{number}.png"
            size = round(0.75 * image.width), round(0.75 * image.height)
            image.resize(size, PIL.Image.Resampling.BICUBIC).save(paths[number], compress_level=1)
    return paths


def pairs_a_second(scratch: Path) -> float:
    """Through `distance`, once the tables are cached. Starting and writing the matrix are counted."""
    rng, paths = np.random.default_rng(0), [scratch / f"noise-{n}.pgm" for n in range(PAIR_IMAGES)]
    for path in paths:
        PIL.Image.fromarray(rng.integers(0, 256, (64, 64), np.uint8)).save(path)
    cache = str(scratch / "cache")
    run("texture", [*paths[1:], "--against", paths[0]], "grey", scratch, cache)
    return len(paths) ** 2 / run("texture", paths, "grey", scratch, cache)[1]


def rows(folder: Path, input: str, methods: list[str], scratch: Path):
    members = [sorted(each.iterdir()) for each in sorted(folder.iterdir()) if each.is_dir()]
    paths = [path for each in members for path in each]
    classes = np.repeat(np.arange(len(members)), [len(each) for each in members])
    # The 1st, 3rd, 5th... classes by name are those that `texture` was tuned on.
    tuning = classes % 2 == 0
    for method in methods:
        matrix, seconds = run(method, paths, input, scratch)
        scores = [percent_right(matrix, classes, among) for among in (~tuning, tuning, slice(None))]
        shrunk = ""
        if method.startswith("texture"):
            shrunk = percent_right(run(method, half_shrunk(paths, scratch), input, scratch)[0], classes)
        yield f"{folder.name}, {input}", f"`{method}`", *scores, shrunk, f"{seconds:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--colour", nargs="+", type=Path, default=[])
    parser.add_argument("--methods", nargs="+", default=["texture", "lbp", "embedding"])
    parser.add_argument("--pairs", action="store_true", help="also time pairs alone")
    arguments = parser.parse_args()
    # Compiling happens once after installing, so it is not counted.
    ncdbench.compressed_bits(np.zeros((1, 1), np.uint8), "texture")
    headings = "Set", "Method", "Held-out classes", "Tuning classes", "Whole set", "Half shrunk", "CPU s"
    print("|", " | ".join(headings), "|\n" + "| --- " * len(headings) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for input, folders in {"grey": arguments.folders, "colour": arguments.colour}.items():
            for folder in folders:
                for row in rows(folder, input, arguments.methods, Path(scratch)):
                    print("|", " | ".join(row), "|", flush=True)
        if arguments.pairs:
            print(f"\n{pairs_a_second(Path(scratch)):,.0f} pairs a CPU second")


if __name__ == "__main__":
    main()
