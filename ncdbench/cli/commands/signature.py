"""`ncdbench signature`."""

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def signature(
    images: options.Images,
    compressor: options.Compressors = None,
    transform: options.Transforms = None,
    concat: options.Concats = None,
    attack: options.Attacks = None,
    samples: options.Samples = None,
) -> None:
    """NCD feature vectors.

    By default with fpaq0f, rotate, horizontal and 45 samples. -a adds attacked copies.
    """
