from dataclasses import dataclass
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncdbench.api import Component, Compressor
from ncdbench.components import specs
from ncdbench.components.registry import Registry
from ncdbench.errors import SpecError


@dataclass(frozen=True)
class Knobs(Component):
    name = "knobs"
    count: int = 1
    ratio: float = 0.5
    flag: bool = False
    mode: Literal["a", "b"] = "a"
    orders: tuple[int, ...] = (2, 4)
    limit: "int | None" = None
    text: str = ""


@given(
    st.builds(
        Knobs,
        st.integers(),
        st.floats(allow_nan=False, allow_infinity=False),
        st.booleans(),
        st.sampled_from("ab"),
        st.lists(st.integers()).map(tuple),
        st.none() | st.integers(),
        st.text("ab:=-/ ").map(str.strip),
    )
)
def test_a_component_round_trips_through_text(knobs):
    name, parameters = specs.parse(specs.spec_of(knobs))
    assert (name, specs.build(Knobs, parameters)) == ("knobs", knobs)


@given(st.lists(st.sampled_from(["count", "ratio", "orders", "=", ",", ":", "1", "nan", " "]) | st.text()))
def test_any_text_builds_or_gets_a_spec_error(pieces):
    try:
        built = specs.build(Knobs, specs.parse("knobs:" + "".join(pieces))[1])
    except SpecError as error:
        assert "knobs" in str(error)
    else:
        assert isinstance(built.count, int)


def test_a_plus_chains_attacks_except_inside_a_number():
    assert specs.split_chain("scale:factor=1e+0+jpeg:quality=9") == ["scale:factor=1e+0", "jpeg:quality=9"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("jpeg200", "Did you mean 'jpeg2000'"),
        ("gzip:levl=3", "Did you mean 'level'"),
        ("gzip:level=high", "level must be a whole number"),
        ("gzip:level=12", "from 1 to 9"),
        ("gzip:9", "name:key=value"),
        ("gzip:level=1,level=2", "twice"),
        ("gzip:scan=spiral", "one of row, column, hilbert"),
        ("fcm:alpha=nan", "alpha must be a number"),
        ("command", "needs a program"),
    ],
)
def test_a_bad_spec_names_its_cause(spec, message):
    with pytest.raises(SpecError, match=message):
        Registry().choose(Compressor, spec)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("gzip:level=1..3", ["gzip:level=1", "gzip:level=2", "gzip:level=3"]),
        ("zstd:level=1..-1|9", ["zstd:level=1", "zstd:level=0", "zstd:level=-1", "zstd:level=9"]),
        ("fcm:orders=2|2,4,levels=8", ["fcm:orders=2,levels=8", "fcm:orders=2,4,levels=8"]),
        ("a:b=1|2,c=x|y", ["a:b=1,c=x", "a:b=1,c=y", "a:b=2,c=x", "a:b=2,c=y"]),
        ("command:run=sh -c 'cat|gzip'", ["command:run=sh -c 'cat|gzip'"]),
        ("command:file=../a..b.toml, recipe=x", ["command:file=../a..b.toml, recipe=x"]),
    ],
)
def test_a_sweep_gives_a_spec_for_each_value(spec, expected):
    assert specs.sweep(spec) == expected


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gzip:level=1..9999999999", "over the limit"),
        ("fcm:alpha=0.1..0.5", "two whole numbers"),
        ("gzip:level=8..10", "from 1 to 9"),
    ],
)
def test_a_bad_sweep_names_its_cause(spec, message):
    with pytest.raises(SpecError, match=message):
        Registry().select(Compressor, spec)
