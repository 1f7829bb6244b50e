import numpy as np
import PIL.Image
import pytest

import ncdbench

QUICK = {"compressor": "zstd", "transform": "shift-x", "samples": 3, "jobs": 1}


def test_a_large_images_signature_is_that_of_its_kodak_sized_self(scene):
    large = scene(0, 1024, 1536)
    small = np.asarray(PIL.Image.fromarray(large).resize((768, 512), PIL.Image.Resampling.BICUBIC))
    result = ncdbench.signature([large, small], **QUICK)
    assert (result.array()[0] == result.array()[1]).all()
    assert "shrunk" in result.notes[0] and "--full-size" in result.notes[0]


def test_full_size_keeps_every_pixel_and_is_in_the_command(scene):
    large = scene(0, 600, 1000)
    result = ncdbench.signature([large], full_size=True, **QUICK)
    assert result.array()[0, 1] == pytest.approx(
        ncdbench.ncd(large, np.roll(large, 500, 1), "zstd", "horizontal")
    )
    assert not result.notes and result.provenance.command.endswith("--full-size")


@pytest.mark.parametrize(("shape", "shrunk"), [((512, 768), False), ((600, 900), True)])
def test_robustness_shrinks_large_originals_but_not_the_papers_doubled_copies(scene, shape, shrunk):
    images = [scene(0, *shape), scene(1, *shape)]
    result = ncdbench.robustness(images, attack="scale:factor=2", baseline="none", **QUICK)
    assert any("shrunk" in note for note in result.notes) == shrunk
