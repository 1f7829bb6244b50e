"""The native coders against zlib level 6, on one core."""

import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import inputs

import ncdbench
from ncdbench.api import Compressor, Image
from ncdbench.components.registry import Registry


def fastest(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def speeds(coder: Compressor, images: Sequence[Image]) -> str:
    coder.load()
    theirs = fastest(lambda: [zlib.compress(image.tobytes(), 6) for image in images])
    alone = fastest(lambda: [coder.bits(coder.prepare(image)) for image in images], 2)
    megabytes = sum(image.size for image in images) / 1e6
    return f"{megabytes / alone:.3g} MB/s, {theirs / alone:.3g}x"


def run(data: Path, scratch: Path) -> Iterator[dict[str, str]]:
    files = {
        "Kodak": inputs.kodak(data),
        "92x112 faces": inputs.faces(data),
        "12 megapixels": inputs.large(data, scratch)[:1],
    }
    sets = {name: [ncdbench.load_image(path) for path in paths] for name, paths in files.items()}
    for spec in ("fpaq0f", "jbig", "fcm", "cm", "patch:size=0"):
        coder = Registry().choose(Compressor, spec).component
        yield {"Coder": f"`{spec}`"} | {name: speeds(coder, images) for name, images in sets.items()}
    patch = Registry().choose(Compressor, "patch").component
    yield {"Coder": "`patch`, after preparation"} | {
        name: pair_rate(patch, images) for name, images in sets.items()
    }


def pair_rate(patch: Compressor, images: Sequence[Image]) -> str:
    prepared = [patch.prepare(image) for image in images[:24]]
    seconds = fastest(lambda: [patch.bits_after(first, prepared) for first in prepared])
    return f"{len(prepared) ** 2 / seconds:,.0f} pairs/s"
