"""`ncdbench distance`."""

from typing import Any

import ncdbench
from ncdbench.cli import options
from ncdbench.cli.running import experiment, given


@experiment
def distance(
    images: options.Images,
    compressor: options.Compressors = None,
    concat: options.Concats = None,
    baseline: options.Baselines = None,
    measure: options.Measure = "ncd",
    **shared: Any,
) -> Any:
    """The distance of a pair, or the matrix of many.

    By default with patch, in sequence. Each compressor's distance from an image to itself is given too.
    """
    return ncdbench.distance(
        images, **given(compressor=compressor, concat=concat, baseline=baseline, measure=measure), **shared
    )
