import numpy as np
import pandas
import pytest

import ncdbench
from ncdbench.errors import InputError


def test_a_cell_matches_the_papers_recipe_done_by_hand(scene):
    from scipy import ndimage

    originals = [scene(0), scene(1)]
    images = originals + [ndimage.median_filter(image, 3, mode="constant") for image in originals]
    vectors = [
        [ncdbench.ncd(image, np.roll(image, n, 1), "zstd", "vertical") for n in range(1, 81)]
        for image in images
    ]
    r = np.corrcoef(vectors)
    options = {"compressor": "zstd", "transform": "shift-x", "concat": "vertical", "attack": "median"}
    (cell,) = ncdbench.screen(originals, samples="paper", **options).cells
    assert cell.separation == pytest.approx(1 - r[0, 1])
    assert cell.margin == pytest.approx(min(r[2, 0] - r[2, 1], r[3, 1] - r[3, 0]))


def test_a_constant_signature_is_bad_with_its_reason(photos):
    result = ncdbench.screen(photos, compressor=lambda data: data, transform="rotate")
    assert {(cell.verdict, cell.separation, cell.settled) for cell in result.cells} == {("B", None, True)}
    assert "constant" in result.cells[0].reason


def test_samples_are_added_only_where_they_are_needed():
    result = ncdbench.screen(compressor="zstd")
    counts = {cell.samples for cell in result.cells if cell.transform != "direct"}
    assert min(counts) == 16 < max(counts)
    assert list(pandas.DataFrame(result.rows()).columns) == list(result.columns)


def test_images_of_different_sizes_are_padded_and_the_result_says_so(scene):
    result = ncdbench.screen([scene(0), scene(1, 90, 50)], compressor="zstd", samples=4)
    assert len(result.cells) == 13
    assert not result.failures
    assert "padded" in result.notes[0]


def test_unusable_images_are_refused(scene):
    for images, message in [
        ([scene(0)], "at least two"),
        ([scene(0), scene(0)], "identical"),
        ([scene(0), np.zeros((9, 9), np.uint8)], "image 2 is flat"),
    ]:
        with pytest.raises(InputError, match=message):
            ncdbench.screen(images)


def test_direct_ncd_on_lena_and_barbara_fails_as_in_the_paper_except_with_patch(data):
    images = [data / "classic" / name for name in ("lena.png", "barbara.png")]
    result = ncdbench.screen(images, compressor=["jpeg2000", "jpeg", "tiff", "patch"], transform="direct")
    assert {cell.verdict for cell in result.cells if cell.method != "patch"} == {"B"}
    assert (result.best()[0].label, result.best()[0].verdict) == ("patch sequence direct", "P")
