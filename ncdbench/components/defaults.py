"""The built-in plugins that the core asks for by name."""

from ncdbench.api import Input

NCD = "ncd"
SEQUENCE = "sequence"
DIRECT_COMPRESSOR = "patch"
BYTES_COMPRESSOR = "cm"
COPY_FINDER = "copies"
JOINED_COMPRESSOR = "zstd"
"""Sees across a pair of any size in the layouts that make one image of the two."""

SIGNATURE_COMPRESSOR, SIGNATURE_TRANSFORM, SIGNATURE_LAYOUT = "fpaq0f", "rotate", "horizontal"
RETRIEVAL_COMPRESSORS: dict[Input, tuple[str, ...]] = {
    "grey": (DIRECT_COMPRESSOR, "texture", "fcm", "gzip"),
    "colour": ("texture", "gzip"),
    "bytes": (BYTES_COMPRESSOR,),
}
BENCHMARK_EXTRAS: dict[Input, tuple[str, ...]] = {
    "grey": ("texture", "mpeg1", "lzw"),
    "colour": ("texture", "mpeg1", "lzw"),
    "bytes": (BYTES_COMPRESSOR, "lzw"),
}
"""They join the default compressors, if they are installed and take the input."""
BENCHMARK_MEASURES = (("lzw", "fcd"),)
SIZES_NOT_IN_BITS = ("lzw",)
SHRINK = "shrink"
RESIZERS = (SHRINK, "resize", "scale")
SCREEN_ATTACKS = ("median", "mean")
SCREEN_LAYOUTS = ("horizontal", "vertical")

_PAPER = (
    "equalize",
    *(f"{name}:size={size}" for name in ("mean", "gaussian", "median") for size in (3, 5, 7)),
    *(f"noise:variance={variance}" for variance in (0.0001, 0.0005, 0.001)),
    *(f"salt-pepper:density={density}" for density in (0.0001, 0.0005, 0.001)),
    *(f"jpeg:quality={quality}" for quality in (80, 40, 20)),
    *(f"scale:factor={factor}" for factor in (0.75, 0.5, 0.25, 1.5, 1.75, 2)),
    *(f"crop:pixels={pixels}" for pixels in (16, 32, 48)),
    *(f"rotate:degrees={degrees}" for degrees in (2.5, 5, 7.5)),
)

_HARD = (
    "crop:fraction=0.15",
    "crop-corner:keep=top-left",
    "crop-corner:keep=bottom-right",
    "rotate:degrees=10",
    "rotate:degrees=-12.5",
    "rotate:degrees=15",
    "mirror",
    "banner:place=bottom,grey=255",
    "banner:place=top,grey=0",
    "border:grey=255",
    "border:grey=0",
    "gamma:gamma=0.5",
    "gamma:gamma=2",
    "crop:fraction=0.15+jpeg:quality=20",
    "mirror+crop:fraction=0.1+scale:factor=0.5",
    "rotate:degrees=10+crop:fraction=0.1+gamma:gamma=0.7",
)

_WILD = tuple(
    f"{edit}+jpeg:quality=60"
    for edit in (
        *("crop-random:keep=0.58", "crop-random:keep=0.4", "crop-aspect", "turn", "perspective"),
        *("screenshot", "inset", "caption", "surround", "stickers", "negative", "resize:size=64"),
    )
)

SUITES = {"paper": _PAPER, "hard": _HARD, "wild": _WILD}


def direct_compressor(layout: str, input: Input = "grey") -> str:
    if layout != SEQUENCE:
        return JOINED_COMPRESSOR
    return DIRECT_COMPRESSOR if input == "grey" else BYTES_COMPRESSOR
