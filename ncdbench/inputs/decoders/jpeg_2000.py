"""JPEG 2000. Pillow knows its palettes and colour spaces, but is right only at 8 bits."""

import struct
from collections.abc import Iterator

from ncdbench.inputs.decoders import Stream, pillow
from ncdbench.inputs.picture import Picture, check_size, span_of, too_many_bands


def frames(stream: Stream) -> Iterator[Picture]:
    content = stream.content()
    start = content.index(b"\xff\x4f\xff\x51", content.index(b"jp2c") if content[0] == 0 else 0)
    right, bottom, left, top, bands, depth = struct.unpack_from(">8x4I16xHB", content, start)
    check_size(bottom - top, right - left)
    if bands > 4:
        raise too_many_bands(bands)
    bits, signed = (depth & 0x7F) + 1, depth > 0x7F
    if bits == 8 or b"pclr" in content[:start]:
        yield from pillow.frames(stream)
    else:
        import imagecodecs

        yield Picture(imagecodecs.jpeg2k_decode(content, planar=False), span=span_of(bits, signed))
