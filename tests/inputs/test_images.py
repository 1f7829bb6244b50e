import struct
import zlib

import numpy as np
import PIL.Image
import png
import pytest
import tifffile

from ncdbench import load_image
from ncdbench.errors import InputError
from ncdbench.inputs import folders


def test_pngsuite_matches_an_independent_decoder(data):
    files = sorted((data / "pngsuite").glob("*.png"))
    assert len(files) == 161
    for file in files:
        reader = png.Reader(bytes=file.read_bytes())
        reader.preamble()
        reader.sbit = None
        width, height, rows, info = reader.asRGBA()
        rgba = np.array(list(rows), float).reshape(height, width, 4) / (2 ** info["bitdepth"] - 1)
        on_white = rgba[..., :3] * rgba[..., 3:] + 1 - rgba[..., 3:]
        assert abs(load_image(file) - 255 * on_white @ [0.299, 0.587, 0.114]).max() < 1.6, file.name


def test_the_exif_examples_come_out_upright(data):
    upright, *others = (load_image(data / "exif" / f"Landscape_{n}.jpg").astype(float) for n in range(1, 9))
    assert all(abs(other - upright).mean() < 4 for other in others)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_once(tmp_path, scene, format, orientation):
    import PIL.ImageOps

    picture = PIL.Image.fromarray(scene(0))
    picture.getexif()[0x112] = orientation
    picture.save(tmp_path / "turned", format, exif=picture.getexif(), lossless=True)
    assert np.array_equal(load_image(tmp_path / "turned"), PIL.ImageOps.exif_transpose(picture))


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("A.PGM", "L"),
        ("a.bmp", "RGB"),
        ("a.gif", "L"),
        ("a b.Tiff", "CMYK"),
        ("é.png", "LA"),
        ("a.ppm", "RGB"),
    ],
)
def test_formats_and_modes_give_the_same_grey(tmp_path, scene, name, mode):
    PIL.Image.fromarray(scene(0)).convert(mode).save(tmp_path / name)
    assert np.array_equal(load_image(tmp_path / name), scene(0))


@pytest.mark.parametrize("layout", ["grey", "big-endian", "rgb", "planar", "inverted", "pgm"])
def test_16_bit_is_scaled(tmp_path, scene, layout):
    deep, path = scene(0).astype(np.uint16) * 257 + 100, tmp_path / "deep"
    if layout == "pgm":
        path.write_bytes(b"P5 80 64 65535\n" + deep.astype(">u2").tobytes())
    else:
        values, options = {
            "grey": (deep, {}),
            "big-endian": (deep, {"byteorder": ">"}),
            "rgb": (np.dstack([deep] * 3), {"photometric": "rgb"}),
            "planar": (np.stack([deep] * 3), {"photometric": "rgb", "planarconfig": "separate"}),
            "inverted": (65535 - deep, {"photometric": "miniswhite"}),
        }[layout]
        tifffile.imwrite(path, values, **options)
    assert np.array_equal(load_image(path), scene(0))


@pytest.mark.parametrize(
    ("scale", "dtype", "cause"),
    [(16, np.uint16, "16-bit but spans only"), (1 / 255, float, "floating-point")],
)
@pytest.mark.parametrize("channels", [1, 3])
def test_data_with_no_clear_range_asks_for_one(tmp_path, scene, scale, dtype, cause, channels):
    path = tmp_path / "deep.tif"
    values = np.dstack([scene(0).astype(dtype) * scale] * channels).squeeze()
    tifffile.imwrite(path, values, photometric="rgb" if channels == 3 else "minisblack")
    with pytest.raises(InputError, match=f"{cause}.*--range"):
        load_image(path)
    assert np.array_equal(load_image(path, (0, 255 * scale)), scene(0))
    with pytest.raises(InputError, match="would clip"):
        load_image(path, (0, 100 * scale))


def test_transparency_is_composited_on_white():
    assert load_image(np.array([[[0, 0, 0, 0], [0, 0, 0, 128], [0, 0, 0, 255]]], np.uint8)).tolist() == [
        [255, 127, 0]
    ]


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "pgm", "bmp", "gif", "webp"])
def test_a_truncated_file_is_named(tmp_path, scene, suffix):
    path = tmp_path / f"cut.{suffix}"
    PIL.Image.fromarray(scene(0)).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match=f"cut.{suffix} is damaged"):
        load_image(path)


def test_the_pixel_limit_is_applied_to_the_header(tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 20_000, 20_000, 8, 0, 0, 0, 0)
    start = b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + zlib.crc32(header).to_bytes(4)
    (tmp_path / "huge.png").write_bytes(start + b"\0\0\0\x01IDAT\0")
    pillows_limit = PIL.Image.MAX_IMAGE_PIXELS
    with pytest.raises(InputError, match="20000x20000, over the limit"):
        load_image(tmp_path / "huge.png")
    assert pillows_limit == PIL.Image.MAX_IMAGE_PIXELS


def test_a_folder_is_listed_naturally_with_strays_apart(photos):
    (photos / "0.png").rename(photos / "10.PNG")
    (photos / "1.png").rename(photos / "no-extension")
    (photos / "damaged.jpg").write_text("not an image")
    (photos / "loop").symlink_to(photos)
    for stray in ("README", ".DS_Store", "Thumbs.db", "._2.png"):
        (photos / stray).write_text("stray")
    listing = folders.list_folder(photos)
    assert [path.name for path in listing.images] == ["2.png", "10.PNG", "damaged.jpg", "no-extension"]
    assert len(listing.strays) == 4
