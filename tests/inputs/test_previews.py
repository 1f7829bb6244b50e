import numpy as np
import PIL.Image
import pytest

from ncdbench.inputs.previews import Previews, file_bytes
from ncdbench.runs.workbench import Workbench


@pytest.fixture
def previews():
    with Workbench({}) as bench:
        yield Previews.like(bench.loader, 1000)


def test_a_turned_jpeg_keeps_its_full_shape(previews, scene, tmp_path):
    exif = PIL.Image.Exif()
    exif[0x112] = 6
    PIL.Image.fromarray(scene(0, 320, 480)).save(tmp_path / "a.jpg", exif=exif)
    (item,) = previews.open(tmp_path)
    assert (item.shape, item.array().shape) == ((480, 320), (60, 40))
    assert previews.view(item, 30_000).shape == (240, 160)
    assert file_bytes(item) == (tmp_path / "a.jpg").stat().st_size


def test_exact_digests_go_by_every_pixel_and_not_by_the_format(previews, scene, tmp_path):
    colour = np.dstack([scene(seed, 320, 480) for seed in range(3)])
    for name in ("a.png", "b.bmp"):
        PIL.Image.fromarray(colour).save(tmp_path / name)
    colour[5, 5, 2] ^= 1
    PIL.Image.fromarray(colour).save(tmp_path / "c.png")
    a, b, c = map(previews.exact_digest, previews.open(tmp_path))
    assert a == b != c


def test_damaged_files_can_be_passed_over(previews, photos):
    (photos / "1.png").write_bytes(b"junk")
    skipped = {}
    assert len(previews.open(photos, on_error=skipped.__setitem__)) == 2
    assert list(skipped) == [str(photos / "1.png")]
