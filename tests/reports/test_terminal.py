import io
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from ncdbench.reports.document import Column, Table
from ncdbench.reports.grid import panels
from ncdbench.reports.terminal import Printer
from ncdbench.reports.text import duration, printable, short_names

LONG_METHOD = "acme-wavelet-packets:levels=5,filter=biorthogonal-4.4,scan=hilbert"
LONG_LAYOUT = [
    (concat, transform)
    for concat in ("horizontal", "vertical", "interleave", "acme-chequerboard-of-tiles")
    for transform in (
        "shift-x",
        "shift-y",
        "shift-diag",
        "shift-antidiag",
        "rotate",
        "acme-swirl:turns=3",
        "x",
    )
]


def console(**options):
    return Console(file=io.StringIO(), width=80, **options)


def words(text):
    return [line.split() for line in text.splitlines()]


def assert_fits(text):
    assert [line for line in text.splitlines() if cell_len(line) > 80 and "ncdbench " not in line] == []


def test_screen_is_laid_out_like_the_papers_table(build):
    result = build["screen"]()
    text = result.render("table")
    assert (
        "        horizontal               vertical                 direct NCD\n"
        "method  x   y   diag  anti  rot  x   y   diag  anti  rot  hor  ver  seq\n"
        "------  -----------------------  -----------------------  -------------\n"
        "gzip    P   L?  B     P     !    B   P   L     B     P    L    B    P\n"
    ) in text
    for phrase in ("separation > 0.1", "separation < 0.01", "? unsettled", "! failed", "anti=shift-antidiag"):
        assert phrase in text
    assert ["gzip", "horizontal", "shift-x", "P", "3/3", "0.641", "0.500", "198", "2.5", "s"] in words(text)
    assert f"  {result.next_command}" in text.splitlines()


def test_a_wide_screen_keeps_every_name_and_verdict_in_80_columns(build):
    text = build["screen"](methods=[LONG_METHOD], layout=LONG_LAYOUT).render("table")
    assert_fits(text)
    table, legend = text.split("P promising")
    assert [word for word in table.split() if word in ("P", "L", "L?", "B", "!")] == [
        *("P", "L?", "B", "P", "!"),
        *("PLB"[place % 3] for place in range(5, 28)),
    ]
    assert LONG_METHOD in table and "acme-chequerboard-of-tiles" in table
    assert "(1)=acme-swirl:turns=3" in legend and "(2)=x" in legend


@pytest.mark.parametrize("options", [{}, {"methods": ["gzip", LONG_METHOD], "layout": LONG_LAYOUT}])
def test_rows_print_as_they_finish_and_add_up_to_the_whole_report(build, options):
    whole = build["screen"](**options)
    growing = replace(whole, cells=[])
    output = console()
    printer = Printer(output)
    for count, cell in enumerate(whole.cells, 1):
        growing.cells.append(cell)
        printer.update(growing.preview())
        printed = output.file.getvalue().split()
        assert [method for method in whole.methods if method in printed] == whole.methods[
            : count // len(whole.layout)
        ]
    printer.finish(growing.document())
    assert output.file.getvalue() == whole.render("table")


def test_a_stopped_screen_prints_its_unfinished_row(build):
    result = build["screen"](methods=["gzip", "lzma", "ppmd"])
    result.cells, result.complete = result.cells[:15], False
    output = console()
    printer = Printer(output)
    printer.update(result.preview())
    printer.finish(result.document())
    text = output.file.getvalue()
    assert ["lzma", "P", "L?", *"-" * 11] in words(text)
    assert "No result for: ppmd." in text and "Incomplete" in text


def test_a_pipe_gets_the_plain_table(build, kind):
    result, output = build[kind](), console()
    Printer(output).finish(result.document())
    assert output.file.getvalue() == result.render("table") == repr(result)


def test_colour_is_for_terminals_that_allow_it(build):
    for environment, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        output = console(force_terminal=True, color_system="standard", _environ=environment)
        Printer(output).finish(build["screen"]().document())
        assert ("32mP" in output.file.getvalue()) == coloured


def test_names_are_never_markup(hostile, kind, awkward_names):
    output = console(force_terminal=True, color_system=None)
    Printer(output).finish(hostile(kind, [*awkward_names, "\x1b[2Jred\r\n\u202e.png"]).document())
    text = output.file.getvalue()
    assert_fits(text)
    assert text.replace("\n", "").isprintable()
    for name in (*awkward_names, r"\x1b[2Jred\r\n\u202e.png"):
        assert name in text


def test_long_names_stay_whole_within_80_columns(build, kind):
    names = [f"{letter}-{'holiday-' * 7}.png" for letter in "abc"]
    text = build[kind](names, [LONG_METHOD]).render("table")
    assert_fits(text)
    assert names[0] in text or LONG_METHOD in text


@given(st.data())
def test_no_layout_loses_an_entry_or_overflows(data):
    word = st.text("abc猫", min_size=1, max_size=9)
    contents = data.draw(st.lists(st.sampled_from(["name", "number", "mark"]), min_size=1, max_size=20))
    columns = [Column("name", "name")] + [Column(data.draw(word), content) for content in contents]
    row = [
        "n" * data.draw(st.integers(1, 78)),
        *(f"{place}{data.draw(word)}" for place in range(len(contents))),
    ]
    table = Table(columns, [row])
    text = "\n".join(
        line.plain for panel in panels(table, 80) for line in (*panel.header(), *panel.row(table.rows[0]))
    )
    assert_fits(text)
    assert set(row) <= set(text.split())


def test_printing_a_table_loads_no_heavy_library():
    script = (
        "import sys, ncdbench.reports as reports, ncdbench.results as results;"
        "reports.render(results.DistanceResult(['a', 'b'], 'ncd'), 'table');"
        "print([name for name in ('matplotlib', 'jinja2', 'scipy', 'typer') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_printable_changes_only_what_cannot_be_seen():
    assert printable("a\tb\x9b\udce9") == r"a\tb\x9b\udce9"
    assert printable("Zoë 猫 9.41\u202fAM\\") == "Zoë 猫 9.41\u202fAM\\"


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (0, "0 ms"),
        (0.25, "250 ms"),
        (0.9999, "1.0 s"),
        (75, "75 s"),
        (150, "2.5 min"),
        (9000, "2.5 h"),
        (864000, "10.0 days"),
    ],
)
def test_duration(seconds, text):
    assert duration(seconds) == text


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["/data/orl/s1/1.pgm", "/data/orl/s10/1.pgm"], ["s1/1.pgm", "s10/1.pgm"]),
        (["photos/a.png", "photos/old/a.png"], ["a.png", "old/a.png"]),
        (["photos/a.png", "a.png"], ["photos/a.png", "a.png"]),
        (["photos/a.png"], ["a.png"]),
    ],
)
def test_short_names_drop_only_shared_folders(names, short):
    assert list(short_names(names).values()) == short
