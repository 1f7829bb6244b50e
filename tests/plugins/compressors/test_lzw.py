import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ncdbench
from ncdbench.api import Compressor
from ncdbench.runs.choosing import choose_distances
from ncdbench.runs.workbench import Workbench
from ncdbench_plugins.compressors.lzw import Lzw


def row(text):
    return np.frombuffer(text, np.uint8)[None]


def dictionary(text):
    """Welch's algorithm, on the strings themselves."""
    known, phrase = {bytes([symbol]) for symbol in text}, b""
    for symbol in text:
        phrase += bytes([symbol])
        if phrase not in known:
            known.add(phrase)
            phrase = phrase[-1:]
    return known


def test_dictionaries_worked_by_hand():
    # ABABABA: A, B, AB, BA, ABA.   ABCABCA: A, B, C, AB, BC, CA, ABC.   They share A, B and AB.
    first, second = row(b"ABABABA"), row(b"ABCABCA")
    assert Lzw().bits_each([first, second]) == [5, 7]
    assert Lzw().bits_after(first, [second, first]) == [9, 5]
    assert ncdbench.ncd(first, second, "lzw") == (9 - 5) / 7
    # T, O, B, E, R, N; then TO OB BE EO OR RN NO OT TT TOB BEO ORT TOBE EOR RNO.
    assert Lzw().bits(row(b"TOBEORNOTTOBEORTOBEORNOT")) == 6 + 15


def test_fcd_is_the_share_of_one_dictionary_that_the_other_lacks():
    both = [row(b"ABABABA"), row(b"ABCABCA")]
    result = ncdbench.distance(both, against=both, compressor="lzw", measure="fcd")
    assert result.array() == pytest.approx(np.array([[0, 2 / 5], [4 / 7, 0]]))


def test_fcd_asks_about_the_querys_phrases_in_a_search_too():
    with Workbench({}) as bench:
        (fcd,) = choose_distances(bench, bench.registry.select(Compressor, "lzw"), None, None, measure="fcd")
        query, candidate = (fcd.describe(bench.open([row(text)], [fcd])) for text in (b"ABABABA", b"ABCABCA"))
        assert fcd.matrix(query, candidate).tolist() == [[2 / 5]]


@given(st.lists(st.binary(min_size=1, max_size=300), min_size=1, max_size=4), st.sampled_from([2, 4, 256]))
def test_sizes_are_those_of_sets_of_strings(texts, levels):
    lzw = Lzw(levels)
    tables = [lzw.table(row(text)) for text in texts]
    sets = [dictionary(bytes(value * levels // 256 for value in text)) for text in texts]
    assert lzw.joint_bits(tables, tables).tolist() == [[len(a | b) for b in sets] for a in sets]


def test_many_dictionaries_and_long_ones():
    rng = np.random.default_rng(0)
    texts = [rng.bytes(length) for length in (*range(200, 270), 300_000)]
    tables, sets = [Lzw().table(row(text)) for text in texts], [dictionary(text) for text in texts]
    assert Lzw().joint_bits(tables, tables[:2]).tolist() == [[len(a | b) for b in sets[:2]] for a in sets]
