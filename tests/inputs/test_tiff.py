import io
import struct

import numpy as np
import PIL.Image
import pytest
import tifffile

import ncdbench
from ncdbench import load_image
from ncdbench.errors import InputError
from ncdbench.inputs import folders


@pytest.fixture
def rgb(scene):
    return np.dstack([scene(seed) for seed in range(3)])


@pytest.fixture
def write(tmp_path):
    def write(values, name="a.tif", **options):
        tifffile.imwrite(tmp_path / name, values, **options)
        return tmp_path / name

    return write


def deepened(values, bits):
    return values if bits == 8 else values.astype(np.uint16) * 257


def names(*sources):
    return [name.rpartition("/")[2] for name in ncdbench.distance(sources, compressor="gzip", jobs=1).images]


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        *((mode, "tiff_lzw") for mode in ("1", "L", "P", "LA", "RGBA", "CMYK", "LAB", "YCbCr")),
        *((mode, "jpeg") for mode in ("L", "RGB", "YCbCr", "CMYK")),
        *(("1", fax) for fax in ("group3", "group4", "tiff_ccitt")),
    ],
)
def test_it_agrees_with_libtiff(tmp_path, rgb, mode, compression):
    PIL.Image.fromarray(rgb).convert(mode).save(tmp_path / "a.tif", compression=compression)
    with PIL.Image.open(tmp_path / "a.tif") as theirs:
        expected = theirs.convert("RGB")
    assert np.array_equal(load_image(tmp_path / "a.tif", colour=True), expected)
    assert np.array_equal(load_image(tmp_path / "a.tif"), expected.convert("L"))


@pytest.mark.parametrize(
    "options",
    [
        {"bigtiff": True, "byteorder": ">"},
        {"compression": "jpeg2000", "compressionargs": {"reversible": True}},
        {"tile": (32, 32), "compression": "zstd", "predictor": True},
    ],
)
def test_layouts_do_not_change_the_pixels(write, rgb, options):
    assert np.array_equal(load_image(write(rgb, **options), colour=True), rgb)


@pytest.mark.parametrize("bits", [2, 4, 12])
def test_odd_depths_reach_white(write, bits):
    values = np.array([[0, (2**bits - 1) // 3, 2**bits - 1]], np.uint8 if bits < 8 else np.uint16)
    assert load_image(write(values, bitspersample=bits)).tolist() == [[0, 85, 255]]
    assert load_image(write(values, bitspersample=bits, photometric="miniswhite")).tolist() == [[255, 170, 0]]


@pytest.mark.parametrize("bits", [8, 16])
def test_signed_samples_start_at_their_lowest(write, scene, bits):
    signed = (deepened(scene(0), bits).astype(int) - 2 ** (bits - 1)).astype(f"int{bits}")
    assert np.array_equal(load_image(write(signed)), scene(0))


@pytest.mark.parametrize("bits", [8, 16])
def test_an_unspecified_band_is_left_out_and_noted(write, rgb, scene, bits):
    path = write(deepened(np.dstack([rgb, scene(3)]), bits), photometric="rgb", extrasamples=["unspecified"])
    assert np.array_equal(load_image(path, colour=True), rgb)
    notes = ncdbench.distance([path, rgb], compressor="gzip", jobs=1).notes
    assert f"A band was left out, being neither colour nor transparency: {path}" in notes
    assert not any("identical" in note for note in notes)


@pytest.mark.parametrize("bits", [8, 16])
def test_premultiplied_alpha_is_not_applied_twice(write, bits):
    half_black = deepened(np.array([[[100, 100, 100, 128], [0, 0, 0, 255]]], np.uint8), bits)
    assert load_image(write(half_black, photometric="rgb", extrasamples=["assocalpha"])).tolist() == [
        [227, 0]
    ]


@pytest.mark.parametrize("planes", ["contig", "separate"])
def test_many_bands_are_named_as_the_cause(write, planes):
    path = write(np.zeros((6, 6, 6), np.uint8), photometric="minisblack", planarconfig=planes)
    with pytest.raises(InputError, match="has 6 bands"):
        load_image(path)


def test_plain_ycbcr_is_converted_and_turned_once(write, rgb):
    turned = np.asarray(PIL.Image.fromarray(np.rot90(rgb)).convert("YCbCr"))
    path = write(turned, photometric="ycbcr", subsampling=(1, 1), extratags=[(274, "H", 1, 6)])
    assert abs(load_image(path, colour=True) - rgb.astype(int)).max() <= 3
    path.write_bytes(path.read_bytes()[:-1000])
    with pytest.raises(InputError, match="damaged"):
        load_image(path)


@pytest.mark.parametrize(
    "options",
    [{}, {"imagej": True}, {"imagej": True, "truncate": True}, {"ome": True}, {"volumetric": True}],
)
def test_each_plane_of_a_stack_is_an_image(write, scene, options):
    path = write(np.stack([scene(seed) for seed in range(5)]), photometric="minisblack", **options)
    pages = folders.list_folder(path.parent).images
    assert [page.name for page in pages] == [f"a.tif#{number}" for number in range(1, 6)]
    assert all(np.array_equal(load_image(page), scene(seed)) for seed, page in enumerate(pages))


def test_pages_are_named_in_files_arguments_and_file_objects(write, scene):
    path = write(np.stack([scene(0), scene(1)]))
    assert names(path, f"{path}#2", io.BytesIO(path.read_bytes())) == [
        *("a.tif#1", "a.tif#2", "a.tif#2"),
        *("image 4#1", "image 4#2"),
    ]
    assert np.array_equal(load_image(path), scene(0))
    with pytest.raises(InputError, match=r"a\.tif#3 does not exist: the file has 2 pages"):
        load_image(f"{path}#3")
    assert np.array_equal(load_image(write(scene(7), "a.tif#2")), scene(7))


@pytest.mark.parametrize("layout", ["marked", "subifds", "unmarked tiles", "thumbnail first"])
def test_previews_are_not_pages(tmp_path, scene, layout):
    full, half, reduced = scene(0), scene(0)[::2, ::2], {"subfiletype": 1}
    parts = {
        "marked": [(full, {}), (half, reduced)],
        "subifds": [(full, {"subifds": 1}), (half, reduced)],
        "unmarked tiles": [(full, {"tile": (16, 16)}), (half, {"tile": (16, 16)})],
        "thumbnail first": [(half, reduced | {"subifds": 1}), (full, {})],
    }[layout]
    with tifffile.TiffWriter(tmp_path / "a.tif") as writer:
        for values, options in parts:
            writer.write(values, metadata=None, **options)
    assert folders.list_folder(tmp_path).images == [tmp_path / "a.tif"]
    assert np.array_equal(load_image(tmp_path / "a.tif"), full)


def test_a_scan_that_was_cut_does_not_just_lose_pages(tmp_path, scene):
    with tifffile.TiffWriter(path := tmp_path / "a.tif") as writer:
        for seed in range(3):
            writer.write(scene(seed), metadata=None)
    with tifffile.TiffFile(path) as tiff:
        third = tiff.pages[2].offset
    path.write_bytes(path.read_bytes()[:third])
    with pytest.raises(InputError, match=r"a\.tif#3 is damaged"):
        names(path)


def test_camera_raw_is_not_read_for_its_thumbnail(tmp_path, write, scene):
    with tifffile.TiffWriter(tmp_path / "sensor.tif") as writer:
        writer.write(scene(0), subfiletype=1, subifds=1)
        writer.write(scene(0).astype(np.uint16), photometric="cfa")
    dng = write(scene(0), "dng.tif", extratags=[(50706, "B", 4, b"\1\4\0\0")])
    for path in (tmp_path / "sensor.tif", dng, write(scene(0), "a.NEF")):
        with pytest.raises(InputError, match="is camera RAW, which is unsupported"):
            load_image(path)


def test_an_unknown_compression_is_unsupported_and_not_damage(write, scene):
    path = write(scene(0))
    plain, jbig = (struct.pack("<HHIH", 259, 3, 1, code) for code in (1, 34661))
    path.write_bytes(path.read_bytes().replace(plain, jbig))
    with pytest.raises(InputError, match="compression JBIG, which is unsupported"):
        load_image(path)
