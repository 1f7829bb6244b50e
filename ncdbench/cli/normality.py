"""`ncdbench normality`."""

from typing import Any

import ncdbench
from ncdbench.cli import options
from ncdbench.cli.running import experiment, given


@experiment
def normality(
    images: options.OptionalImages = None,
    compressor: options.Compressors = None,
    concat: options.Concats = None,
    **shared: Any,
) -> Any:
    """Measure NCD(A,A) and the other axioms.

    With no images, it uses seeded noise and two bundled photographs.
    """
    return ncdbench.normality(images or None, **given(compressor=compressor, concat=concat), **shared)
