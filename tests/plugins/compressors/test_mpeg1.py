import numpy as np
import pytest

import ncdbench
from ncdbench_plugins.compressors.mpeg1 import Mpeg1

av = pytest.importorskip("av")


def grain(seed):
    return np.random.default_rng(seed).integers(0, 256, (32, 32), np.uint8).repeat(4, 0).repeat(4, 1)


def decoded(stream):
    decoder = av.CodecContext.create("mpeg1video", "r")
    # A frame that is held back until the end comes without its vectors.
    decoder.options = {"flags": "+low_delay", "flags2": "+export_mvs"}
    packets = [*decoder.parse(stream), *decoder.parse(None), None]
    return [frame for packet in packets for frame in decoder.decode(packet)]


def picture_types(stream):
    """Three bits of each picture's header: 1 is intra, and 2 is predicted."""
    return [header[1] >> 3 & 7 for header in stream.split(b"\0\0\1\0")[1:]]


def motion(frame):
    vectors = frame.side_data.get("MOTION_VECTORS")
    return [(each.motion_x / each.motion_scale, each.motion_y / each.motion_scale) for each in vectors or ()]


def test_every_block_of_an_unrelated_second_frame_is_predicted():
    stream = Mpeg1().video([grain(0), grain(1)])
    assert picture_types(stream) == [1, 2]
    assert len(motion(decoded(stream)[1])) == 8 * 8
    assert Mpeg1().bits_after(grain(0), [grain(1)]) == [8 * len(stream)]


def test_left_to_itself_ffmpeg_predicts_few_of_them(scene):
    assert len(motion(decoded(Mpeg1(intra=True).video([grain(0), scene(0, 128, 128)]))[1])) < 8


def test_a_shifted_copy_is_found_and_costs_little(scene):
    whole = scene(0, 128, 131)
    first, second = whole[:, :128], whole[:, 3:]
    mpeg1 = Mpeg1()
    assert np.median(motion(decoded(mpeg1.video([first, second]))[1]), axis=0).tolist() == [3, 0]
    assert mpeg1.bits_after(first, [second])[0] < 1.4 * mpeg1.bits(first)


@pytest.mark.parametrize("bands", [(), (3,)])
def test_a_repeated_frame_costs_only_its_headers_however_fine_its_grain(bands):
    mpeg1 = Mpeg1(quantiser=20)
    image = mpeg1.prepare(np.random.default_rng(0).integers(64, 192, (128, 128, *bands), np.uint8))
    assert mpeg1.bits_after(image, [image])[0] - mpeg1.bits(image) < 8 * 32


def test_a_decoder_sees_the_two_images_in_their_colours(scene):
    images = [np.dstack([scene(seed + band, 128, 128) for band in range(3)]) for seed in (0, 3)]
    stream = Mpeg1().video([Mpeg1().prepare(image) for image in images])
    for frame, image in zip(decoded(stream), images, strict=True):
        seen = frame.to_ndarray(format="rgb24", src_color_range="JPEG")
        assert np.abs(seen.astype(int) - image).mean() < 6


def test_ck1_is_its_default_measure(scene):
    a, b = (Mpeg1().prepare(image) for image in (scene(0), scene(1, 50, 33)))
    ab, ba, aa, bb = (len(Mpeg1().video(pair)) for pair in ([a, b], [b, a], [a, a], [b, b]))
    ck1 = (ab + ba) / (aa + bb) - 1
    result = ncdbench.distance([scene(0), scene(1, 50, 33)], compressor="mpeg1")
    assert result.array() == pytest.approx(np.array([[0, ck1], [ck1, 0]]))
