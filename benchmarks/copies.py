"""The figures of docs/copies.md.

python benchmarks/copies.py wild PHOTOS [METHOD...]      held-out photographs under the wild suite
python benchmarks/copies.py strangers FOLDER...          every pair of these, and of generated look-alikes
python benchmarks/copies.py altered                      pages and screenshots that differ in one character
python benchmarks/copies.py scale SCRATCH COUNT          duplicates, then a second query
python benchmarks/copies.py costs SCRATCH                crowds of one picture, large files, and the network
"""

import csv
import io
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import lookalikes
import numpy as np
import psutil
from PIL import Image, ImageOps

import ncdbench
from ncdbench.api import Baseline
from ncdbench.components.defaults import SUITES
from ncdbench.distances.copies import FARTHEST_COPY
from ncdbench.inputs.edits import choose_edits
from ncdbench.runs.choosing import choose_baselines, copy_distance
from ncdbench.runs.workbench import Workbench

FRESH_SEEDS = range(1000, 1012)
"""Lower seeds were tuned on."""


def jpeg(image, quality, scale=1):
    smaller = image.resize((round(image.width * scale), round(image.height * scale)))
    smaller.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def wild(photos, *methods):
    """By name, the first, third and so on were tuned on."""
    with Workbench({}) as bench:
        gallery = bench.open(sorted(map(str, Path(photos).iterdir())))
        own = np.arange(1, len(gallery), 2)
        edits = choose_edits(bench.registry, SUITES["wild"])
        for distance in choose_baselines(bench, methods or ["copies", "sift", "embedding"]):
            originals, counts, misses = distance.describe(gallery), Counter(), {}
            for edit in edits:
                queries = distance.describe(bench.loader.edited([gallery[at] for at in own], edit))
                values = distance.matrix(queries, originals)
                right, values[range(len(own)), own] = values[range(len(own)), own], np.inf
                misses[edit.label.partition("+")[0]] = int((right >= values.min(1)).sum())
                counts.update(close=(right <= FARTHEST_COPY).sum(), wrong=(values <= FARTHEST_COPY).sum())
            total = len(own) * len(edits)
            print(distance.method.label, f"{total - sum(misses.values())} of {total} first; misses {misses}")
            print(f"  {distance.tally.seconds:.0f} CPU s", distance.tally.failure)
            if distance.method.label == "copies":
                print(f"  {counts['close']} close; {counts['wrong']} wrong ones close")


def strangers(*folders):
    """No shortlist: every pair is judged."""
    drawn = [(kind, seed) for kind in lookalikes.KINDS for seed in FRESH_SEEDS]
    images = [lookalikes.draw(*each) for each in drawn]
    images = [lookalikes.scanned(each, at) if at % 3 == 0 else each for at, each in enumerate(images)]
    with Workbench({}) as bench:
        copies = copy_distance(bench)
        items = copies.previews.open([*images, *folders])
        names = [f"{kind} {seed}" for kind, seed in drawn] + [item.name for item in items[len(drawn) :]]
        described, pairs = copies.describe(items), list(itertools.combinations(range(len(items)), 2))
        verdicts = copies.verdicts(described, described, pairs)
    print(len(items), "images;", len(pairs), "pairs:", Counter(each.relation for each in verdicts))
    for (first, second), verdict in zip(pairs, verdicts, strict=True):
        if verdict.relation != "none":
            print(" ", names[first], names[second], verdict.relation, np.round(verdict.shares, 2))
    print(copies.tally.failure)


def altered():
    savings = {"lossless": None, "JPEG 75": (75, 1), "half size, JPEG 75": (75, 0.5)}
    counts = Counter()
    with ncdbench.Engine() as engine:
        for kind, seed, saved in itertools.product(lookalikes.KINDS, FRESH_SEEDS[:6], savings):
            both = [lookalikes.draw(kind, seed, changed) for changed in (False, True)]
            queries = [jpeg(each, *savings[saved]) if savings[saved] else each for each in both]
            copy, changed = ncdbench.match(queries, both[0], engine=engine).rows()
            counts.update([(saved, "copy", copy["relation"]), (saved, "altered", changed["relation"])])
    print(*sorted(counts.items()), sep="\n")


def discs(seed, width=640, height=480):
    """Overlapping discs of every size, which have a photograph's statistics."""
    rng, image = np.random.default_rng(seed), np.zeros((height, width, 3), np.uint8)
    radii = np.sort(width / 160 / np.sqrt(rng.uniform(0.0005, 1, 1200)))[::-1].astype(int).tolist()
    colours = rng.integers(30, 200, (1200, 1)) + rng.integers(0, 56, (1200, 3))
    centres = rng.integers(0, (width, height), (1200, 2))
    for centre, radius, colour in zip(centres.tolist(), radii, colours.tolist(), strict=True):
        cv2.circle(image, centre, radius, colour, -1)
    return Image.fromarray(cv2.GaussianBlur(image, (3, 3), 0))


PLANTS = {
    "half": ("same", lambda image: image.reduce(2)),
    "mirror": ("same", ImageOps.mirror),
    "crop": ("edited", lambda image: image.crop((100, 60, 480, 340))),
    "turn": ("edited", lambda image: image.rotate(30, Image.Resampling.BILINEAR, expand=True)),
}


def timed(scratch, *arguments, fresh=True):
    """A command's rows. It prints the clock, the CPU and the peak memory of all its processes together."""
    if fresh:
        shutil.rmtree(Path(scratch, "cache"), ignore_errors=True)
    command = [sys.executable, "-m", "ncdbench", *map(str, arguments), "--format", "csv"]
    environment = os.environ | {"NCDBENCH_CACHE_DIR": f"{scratch}/cache"}
    with tempfile.TemporaryFile("w+") as output:
        start, before, peak = time.monotonic(), os.times(), 0
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment)
        while process.poll() is None:
            try:
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
            except psutil.Error:
                continue
            time.sleep(min(1, 0.02 + (time.monotonic() - start) / 50))
        clock, cpu = time.monotonic() - start, sum(os.times()[2:4]) - sum(before[2:4])
        print(*arguments, f"took {clock:.1f} s, {cpu:.1f} CPU s and {peak / 1e6:.0f} MB", flush=True)
        output.seek(0)
        return list(csv.DictReader(output))


def filled(folder, files):
    """The folder, made from names and functions that give images, unless it is there."""
    if not folder.exists():
        folder.mkdir(parents=True)
        for name, make in files:
            make().save(folder / name, quality=85)
        time.sleep(2)  # A file that has only just been written is never taken from the cache.
    return folder


def scale(scratch, count):
    """One image in twenty has a planted copy."""
    plants = dict(zip(range(0, int(count), 20), itertools.cycle(PLANTS)))
    files = [(f"{seed}.jpg", lambda seed=seed: discs(seed)) for seed in range(int(count))]
    files += [(f"{n}-{how}.jpg", lambda n=n, how=how: PLANTS[how][1](discs(n))) for n, how in plants.items()]
    folder = filled(Path(scratch, count), files)
    rows = timed(scratch, "duplicates", folder)
    found = {
        (frozenset(Path(row[side]).stem for side in ("image", "original")), row["relation"]) for row in rows
    }
    planted = {(frozenset((str(n), f"{n}-{how}")), PLANTS[how][0]) for n, how in plants.items()}
    print(
        f"{len(found & planted)} of {len(planted)} found with the right relation; others: {found - planted}"
    )
    for seed in (1, 2, 3):
        PLANTS["crop"][1](discs(seed)).save(query := Path(scratch, f"query{seed}.jpg"))
        best = timed(scratch, "match", query, "--gallery", folder, fresh=False)[0]
        print(" ", Path(best["match"]).name, best["relation"])


def costs(scratch):
    one = discs(0)
    crowds = {
        "different": discs,
        "one-file": lambda n: one,
        "one-picture": lambda n: one.resize((640 - n // 4, 480 - 3 * n // 16), reducing_gap=1 + n % 4).point(
            lambda grey: grey + n % 4
        ),
        "flat": lambda n: Image.new("RGB", one.size, (n % 10 * 25, n // 10 % 10 * 25, n // 100 * 25)),
    }
    for name, make in crowds.items():
        files = ((f"{n}.jpg", lambda n=n, make=make: make(n)) for n in range(1000))
        rows = timed(scratch, "duplicates", filled(Path(scratch, name), files))
        print(" ", len({row["group"] for row in rows}), "groups", Counter(row["relation"] for row in rows))

    grain = np.random.default_rng(0).integers(0, 12, (4000, 6000, 1), np.uint8)
    large = (
        (f"{n}.jpg", lambda n=n: Image.fromarray(np.asarray(discs(n, 6000, 4000)) // 8 * 7 + grain))
        for n in range(60)
    )
    timed(scratch, "duplicates", folder := filled(Path(scratch, "large"), large))
    start = time.process_time()
    for path in folder.iterdir():
        (picture := Image.open(path)).draft(None, (750, 500))
        picture.load()
    print(f"decoding them at an eighth: {time.process_time() - start:.1f} CPU s")

    with Workbench({}) as bench:
        network = bench.registry.choose(Baseline, "embedding").component
    network.load()
    images, start = [np.asarray(discs(n)) for n in range(40)], time.process_time()
    for image in images:
        network.prepare(image)
    print(f"DINOv2-small: {(time.process_time() - start) / len(images) * 1000:.0f} CPU ms an image")


if __name__ == "__main__":
    {each.__name__: each for each in (wild, strangers, altered, scale, costs)}[sys.argv[1]](*sys.argv[2:])
