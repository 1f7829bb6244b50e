"""What one would write without ncdbench: one process, and three compressions for each NCD.

python plain.py TASK CODEC[,CODEC] SAMPLES PATH...
"""

import bz2
import lzma
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

import imagecodecs
import numpy as np
import PIL.Image

from ncdbench.api import Image
from ncdbench_plugins.attacks.filters import Mean, Median
from ncdbench_plugins.transforms import Rotate, ncdbench_transforms

Codec = Callable[[Image], bytes]


def gzip(image: Image) -> bytes:
    encoder = zlib.compressobj(6, 8, 31, 9)
    return encoder.compress(image.tobytes()) + encoder.flush()


CODECS: dict[str, Codec] = {
    "gzip": gzip,
    "bzip2": lambda image: bz2.compress(image.tobytes()),
    "lzma": lambda image: lzma.compress(image.tobytes()),
    "jpegls": imagecodecs.jpegls_encode,
    "jpeg2000": lambda image: imagecodecs.jpeg2k_encode(image, reversible=True, codecformat="j2k"),
}


def load(path: Path) -> Image:
    return np.asarray(PIL.Image.open(path).convert("L"))


def ncd(codec: Codec, a: Image, b: Image, axis: int = 0) -> float:
    first, second, joint = (len(codec(image)) for image in (a, b, np.concatenate([a, b], axis)))
    return (joint - min(first, second)) / max(first, second)


def signatures(
    codec: Codec, images: list[Image], samples: int, transform: object = Rotate, axis: int = 1
) -> np.ndarray:
    steps = np.arange(1, samples + 1) / (samples + 1)
    return np.array(
        [[ncd(codec, image, transform().apply(image, step), axis) for step in steps] for image in images]
    )


def attacked(images: list[Image]) -> list[Image]:
    return [attack.apply(image, None) for attack in (Median(), Mean()) for image in images]


def screen(codec: Codec, samples: int, paths: list[Path]) -> object:
    originals = list(map(load, paths))
    copies = attacked(originals)
    direct = [
        ncd(codec, original, copy, axis) for axis in (0, 1) for original in originals for copy in copies
    ]
    cells = [(transform, axis) for transform in ncdbench_transforms() for axis in (0, 1)]
    return direct, [np.corrcoef(signatures(codec, originals + copies, samples, *cell)) for cell in cells]


def signature(codec: Codec, samples: int, paths: list[Path]) -> object:
    return signatures(codec, list(map(load, paths)), samples)


def robustness(codec: Codec, samples: int, paths: list[Path]) -> object:
    originals = list(map(load, paths))
    return np.corrcoef(signatures(codec, originals + attacked(originals), samples))


def normality(codec: Codec, samples: int, paths: list[Path]) -> object:
    images = list(map(load, paths))
    noise = [np.random.default_rng(0).integers(0, 256, (2**power,) * 2, np.uint8) for power in range(5, 11)]
    pairs = [
        (a, images[(index + shift) % len(images)])
        for index, a in enumerate(images)
        for shift in (0, 1, -1, 2)
    ]
    return [
        ncd(codec, a, b, axis) for axis in (0, 1) for a, b in pairs + list(zip(noise, noise, strict=True))
    ]


def distance(codec: Codec, samples: int, paths: list[Path]) -> object:
    images = list(map(load, paths))
    return [ncd(codec, a, b) for a in images for b in images]


def textdistance(codec: Codec, samples: int, paths: list[Path]) -> object:
    """It compresses each pair in both orders, so half the matrix is all that it needs."""
    from textdistance import bz2_ncd

    streams = [load(path).tobytes() for path in paths]
    return [bz2_ncd(a, b) for index, a in enumerate(streams) for b in streams[index:]]


def retrieval(codec: Codec, samples: int, paths: list[Path]) -> object:
    faces = [(path.name == "1.pgm", load(path)) for path in paths[0].glob("*/*.pgm")]
    candidates = [image for is_reference, image in faces if not is_reference]
    return [
        np.argsort([ncd(codec, c, image) for c in candidates])
        for is_reference, image in faces
        if is_reference
    ]


def match(codec: Codec, samples: int, paths: list[Path]) -> object:
    query = load(paths[0])
    return sorted(ncd(codec, load(path), query) for path in paths[1].glob("*/*.pgm"))


if __name__ == "__main__":
    task, codecs, samples, *files = sys.argv[1:]
    for name in codecs.split(","):
        globals()[task](CODECS[name], int(samples), list(map(Path, files)))
