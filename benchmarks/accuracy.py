"""Figures that no single command gives."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import inputs
import numpy as np

import ncdbench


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
