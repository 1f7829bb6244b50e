"""Figures that no single command gives."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import inputs
import numpy as np

import ncdbench
from ncdbench.api import Attack, Image
from ncdbench.components.defaults import SUITES
from ncdbench.components.registry import Registry
from ncdbench.components.specs import split_chain


def sizes(data: Path, scratch: Path) -> Iterator[dict[str, str]]:
    kodak = [ncdbench.load_image(path) for path in inputs.kodak(data)]
    noise = np.random.default_rng(0).integers(0, 256, (512, 512), np.uint8)
    for spec in ("patch", "patch:size=0", "jpegls", "cm"):
        rates = [ncdbench.compressed_bits(image, spec) / image.size for image in kodak]
        with warnings.catch_warnings(action="ignore", category=ncdbench.BlindCompressorWarning):
            *photographs, on_noise = (ncdbench.ncd(image, image, spec) for image in (*kodak, noise))
        yield {
            "Compressor": f"`{spec}`",
            "Bits a pixel, Kodak": "lossy" if spec == "patch" else f"{np.mean(rates):.3f}",
            "Kodak 13-24 alone": "" if spec == "patch" else f"{np.mean(rates[12:]):.3f}",
            "Worst NCD(A,A), Kodak": f"{max(photographs):.4f}",
            "NCD(A,A), 512x512 noise": f"{on_noise:.4f}",
        }


def attacked(image: Image, chain: str) -> Image:
    for spec in split_chain(chain):
        image = Registry().choose(Attack, spec).component.apply(image, np.random.default_rng(0))
    return image


def match(data: Path, scratch: Path) -> Iterator[dict[str, str]]:
    """Half of each set is the gallery. Its hard copies should be close to it; the other half should not."""
    sets = {
        "Kodak": inputs.kodak(data),
        "UC Merced": sorted((data / "ucmerced").glob("*/*.tif")),
        "ORL, one face a person": sorted((data / "orl").glob("*/1.pgm")),
    }
    for name, paths in sets.items():
        gallery, strangers = paths[1::2], paths[::2]
        images = [ncdbench.load_image(path) for path in gallery]
        copies = [attacked(image, chain) for image in images for chain in SUITES["hard"]]
        owners = [str(path) for path in gallery for _ in SUITES["hard"]]
        row = {"Gallery": f"{name} ({len(gallery)})"}
        for label, method in {"`patch`": {}, "`phash`": {"baseline": "phash"}}.items():
            result = ncdbench.match(copies + strangers, gallery, cache=False, **method)
            best = [ranking.hits[0] for ranking in result.rankings]
            row[f"{label}: threshold"] = f"{result.threshold:.3g}"
            found = sum(hit.good and hit.image == owner for hit, owner in zip(best, owners, strict=False))
            row[f"{label}: copies found"] = f"{found} of {len(copies)}"
            row[f"{label}: strangers called close"] = (
                f"{sum(hit.good for hit in best[len(copies) :])} of {len(strangers)}"
            )
        yield row
