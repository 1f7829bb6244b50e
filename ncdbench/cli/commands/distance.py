"""`ncdbench distance`."""

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def distance(
    images: options.Images,
    compressor: options.Compressors = None,
    concat: options.Concats = None,
    baseline: options.Baselines = None,
    measure: options.Measure = "ncd",
) -> None:
    """The distance of a pair, or the matrix of many.

    By default with patch, in sequence. Each compressor's distance from an image to itself is given too.
    """
