"""HEIC. libheif crops, turns and mirrors as the container says; the format ignores EXIF's orientation."""

from collections.abc import Iterator

import numpy as np
import pi_heif

from ncdbench.inputs.decoders import Stream
from ncdbench.inputs.picture import ANIMATED, Picture, check_size, span_of, unsupported


def frames(stream: Stream) -> Iterator[Picture]:
    try:
        file = pi_heif.open_heif(stream.content(), convert_hdr_to_8bit=False, hdr_to_16bit=False)
        for image in sorted(file, key=lambda image: not image.info["primary"]):
            check_size(*image.size[::-1])
            # The array's rows may be padded, and the size is final only once it is decoded.
            yield Picture(
                np.array(image)[:, : image.size[0]],
                span=span_of(image.info["bit_depth"]),
                premultiplied=image.premultiplied_alpha,
                remarks=(ANIMATED,) * (len(file) > 1),
            )
    except (SyntaxError, RuntimeError) as error:
        if "Unsupported" in str(error) or "No decoding plugin" in str(error):
            raise unsupported("a HEIF file of a kind other than HEIC or AVIF") from error
        raise
