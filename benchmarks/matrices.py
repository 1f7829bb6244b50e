"""Matrices of cheap distances, of genomes, and against a large gallery."""

from pathlib import Path

import inputs
from commands import Rows, Timing, cli, timed

IMAGEHASH = """
import sys, pathlib, imagehash, numpy, PIL.Image
images = map(PIL.Image.open, pathlib.Path(sys.argv[1]).iterdir())
bits = numpy.array([imagehash.phash(image).hash.ravel() for image in images])
(bits[:, None] != bits).sum(-1)
"""
# It compresses each pair in both orders, so half the matrix is all that it needs.
TEXTDISTANCE = """
import sys, pathlib, textdistance
texts = [path.read_bytes() for path in pathlib.Path(sys.argv[1]).iterdir()]
[textdistance.bz2_ncd(a, b) for place, a in enumerate(texts) for b in texts[place:]]
"""


def run(data: Path, scratch: Path) -> Rows:
    def row(label: str, ours: Timing, rival: str = "", theirs: Timing | None = None) -> dict[str, str]:
        ratio = f", **{theirs.seconds / ours.seconds:.1f}x**" if theirs else ""
        return {
            "`distance`": label,
            "Alternative": f"{rival} {theirs.seconds:.1f} s" if theirs else "",
            "CLI": f"{ours.seconds:.1f} s{ratio}",
            "Peak": f"{ours.megabytes:.0f} MB",
        }

    small = inputs.crops(data, scratch, 1500, 128)
    ours = cli("distance", small, "--baseline", "phash")
    yield row("phash, 1,500 images of 128x128", ours, "ImageHash and NumPy", timed("-c", IMAGEHASH, small))
    genomes = data.parent / "sets" / "mammals"
    ours = cli("distance", genomes, "--input", "bytes", "-c", "bzip2")
    yield row("bzip2, 34 mitochondrial genomes", ours, "textdistance", timed("-c", TEXTDISTANCE, genomes))
    query, gallery = inputs.classic(data)[0], inputs.crops(data, scratch, 20_000, 128)
    for option, name in (("--baseline", "phash"), ("-c", "patch")):
        yield row(
            f"{name}, one image against 20,000", cli("distance", query, "--against", gallery, option, name)
        )
