"""PBM, PGM and PPM. Pillow rescales deep samples, and `--range` needs them as they were written."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ncdbench.inputs.decoders import Stream, pillow
from ncdbench.inputs.picture import Picture


def frames(stream: Stream) -> Iterator[Picture]:
    image: Any
    with pillow.opened(stream) as image:
        codec, _, offset, arguments = image.tile[0]
        highest = arguments[-1] if codec != "raw" and image.mode != "1" else 0
        if highest <= 255:
            yield pillow.picture_of(image)
            return
        count, raster = image.height * image.width * len(image.getbands()), stream.content()[offset:]
        if codec == "ppm_plain":
            values = np.array(re.sub(rb"#.*", b"", raster).split()[:count], np.uint16)
        else:
            values = np.frombuffer(raster, ">u2", count)
        yield Picture(values.reshape(image.height, image.width, len(image.getbands())), span=(0, highest))
