"""The images that the benchmarks run on."""

from pathlib import Path

import numpy as np
import PIL.Image

import ncdbench


def kodak(data: Path) -> list[Path]:
    return sorted((data / "kodak").glob("*.png"))


def classic(data: Path) -> list[Path]:
    return sorted((data / "classic").glob("*.png"))


def faces(data: Path) -> list[Path]:
    return sorted((data / "orl").glob("*/*.pgm"))


def large(data: Path, scratch: Path) -> list[Path]:
    """Two 4000x3000 JPEGs: mosaics of the Kodak set, so that they have a photograph's detail."""
    paths = [scratch / f"large-{seed}.jpg" for seed in range(2)]
    if not paths[-1].exists():
        images = [image if len(image) == 512 else image.T for image in map(ncdbench.load_image, kodak(data))]
        tiles = images + [image[::-1, ::-1] for image in images]
        for seed, path in enumerate(paths):
            order = np.random.default_rng(seed).permutation(len(tiles))[:36].reshape(6, 6)
            mosaic = np.block([[tiles[index] for index in row] for row in order])
            PIL.Image.fromarray(mosaic[:3000, :4000]).save(path, quality=92)
    return paths


def crops(data: Path, scratch: Path, count: int, side: int) -> Path:
    """A folder of different squares cut from a large image."""
    folder = scratch / f"crops-{count}-{side}"
    if not folder.exists():
        folder.mkdir()
        image, rng = ncdbench.load_image(large(data, scratch)[0]), np.random.default_rng(0)
        for number in range(count):
            top, left = (rng.integers(length - side) for length in image.shape)
            PIL.Image.fromarray(image[top : top + side, left : left + side]).save(folder / f"{number}.pgm")
    return folder
