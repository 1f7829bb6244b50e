import bz2
import json
import zlib
from dataclasses import dataclass

import dendropy
import numpy as np
import pytest

import ncdbench
from ncdbench.api import ByteCompressor, Measure, TableCompressor
from ncdbench.errors import SpecError
from ncdbench.tasks.distance.tree import newick
from ncdbench.testing import assert_conforms


@pytest.fixture
def genomes(tmp_path):
    """Two families, each of three mutants of one random sequence."""
    rng = np.random.default_rng(0)
    for family in ("cats", "dog's"):
        (tmp_path / "dna" / family).mkdir(parents=True)
        ancestor = rng.choice(list("acgt"), 3000)
        for number in range(3):
            mutant = np.where(rng.random(3000) < 0.01, "a", ancestor)
            (tmp_path / "dna" / family / f"no_{number}").write_text("".join(mutant))
    (tmp_path / "dna" / ".DS_Store").write_bytes(b"\0")
    return tmp_path / "dna"


def test_bytes_follow_the_textbook_formula_and_give_a_tree(cli, genomes):
    rows = cli.rows("distance", "dna", "--input", "bytes", "-c", "bzip2", "-o", "tree.nwk")
    assert len(rows) == 36
    for row in rows:
        a, b = ((cli.folder / row[side]).read_bytes() for side in "ab")
        low, high = sorted(len(bz2.compress(each)) for each in (a, b))
        assert float(row["distance"]) == (len(bz2.compress(a + b)) - low) / high
    tree = dendropy.Tree.get(path=cli.folder / "tree.nwk", schema="newick")
    halves = [{leaf.taxon.label for leaf in half.leaf_iter()} for half in tree.seed_node.child_nodes()]
    assert {f"dog's/no_{number}" for number in range(3)} in halves


def test_a_tree_worked_by_hand():
    distances = np.array([[0, 0.2, 0.6], [0.2, 0, 1.0], [0.6, 1.0, 0]])
    expected = "('a (2)':0.40000000,(a:0.10000000,'b c':0.10000000):0.30000000);\n"
    assert newick(distances, ["a", "b c", "a"]) == expected


def test_retrieval_and_normality_take_bytes(genomes):
    retrieval = ncdbench.retrieval(genomes, input="bytes")
    assert [(score.method, score.correct) for score in retrieval.scores] == [("cm", 4)]
    assert "<img" in retrieval.render("html")
    normality = ncdbench.normality(genomes / "cats", input="bytes", compressor="gzip")
    # Deflate looks back 32 KiB.
    assert 31_000 < normality.axioms[0].normal_up_to < 32_768
    assert "For files of 3,000 bytes" in normality.render("table")


def test_an_empty_file_is_an_item():
    result = ncdbench.distance([b"", b"text"], compressor=["gzip", "bzip2", "zstd", "ppmd", "cm", "fpaq0f"])
    assert not result.failures


def test_a_compressor_that_cannot_take_the_input_is_refused_with_those_that_can(cli, genomes):
    message = cli("distance", "dna", "--input", "bytes", "-c", "patch", status=2).stderr
    able = message.partition("These can:")[2]
    assert "bzip2" in able and "patch" not in able
    with pytest.raises(SpecError, match="signatures are of grey"):
        ncdbench.retrieval(genomes, input="bytes", transform="rotate")


@pytest.mark.parametrize("concat", ["sequence", "horizontal", "vertical", "interleave"])
def test_colour_tells_a_picture_from_its_grey_version(scene, concat):
    picture = np.dstack([scene(seed) for seed in range(3)])
    pair = [picture, ncdbench.load_image(picture)]
    grey, colour = (ncdbench.distance(pair, concat=concat, input=each).rows()[0] for each in (None, "colour"))
    assert grey["distance"] == grey["self_distance"]
    assert colour["distance"] > colour["self_distance"] + 0.5


def test_against_takes_all_that_a_shell_expands_it_to(cli, photos):
    whole = {(row["a"], row["b"]): row for row in cli.rows("distance", "photos", "-c", "gzip")}
    words = ["distance", "photos/0.png", "--against", "photos/1.png", "photos/2.png", "-c", "gzip"]
    rows = cli.rows(*words, "-o", "r.json", "-o", "r.npy", "-o", "r.html")
    assert rows == [whole["photos/0.png", f"photos/{number}.png"] for number in (1, 2)]
    assert np.load(cli.folder / "r.npy").tolist() == [[float(row["distance"]) for row in rows]]
    assert cli.rows("report", "r.json") == rows
    # 0.1.0 would take the columns for the rows' own images.
    assert json.loads((cli.folder / "r.json").read_text())["format_version"] == 2
    assert "every pair" in cli(*words, "-o", "r.nwk", status=2).stderr


@dataclass(frozen=True)
class Lopsided(Measure):
    name = "lopsided"
    sizes = ("a", "ba", "aa", "bb")

    def distance(self, bits):
        return (bits("ba") + bits("aa")) / (bits("a") + 2 * bits("bb"))


def test_a_measure_gets_the_sizes_that_it_names():
    texts = [b"abcabc" * 20, bytes(range(200)), b"a cab" * 9]

    def size(data):
        return len(zlib.compress(data))

    expected = [[(size(b + a) + size(a + a)) / (size(a) + 2 * size(b + b)) for b in texts] for a in texts]
    for against in (None, texts):
        result = ncdbench.distance(texts, against=against, compressor=zlib.compress, measure=Lopsided())
        assert result.matrices[0].values.tolist() == expected


def test_a_compressor_names_its_measure():
    @dataclass(frozen=True)
    class Mine(ByteCompressor):
        name = "mine"
        default_measure = "cdm"

        def compress(self, data):
            return data

    assert ncdbench.distance([b"ab", b"cdef"], compressor=Mine()).rows()[0]["distance"] == 1
    assert ncdbench.distance([b"ab", b"cdef"], compressor=Mine(), measure="ncd").measure == "ncd"


@dataclass(frozen=True)
class Greys(TableCompressor):
    """Its size is the number of greys in use."""

    name = "greys"
    log: str = ""

    def table(self, image):
        if self.log:
            with open(self.log, "a") as log:  # noqa: PTH123
                print(image.size, file=log)
        return np.bincount(image.ravel(), minlength=256) > 0

    def table_bits(self, table):
        return float(table.sum())

    def joint_bits(self, firsts, seconds):
        return (np.array(firsts)[:, None] | np.array(seconds)).sum(-1)


def test_a_table_is_made_once_an_image(tmp_path):
    assert_conforms(Greys())
    images = [np.arange(start, start + 4, dtype=np.uint8)[None] for start in range(1, 9)]
    result = ncdbench.distance(images, compressor=Greys(str(tmp_path / "log")))
    assert result.array()[0].tolist() == [0, 0.25, 0.5, 0.75, 1, 1, 1, 1]
    assert (tmp_path / "log").read_text().split().count("4") == len(images)
    joined = ncdbench.distance(images, compressor=Greys(), concat="horizontal")
    assert np.array_equal(joined.array(), result.array())
