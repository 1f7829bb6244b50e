import io

import numpy as np
import PIL.Image
import pytest

from ncdbench_plugins.compressors.image_codecs import Jpeg2000, Png, Tiff, Webp, ncdbench_compressors


@pytest.mark.parametrize("codec", ncdbench_compressors())
@pytest.mark.parametrize("shape", [(1, 1), (3, 3), (1, 301), (301, 1), (3, 40), (40, 4), (57, 64)])
def test_colour_comes_back_exactly(codec, shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert "colour" in codec.accepted_inputs
    assert np.array_equal(codec().decode(codec().encode(noise), noise.shape), noise)


def test_colour_past_the_largest_side_is_tiled():
    strip = np.random.default_rng(0).integers(0, 256, (2, 17_000, 3), np.uint8)
    assert np.array_equal(Webp().decode(Webp().encode(strip), strip.shape), strip)


@pytest.mark.parametrize("codec", [Jpeg2000, Png, Tiff, Webp])
def test_another_reader_sees_the_same_colours(codec, scene):
    image = np.dstack([scene(0), scene(1), scene(2)])
    assert np.array_equal(PIL.Image.open(io.BytesIO(codec().encode(image))), image)


def test_jpeg2000_pays_once_for_what_the_bands_share(scene):
    assert Jpeg2000().bits(np.dstack([scene(0)] * 3)) < 1.1 * Jpeg2000().bits(scene(0))
