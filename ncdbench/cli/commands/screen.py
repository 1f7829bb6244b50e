"""`ncdbench screen`."""

from ncdbench.cli import options
from ncdbench.cli.running import runs_task


@runs_task
def screen(
    images: options.OptionalImages = None,
    compressor: options.Compressors = None,
    transform: options.Transforms = None,
    concat: options.Concats = None,
    attack: options.Attacks = None,
    samples: options.Samples = None,
) -> None:
    """Score every configuration P, L or B.

    Takes two or more images, or a folder; with none, two bundled photographs. They are brought to one shape,
    and large ones are shrunk. Each gets samples while it keeps a verdict open, unless --samples fixes them.
    """
