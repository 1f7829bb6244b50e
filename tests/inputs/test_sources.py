import io
import json
import zlib

import numpy as np
import PIL.Image
import pytest

import ncdbench
from ncdbench.errors import InputError


def matrix(images, **options):
    return ncdbench.distance(images, compressor="gzip", jobs=1, **options).array()


def png(image):
    PIL.Image.fromarray(image).save(file := io.BytesIO(), "PNG")
    return file


def test_every_form_of_the_same_images_gives_the_same_matrix(scene, photos):
    images = [scene(seed) for seed in range(3)]
    paths = sorted(map(str, photos.iterdir()))
    expected = matrix(photos)
    with ncdbench.Engine(jobs=1) as engine:
        for form in (
            np.array(images),
            np.array(images)[..., None].repeat(3, -1),
            [image.tolist() for image in images],
            map(png, images),
            np.array(paths),
        ):
            assert np.array_equal(matrix(form, engine=engine), expected)


def test_three_channels_are_one_colour_image(scene):
    with pytest.raises(InputError, match="two images, and got 1"):
        matrix(np.dstack([scene(0)] * 3))


def test_one_image_can_be_nested_lists_or_an_open_file(photos, scene):
    with (photos / "0.png").open("rb") as file:
        assert np.array_equal(ncdbench.load_image(file), scene(0))
    assert ncdbench.load_image([[0, 255], [7, 9]]).tolist() == [[0, 255], [7, 9]]
    with (photos / "0.png").open(errors="ignore") as file, pytest.raises(InputError, match="'rb'"):
        ncdbench.load_image(file)


def test_numpy_integers_are_integers(photos):
    options = {"seed": np.int64(3), "jobs": np.int32(1), "value_range": np.array([0, 255])}
    result = ncdbench.signature(photos, compressor="gzip", samples=np.int64(4), **options)
    assert json.loads(result.render("json"))["provenance"]["settings"]["seed"] == ["3"]
    assert result.array().shape == (3, 4)


def test_bytes_are_bytes():
    a, b = b"the quick brown fox " * 9, bytearray(b"jumps over the lazy dog " * 7)
    sizes = [len(zlib.compress(each)) for each in (a, b, a + b)]
    assert ncdbench.compressed_bits(a, zlib.compress) == 8 * sizes[0]
    assert ncdbench.ncd(a, b, zlib.compress) == (sizes[2] - min(sizes[:2])) / max(sizes[:2])
    assert ncdbench.ncd(a, a) < ncdbench.ncd(a, b)


def test_colour_is_turned_upright_and_prepared_whole(tmp_path, scene):
    picture = np.dstack([scene(seed) for seed in range(3)])
    exif = PIL.Image.Exif()
    exif[0x112] = 6
    PIL.Image.fromarray(np.rot90(picture)).save(tmp_path / "turned.png", exif=exif)
    assert np.array_equal(ncdbench.load_image(tmp_path / "turned.png", colour=True), picture)
    mirrored = [each[:, ::-1] for each in (picture, ~picture)]
    prepared = matrix([picture, ~picture], input="colour", prepare="mirror")
    assert np.array_equal(prepared, matrix(mirrored, input="colour"))
