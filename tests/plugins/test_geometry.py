import numpy as np
import pytest
from scipy import ndimage

from ncdbench.api import Concatenation, Transform
from ncdbench.components.registry import Registry


def component(base, name):
    return Registry().choose(base, name).component


@pytest.mark.parametrize(
    ("name", "place"),
    [("shift-x", (0, 2)), ("shift-y", (1, 0)), ("shift-diag", (1, 2)), ("shift-antidiag", (1, 6))],
)
def test_a_quarter_cycle_moves_the_corner_a_quarter_of_the_way(name, place):
    image = np.zeros((4, 8), np.uint8)
    image[0, 0] = 1
    assert component(Transform, name).apply(image, 0.25)[place] == 1


def test_rotation_matches_scipy_on_the_periodic_extension(scene):
    expected = ndimage.rotate(scene(0), 37, reshape=False, order=0, mode="grid-wrap")
    assert (component(Transform, "rotate").apply(scene(0), 37 / 360) == expected).mean() > 0.999


@pytest.mark.parametrize(
    ("name", "joined"),
    [
        ("horizontal", [[1, 2, 5], [3, 4, 0]]),
        ("vertical", [[1, 2], [3, 4], [5, 0]]),
        ("interleave", [[1, 2], [5, 0], [3, 4], [0, 0]]),
    ],
)
def test_layouts_pad_the_smaller_image(name, joined):
    first, second = np.array([[1, 2], [3, 4]], np.uint8), np.array([[5]], np.uint8)
    assert component(Concatenation, name).join(first, second).tolist() == joined
