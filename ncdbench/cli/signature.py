"""`ncdbench signature`."""

from typing import Any

import ncdbench
from ncdbench.cli import options
from ncdbench.cli.running import experiment, given


@experiment
def signature(
    images: options.Images,
    compressor: options.Compressors = None,
    transform: options.Transforms = None,
    concat: options.Concats = None,
    attack: options.Attacks = None,
    samples: options.Samples = None,
    **shared: Any,
) -> Any:
    """NCD feature vectors.

    By default with fpaq0f, rotate, horizontal and 45 samples. -a adds attacked copies.
    """
    return ncdbench.signature(
        images,
        **given(compressor=compressor, transform=transform, concat=concat, attack=attack, samples=samples),
        **shared,
    )
