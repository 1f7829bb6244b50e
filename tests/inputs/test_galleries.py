import os
import threading

import natsort
import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ncdbench
from ncdbench.errors import InputError
from ncdbench.inputs import folders

QUICK = {"compressor": "gzip", "jobs": 1}


@given(
    st.lists(st.from_regex(r"[aBé_ -]{0,2}[0-9]{0,3}[a-](\.[1ab]{1,5}){0,3}", fullmatch=True), unique=True)
)
def test_the_order_is_natsorts(names):
    # natsort strikes a suffix out wherever else it occurs in the name, which we do not copy.
    names = sorted(name for name in names if all(name.count(f".{end}") == 1 for end in name.split(".")[1:]))
    assert sorted(names, key=folders._natural) == natsort.natsorted(names, alg=natsort.PATH | natsort.IC)


def test_unsupported_images_are_named_apart_from_strays_and_pipes(photos):
    (photos / "a.NEF").write_bytes(b"MM\0*\0\0\0\x08")
    (photos / "IM1").write_bytes(bytes(128) + b"DICM")
    (photos / "notes.txt").write_text("words")
    os.mkfifo(photos / "pipe.png")
    assert ncdbench.distance(photos, **QUICK).notes[:2] == [
        f"Passed over 2 images in unsupported formats in {photos}: a.NEF (camera RAW), IM1 (DICOM)",
        f"Passed over 2 stray files in {photos}: notes.txt, pipe.png",
    ]


@pytest.mark.parametrize("input", ["grey", "bytes"])
def test_a_named_pipe_is_read_once(photos, tmp_path, input):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[(photos / "0.png").read_bytes()], daemon=True).start()
    notes = ncdbench.distance([pipe, photos / "0.png"], input=input, **QUICK).notes
    assert any(note.endswith("are identical.") for note in notes)


def test_a_damaged_file_in_a_gallery_costs_only_itself(photos, scene):
    (photos / "1.png").write_bytes((photos / "1.png").read_bytes()[:500])
    against = ncdbench.distance(scene(5), against=photos, **QUICK)
    assert against.array().shape == (1, 2)
    options = {"transform": "direct", "attack": "mirror", "baseline": "none"}
    robustness = ncdbench.robustness([scene(5), scene(6)], distractors=photos, **options, **QUICK)
    assert robustness.distractors == 2
    for result in (against, robustness):
        assert [failure.method for failure in result.failures] == [str(photos / "1.png")]
    with pytest.raises(InputError, match=r"1\.png is damaged"):
        ncdbench.robustness(photos, **options, **QUICK)


def test_an_unreadable_subfolder_is_named(photos, scene, monkeypatch):
    (photos / "locked").mkdir()

    def scandir(path, real=os.scandir):  # Permissions do not stop root, who may be running the tests.
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(InputError, match=r"cannot read .*locked: Permission denied"):
        ncdbench.distance(photos, **QUICK)
    (failure,) = ncdbench.distance(scene(5), against=photos, **QUICK).failures
    assert failure.method == str(photos / "locked")


def test_images_that_are_equal_only_in_grey_are_not_identical():
    red, green = (PIL.Image.new("RGB", (16, 16), colour) for colour in ((255, 0, 0), (0, 130, 0)))
    assert np.array_equal(ncdbench.load_image(red), ncdbench.load_image(green))
    words = "are different, but equal in the 8-bit grey that is compared"
    assert f"The two images {words}." in ncdbench.distance([red, green], **QUICK).notes
    with pytest.raises(InputError, match=words):
        ncdbench.robustness([red, green], **QUICK)
