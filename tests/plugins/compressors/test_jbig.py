import shutil
import subprocess

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from ncdbench.api import stack
from ncdbench_plugins.compressors.jbig import Jbig
from ncdbench_plugins.compressors.jbig import kernel as jbig_kernel

JBIG = Jbig()
needs_jbigkit = pytest.mark.skipif(
    not (shutil.which("pbmtojbg") and shutil.which("jbgtopbm")), reason="jbigkit-bin is not installed"
)


def noise(shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def run(command, source):
    return subprocess.run(command.split(), input=source, capture_output=True, check=True).stdout


def assert_agrees_with_jbigkit(image):
    stream = JBIG.encode(image)
    assert run("jbgtopbm", stream)[-image.size :] == image.tobytes()
    assert stream == run("pbmtojbg -q -m 0", b"P5\n%d %d\n255\n" % image.shape[::-1] + image.tobytes())
    assert JBIG.bits(image) == 8 * len(stream)


@needs_jbigkit
@pytest.mark.parametrize(
    "shape",
    [(1, 1), (1, 5000), (5000, 1), (71, 2), (3, 3), (112, 92), (5, 2047), (5, 2048), (5, 2049), (5, 4098)],
)
@pytest.mark.parametrize("kind", ["noise", "black", "grey", "specks", "repeated rows"])
def test_edge_shapes_give_jbigkits_bytes(shape, kind):
    image = noise(shape)
    assert_agrees_with_jbigkit(
        {
            "noise": image,
            "black": image * 0,
            "grey": image * 0 + 170,
            "specks": image * (image == 255),
            "repeated rows": image[np.arange(len(image)) // 3],
        }[kind]
    )


@needs_jbigkit
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=40)))
def test_any_image_gives_jbigkits_bytes(image):
    assert_agrees_with_jbigkit(image)


@needs_jbigkit
@pytest.mark.parametrize("name", ["classic/lena.png", "kodak/kodim20.png", "orl/s1/1.pgm"])
def test_photographs_give_jbigkits_bytes(data, name):
    assert_agrees_with_jbigkit(np.asarray(PIL.Image.open(data / name).convert("L")))


def test_the_self_distance_of_noise_is_pinhos():
    image = noise((112, 92))
    assert JBIG.bits(stack(image, image)) / JBIG.bits(image) - 1 == pytest.approx(0.8165, abs=0.03)


def test_strided_and_read_only_images_need_no_compilation():
    image = noise((30, 40))
    image.flags.writeable = False
    for view in (image, image.T, image[::-1, ::2], image[:1], image[:, :1]):
        assert JBIG.encode(view) == JBIG.encode(view.copy())
    assert len(jbig_kernel._encode.signatures) == 1
