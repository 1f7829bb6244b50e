"""`ncdbench normality`."""

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def normality(
    images: options.OptionalImages = None,
    compressor: options.Compressors = None,
    concat: options.Concats = None,
    input: options.Input = None,
) -> None:
    """Measure NCD(A,A) and the other axioms.

    With no images, it uses seeded noise and two bundled photographs.
    """
