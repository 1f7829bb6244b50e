"""`ncdbench screen`."""

from typing import Any

import ncdbench
from ncdbench.cli import options
from ncdbench.cli.running import experiment, given


@experiment
def screen(
    images: options.OptionalImages = None,
    compressor: options.Compressors = None,
    transform: options.Transforms = None,
    concat: options.Concats = None,
    attack: options.Attacks = None,
    samples: options.Samples = None,
    **shared: Any,
) -> Any:
    """Score every configuration P, L or B.

    Takes two or more images, or a folder; with none, two bundled photographs. Each cell gets samples until
    its verdict settles, unless --samples fixes them.
    """
    return ncdbench.screen(
        images or None,
        **given(compressor=compressor, transform=transform, concat=concat, attack=attack, samples=samples),
        **shared,
    )
