import numpy as np
import pytest
from scipy import ndimage

from ncdbench import load_image
from ncdbench.api import Attack
from ncdbench.components.defaults import SUITES
from ncdbench.components.registry import Registry


def attacked(spec, image):
    return Registry().choose(Attack, spec).component.apply(image, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("spec", "name", "decibels"),
    [
        ("median", "classic/lena", 35.44),
        ("median", "classic/barbara", 25.43),
        ("median", "kodak/kodim13", 23.84),
        ("median", "kodak/kodim23", 36.57),
        ("mean", "classic/barbara", 25.01),
        ("mean", "kodak/kodim08", 22.84),
        ("mean", "kodak/kodim23", 33.17),
        ("equalize", "kodak/kodim02", 10.31),
        ("equalize", "kodak/kodim08", 22.00),
    ],
)
def test_psnr_matches_coltuc(data, spec, name, decibels):
    image = load_image(data / f"{name}.png")
    error = np.mean((attacked(spec, image) - image.astype(float)) ** 2)
    assert 10 * np.log10(255**2 / error) == pytest.approx(decibels, abs=0.05)


@pytest.mark.parametrize("size", [3, 7, 17])
def test_median_matches_scipy(scene, size):
    expected = ndimage.median_filter(scene(0), size, mode="constant")
    assert np.array_equal(attacked(f"median:size={size}", scene(0)), expected)


def test_gaussian_matches_scipy(scene):
    expected = ndimage.gaussian_filter(scene(0).astype(float), 1.1, mode="constant", radius=2)
    assert abs(attacked("gaussian:size=5", scene(0)) - expected).max() < 0.501


def test_noise_has_the_strength_asked_for():
    grey = np.full((300, 300), 128, np.uint8)
    assert (attacked("noise:variance=0.001", grey) / 255).var() == pytest.approx(0.001, rel=0.03)
    speckled = attacked("salt-pepper:density=0.1", grey)
    assert [(speckled == 0).mean(), (speckled == 255).mean()] == pytest.approx([0.05, 0.05], abs=0.005)


def test_exact_equalisation_is_flat_and_keeps_the_order(scene):
    image = scene(0)
    equalized = attacked("equalize-exact", image)
    assert set(np.bincount(equalized.ravel())) == {image.size // 256}
    assert equalized[image < 100].max() <= equalized[image >= 100].min()


def test_quantize_leaves_that_many_greys(scene):
    assert len(np.unique(attacked("quantize:levels=4", scene(0)))) == 4


@pytest.mark.parametrize(
    ("spec", "shape"),
    [
        ("crop:pixels=4", (56, 72)),
        ("crop:fraction=0.25", (32, 40)),
        ("crop-corner:fraction=0.25", (48, 60)),
        ("scale:factor=1.5", (96, 120)),
        ("resize:size=40", (32, 40)),
        ("resize:width=9,height=7", (7, 9)),
        ("border:fraction=0.25", (96, 120)),
        ("crop-random:keep=0.5", (32, 40)),
        ("crop-aspect", (64, 36)),
        ("turn:least=90,most=90", (80, 64)),
        ("caption:fraction=0.5", (96, 80)),
        ("surround", (96, 96)),
    ],
)
def test_sizes(scene, spec, shape):
    assert attacked(spec, scene(0)).shape == shape


def test_a_banner_covers_its_fraction(scene):
    covered = attacked("banner:fraction=0.25", scene(0))
    assert np.array_equal(covered[:48], scene(0)[:48])
    assert set(covered[48:].ravel()) == {0, 255}


@pytest.mark.parametrize("spec", ["screenshot", "caption", "surround", "perspective:fraction=0"])
def test_a_repost_holds_the_whole_picture(scene, spec):
    windows = np.lib.stride_tricks.sliding_window_view(attacked(spec, scene(0)), scene(0).shape)
    assert (windows == scene(0)).all(axis=(2, 3)).any()


def test_an_inset_covers_its_fraction():
    assert (attacked("inset:fraction=0.5", np.full((100, 100), 1, np.uint8)) == 1).mean() == pytest.approx(
        0.25, abs=0.02
    )


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (300, 2)])
def test_the_wild_suite_takes_any_shape(shape):
    for chain in SUITES["wild"]:
        assert attacked(chain.partition("+")[0], np.zeros(shape, np.uint8)).size
