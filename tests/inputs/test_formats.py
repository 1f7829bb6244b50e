import io
from pathlib import Path

import imagecodecs
import numpy as np
import PIL.Image
import pytest

from ncdbench import load_image
from ncdbench.errors import InputError
from ncdbench.inputs.images import exact_digest

ROWS, COLUMNS = np.mgrid[:66, :90]
RAMPS = np.dstack([2 * COLUMNS + 30, 3 * ROWS + 20, 220 - COLUMNS - ROWS]).astype(np.uint8)
ALPHA = (255 - 2 * COLUMNS).astype(np.uint8)
ON_WHITE = RAMPS * (ALPHA[..., None] / 255) + 255 - ALPHA[..., None]
HEIC = Path(__file__).parents[1] / "fixtures" / "heic"
"""RAMPS, coded by libheif."""

ENCODERS = {
    "avif": lambda values, bits: imagecodecs.avif_encode(values, 100, bitspersample=bits, speed=10),
    "jxl": lambda values, bits: imagecodecs.jpegxl_encode(
        values, bitspersample=bits, lossless=True, effort=1
    ),
    "jp2": lambda values, bits: imagecodecs.jpeg2k_encode(values, bitspersample=bits, codecformat="jp2"),
    "jpg": lambda values, bits: imagecodecs.jpeg8_encode(values, 100, bitspersample=bits, subsampling="444"),
    "ppm": lambda values, bits: b"P6 90 66 %d\n" % (2**bits - 1) + values.astype(">u2").tobytes(),
}
DEPTHS = [(name, bits) for name in ("avif", "jxl", "jp2") for bits in (8, 10, 12)]


def encoded(format, values, bits):
    deep = np.rint(values / 255 * (2**bits - 1)).astype(np.uint8 if bits == 8 else np.uint16)
    return bytes(ENCODERS[format](deep, bits))


def saved(values, format, mode=None, **options):
    picture = PIL.Image.fromarray(values)
    picture.convert(mode or picture.mode).save(file := io.BytesIO(), format, **options)
    return file


@pytest.mark.parametrize(("format", "bits"), [*DEPTHS, ("jp2", 16), ("jxl", 16), ("jpg", 12), ("ppm", 10)])
def test_each_depth_gives_the_picture_and_a_cut_file_is_damaged(format, bits):
    content = encoded(format, RAMPS, bits)
    assert abs(load_image(io.BytesIO(content), colour=True) - RAMPS.astype(int)).max() <= 1
    with pytest.raises(InputError, match="is damaged"):
        load_image(io.BytesIO(content[: len(content) * 3 // 4]))


@pytest.mark.parametrize(("format", "bits"), DEPTHS)
def test_alpha_is_honoured(format, bits):
    content = encoded(format, np.dstack([RAMPS, ALPHA]), bits)
    assert abs(load_image(io.BytesIO(content), colour=True) - ON_WHITE).max() <= 1


@pytest.mark.parametrize(
    ("name", "expected"), [("turned", RAMPS), ("10-bit", RAMPS), ("12-bit-alpha", ON_WHITE)]
)
def test_heic(name, expected):
    assert abs(load_image(HEIC / f"{name}.heic", colour=True) - expected.astype(float)).mean() < 1.5


def test_avif_and_jpeg_xl_come_out_upright():
    exif = PIL.Image.Exif()
    exif[0x112] = 6
    avif, jpeg = (
        saved(np.rot90(RAMPS), format, exif=exif.tobytes(), quality=95) for format in ("AVIF", "JPEG")
    )
    for file in (avif, io.BytesIO(imagecodecs.jpegxl_encode_jpeg(jpeg.getvalue()))):
        assert abs(load_image(file, colour=True) - RAMPS.astype(int)).mean() < 1.5


@pytest.mark.parametrize("highest", [4095, 65535])
def test_a_range_means_the_values_in_the_file(highest):
    values = np.rint(RAMPS / 255 * 4095).astype(">u2")
    for content in (
        b"P6 90 66 %d\n" % highest + values.tobytes(),
        b"P3 90 66 %d\n" % highest + " ".join(map(str, values.flat)).encode(),
        imagecodecs.png_encode(values.astype(np.uint16)),
    ):
        assert np.array_equal(load_image(io.BytesIO(content), (0, 4095), colour=True), RAMPS)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("IM0001", b"II*\0".ljust(128, b"\0") + b"DICM", "is DICOM, which is unsupported"),
        ("a.jpg", b"II*\0\x10\0\0\0CR\x02\0", "is camera RAW, which is unsupported"),
        ("a.cr3", b"\0\0\0\x18ftypcrx \0\0\0\x01", "is camera RAW, which is unsupported"),
        ("a.txt", b"some words", "is unsupported: it is not PNG"),
        ("a.heic", bytes(100), "is damaged"),
    ],
)
def test_unsupported_is_not_damaged(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} {message}"):
        load_image(tmp_path / name)


def logo(*colours):
    """A bar of each colour, on nothing."""
    values = np.zeros((40, 20 * len(colours), 4), np.uint8)
    for place, colour in enumerate(colours):
        values[10:30, 20 * place + 5 : 20 * place + 15] = (*colour, 255)
    return values


@pytest.mark.parametrize(
    ("colours", "backdrop"),
    [
        ([(255, 255, 255)], 0),
        ([(248, 248, 250), (200, 30, 30)], 0),
        ([(255, 255, 255), (0, 0, 0)], 128),
        ([(255, 255, 0)], 255),
        ([(0, 0, 0)], 255),
    ],
)
def test_the_backdrop_is_white_unless_that_hides_the_shape(colours, backdrop):
    for colour in (False, True):
        assert np.all(load_image(saved(logo(*colours), "PNG"), colour=colour)[0, 0] == backdrop)


def test_a_white_page_with_clear_corners_stays_on_white():
    page = np.full((100, 100, 4), 255, np.uint8)
    page[20:80:10, 10:90, :3] = page[:5, :5] = 0
    assert load_image(page)[0, 0] == 255


def test_equal_pixels_have_one_exact_digest_however_they_are_stored():
    sources = [saved(RAMPS, "PNG", "RGBA"), saved(RAMPS, "TIFF"), saved(RAMPS, "WEBP", lossless=True), RAMPS]
    sources += [io.BytesIO(encoded("jxl", RAMPS, 8)), RAMPS.astype(np.uint16) * 257, RAMPS.tolist()]
    assert len(set(map(exact_digest, sources))) == 1
    greys = [saved(ALPHA, "PNG", "RGB"), saved(ALPHA, "GIF"), saved(ALPHA, "TIFF"), ALPHA]
    assert len(set(map(exact_digest, greys))) == 1


def test_what_8_bit_rgb_hides_still_changes_the_exact_digest():
    white, deep = np.full((8, 8, 4), 255, np.uint8), RAMPS.astype(np.uint16) * 257
    films = [
        saved(ALPHA, format, save_all=True, append_images=[PIL.Image.fromarray(ALPHA // part)])
        for format in ("GIF", "AVIF")
        for part in (2, 3)
    ]
    for pair in [(white, white * np.uint8([1, 1, 1, 0])), (deep, deep + 1), films[:2], films[2:]]:
        assert abs(load_image(pair[0]) - load_image(pair[1]).astype(int)).mean() < 1
        assert exact_digest(pair[0]) != exact_digest(pair[1]) == exact_digest(pair[1])
