import io
import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

import ncdbench
from ncdbench.api import Attack
from ncdbench.components.defaults import SUITES
from ncdbench.components.registry import Registry
from ncdbench.errors import InputError


@pytest.fixture(scope="module")
def engine():
    with ncdbench.Engine(jobs=1, cache=False) as shared:
        yield shared


def picture(seed, size=(300, 200)):
    """Overlapping discs of every size, softened and with grain, as in a photograph."""
    rng = np.random.default_rng(seed)
    pen = ImageDraw.Draw(image := Image.new("RGB", (size[0] * 2, size[1] * 2)))
    for radius in np.sort(4 / np.sqrt(rng.uniform(0.0005, 1, 3000)))[::-1]:
        pen.circle((rng.random(2) * image.size).tolist(), radius, tuple(rng.integers(30, 226, 3)))
    return image.reduce(2)


def jpeg(image, quality=70, scale=1):
    smaller = image.resize((round(image.width * scale), round(image.height * scale)))
    smaller.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def form(seed, total="1830", shaded=False):
    rng, font = np.random.default_rng(seed), ImageFont.load_default(14)
    pen = ImageDraw.Draw(image := Image.new("RGB", (420, 560), "white"))
    if shaded:
        pen.rectangle((150, 140, 400, 170), "#e8e8e8")
    for row in range(12):
        pen.text((20, 28 + 40 * row), f"Question number {row}", "black", font)
        pen.rectangle((150, 20 + 40 * row, 400, 50 + 40 * row), outline="black")
        pen.text((158, 28 + 40 * row), "".join(rng.choice(list("abcdefghkmnop  "), 22)), "black", font)
    pen.text((300, 520), f"Total {total}", "black", font)
    return image


def written_on(image, words="SAMPLE"):
    ImageDraw.Draw(copy := image.copy()).text((40, 70), words, "white", ImageFont.load_default(56))
    return copy


def framed(image):
    ornate = picture(99, (400, 300))
    ornate.paste(image, (50, 50))
    return ornate


def relations(engine, queries, original, **options):
    return [row["relation"] for row in ncdbench.match(queries, original, engine=engine, **options).rows()]


def test_each_wild_edit_finds_its_original_and_no_other(engine):
    gallery, rng = [picture(seed).convert("L") for seed in range(4)], np.random.default_rng(0)
    attacks = (Registry().choose(Attack, chain.partition("+")[0]).component for chain in SUITES["wild"])
    queries = [jpeg(Image.fromarray(each.apply(np.asarray(gallery[2]), rng)), 60) for each in attacks]
    for ranking in ncdbench.match(queries, gallery, engine=engine).rankings:
        assert [hit.image for hit in ranking.hits if hit.good] == [f"image {len(queries) + 3}"]


def test_relations_of_a_photograph(engine):
    original = picture(0)
    dark = original.point(lambda grey: grey // 12)
    same = [jpeg(original, 60, 0.5), ImageOps.mirror(original), original.rotate(90, expand=True), dark]
    swapped = Image.merge("RGB", original.split()[::-1])
    edited = [original.crop((6, 0, 300, 200)), written_on(original), ImageOps.invert(original), swapped]
    edited.append(ImageOps.mirror(original).rotate(20))
    found = relations(engine, [original.copy(), *same, *edited, picture(1)], original)
    assert found == ["identical", *["same"] * 4, *["edited"] * 5, "none"]


def test_a_page_that_differs_in_a_figure_is_never_the_same(engine):
    changed = [form(0, "1880"), jpeg(form(0, "1880")), jpeg(form(0, "1880"), 85, 0.6), form(0, shaded=True)]
    copies = [jpeg(form(0), 80), jpeg(form(0), 85, 0.6)]
    assert relations(engine, [*changed, *copies], form(0)) == ["edited"] * 4 + ["same"] * 2


@pytest.mark.parametrize(
    "make",
    [
        form,
        lambda seed: framed(picture(seed)),
        lambda seed: written_on(picture(seed)),
        lambda seed: ImageOps.pad(picture(seed), (300, 640)),
        lambda seed: picture(seed).resize((4, 4)),
        lambda seed: Image.new("RGB", (80, 60), [(255, 0, 0), (0, 130, 0)][seed]),
    ],
    ids=["layout", "frame", "mark", "bars", "tiny", "flat and equal in grey"],
)
def test_lookalikes_are_unrelated(engine, make):
    assert relations(engine, [make(1), make(0)], make(0)) == ["none", "identical"]


def test_the_same_colour_ranks_first_and_the_gallery_changes_no_distance(engine):
    colour, query = picture(0), jpeg(picture(0), 80, 0.7)
    first, second, _ = ncdbench.match(query, [colour.convert("L"), colour, picture(1)], engine=engine).rows()
    assert (first["match"], second["match"], second["relation"]) == ("image 3", "image 2", "same")
    assert ncdbench.match(query, colour, engine=engine).rows()[0]["distance"] == first["distance"]


@pytest.mark.parametrize("method", [{}, {"baseline": "l1"}])
def test_a_threshold_decides_what_is_close(engine, method):
    queries = [picture(0), jpeg(picture(0)), picture(1)]
    assert relations(engine, queries, picture(0), **method) == ["identical", "same", "none"]
    assert relations(engine, queries, picture(0), threshold=0, **method) == ["identical", "none", "none"]
    assert relations(engine, queries, picture(0), threshold=999, **method) == ["identical", "same", "edited"]


def test_robustness_scores_the_whole_method(engine):
    images = [picture(seed) for seed in range(3)]
    result = ncdbench.robustness(images, compressor="none", baseline="copies", attack="turn", engine=engine)
    assert (result.scores[0].correct, result.scores[0].total) == (3, 3)


def listed(result):
    return {
        (row["image"].split("/")[-1], row["original"].split("/")[-1], row["relation"])
        for row in result.rows()
    }


def test_duplicates_groups_under_the_best_copy_and_a_collage_joins_no_groups(engine, tmp_path):
    collage = Image.new("RGB", (600, 200))
    for left, seed in ((0, 0), (300, 1)):
        collage.paste(picture(seed), (left, 0))
    files = {
        "a-small.jpg": jpeg(picture(0), 90, 0.5),
        "a.png": picture(0),
        "a2.bmp": picture(0),
        "b.png": picture(1),
        "b-grey.png": picture(1).convert("L"),
        "collage.png": collage,
        "c.png": picture(2),
        "c-crop.png": picture(2).crop((60, 40, 260, 180)).resize((400, 280)),
        "c-marked.png": written_on(picture(2)),
        "lone.png": picture(3),
        "white.png": Image.new("RGB", (40, 40), "white"),
        "white2.bmp": Image.new("RGB", (40, 40), "white"),
        "blue.png": Image.new("RGB", (40, 40), "blue"),
    }
    for name, image in files.items():
        image.save(tmp_path / name)
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:500])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = ncdbench.duplicates(tmp_path, engine=engine)
    assert listed(result) == {
        ("a2.bmp", "a.png", "identical"),
        ("a-small.jpg", "a.png", "same"),
        ("b-grey.png", "b.png", "same"),
        ("collage.png", "a.png", "edited"),
        ("collage.png", "b.png", "edited"),
        ("c-crop.png", "c.png", "edited"),
        ("c-marked.png", "c.png", "edited"),
        ("white2.bmp", "white.png", "identical"),
    }
    assert [failure.method for failure in result.failures] == [str(tmp_path / "cut.png")]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    (crop,) = (copy for group in result.groups for copy in group.copies if "crop" in copy.image)
    assert np.sort(crop.original_outline, axis=0)[[0, -1]].ravel() == pytest.approx(
        [0.2, 0.2, 0.87, 0.9], abs=0.02
    )
    assert result.render("html").count("<polygon") == 16


def test_many_copies_make_one_group(engine):
    copies = [jpeg(picture(0), 95 - step, 0.9 - step / 50) for step in range(20)]
    (group,) = ncdbench.duplicates([*copies, picture(0)], engine=engine).groups
    assert (group.original, [copy.relation for copy in group.copies]) == ("image 21", ["same"] * 20)


def test_animations_that_only_begin_alike_are_not_the_same(engine, tmp_path):
    for name, seed in (("a.png", 1), ("b.png", 2)):
        picture(0).save(tmp_path / name, save_all=True, append_images=[picture(seed)])
    assert relations(engine, tmp_path / "a.png", tmp_path / "b.png") == ["edited"]


def test_a_file_is_never_a_spare_of_itself(engine, photos):
    (photos / "0-link.png").symlink_to(photos / "1.png")
    shutil.copy(photos / "2.png", photos / "3.png")
    assert listed(ncdbench.duplicates([photos, photos], engine=engine)) == {("3.png", "2.png", "identical")}


def test_nothing_readable_is_an_error(engine, tmp_path):
    (tmp_path / "a.png").write_text("junk")
    with pytest.raises(InputError, match=r"a\.png is damaged"):
        ncdbench.duplicates(tmp_path, engine=engine)
