import numpy as np
import pandas
import pytest
from matplotlib.figure import Figure

import ncdbench
from ncdbench.errors import InputError
from ncdbench.inputs.item import Item
from ncdbench.tasks.screen.document import cell_chart
from ncdbench.tasks.screen.originals import in_one_shape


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


def test_the_sizes_reported_are_those_computed(photos, counting_plugin):
    plugin, calls = counting_plugin
    options = {"transform": "rotate", "concat": "horizontal", "attack": "noise", "jobs": 1}
    result = ncdbench.screen(photos, compressor="mine", plugin=plugin, **options)
    image = 64 * 80
    assert result.compressions == len({call for call in calls() if int(call.split("-")[0]) % image == 0})


def test_a_copy_with_fewer_samples_is_saved_and_drawn(tmp_path):
    result = ncdbench.screen(compressor="zstd", concat="vertical", jobs=1)
    cell = next(cell for cell in result.cells if any(None in curve for curve in cell.curves))
    result.save(tmp_path / "screen.json")
    assert ncdbench.report(tmp_path / "screen.json").cells == result.cells
    cell_chart(result, cell).draw(figure := Figure().subfigures())
    drawn = [len(line.get_xdata()) for line in figure.axes[0].lines]
    assert drawn == [len(curve) - curve.count(None) for curve in cell.curves]


def test_transposing_an_original_changes_no_direct_cell_of_any_default_compressor(scene):
    with ncdbench.Engine(1) as engine:
        plain, upright = (
            ncdbench.screen([scene(0), second], transform="direct", engine=engine)
            for second in (scene(1), scene(1).T)
        )
    assert upright.rows() == plain.rows()
    assert {cell.verdict for cell in upright.cells if cell.method == "jpeg"} == {"B"}
    assert not plain.notes and "one shape, 80x64" in upright.notes[0]


@pytest.mark.parametrize("shape", [(64, 160), (200, 250), (300, 70), (90, 90)])
def test_no_shape_earns_a_blind_codec_a_p(scene, shape):
    result = ncdbench.screen([scene(0), scene(1, *shape)], compressor="jpeg", transform="direct", jobs=1)
    assert len(result.cells) == 3 and all(cell.verdict in "BL" for cell in result.cells)
    assert "one shape" in result.notes[0] and not any("padded" in note for note in result.notes)


def test_a_picture_that_needs_only_cropping_keeps_its_pixels(scene):
    wide = scene(1, 64, 101)
    _, cropped = in_one_shape([Item.of("a", scene(0)), Item.of("b", wide)], False, print)
    assert (cropped.array() == wide[:, 10:90]).all()


def test_large_images_cost_what_the_papers_do_unless_kept_whole(scene):
    def megapixels(*shape, **options):
        images = [scene(0, *shape), scene(1, *shape)]
        return (
            ncdbench.estimate(ncdbench.screen, images, compressor="zstd", **options).workloads[0].megapixels
        )

    paper = megapixels(512, 512)
    assert megapixels(512, 768) == pytest.approx(1.5 * paper)
    assert megapixels(1000, 1500) == pytest.approx(paper, rel=0.01)
    assert megapixels(1024, 1024, full_size=True) == pytest.approx(4 * paper)


def test_unusable_images_are_refused(scene):
    for images, message in [
        ([scene(0)], "at least two"),
        ([scene(0), scene(0)], "identical"),
        ([scene(0), np.zeros((9, 9), np.uint8)], "image 2 is flat"),
        ([scene(0), scene(0).T], "one shape, here 80x64, and then image 1 and image 2 are equal"),
    ]:
        with pytest.raises(InputError, match=message):
            ncdbench.screen(images)


def test_direct_ncd_on_lena_and_barbara_fails_as_in_the_paper_except_with_patch(data):
    images = [data / "classic" / name for name in ("lena.png", "barbara.png")]
    result = ncdbench.screen(images, compressor=["jpeg2000", "jpeg", "tiff", "patch"], transform="direct")
    assert {cell.verdict for cell in result.cells if cell.method != "patch"} == {"B"}
    assert (result.best()[0].label, result.best()[0].verdict) == ("patch sequence direct", "P")
