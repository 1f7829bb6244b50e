"""CSV, Markdown and LaTeX, each read back by another program."""

import io
import shutil
import subprocess
from xml.etree import ElementTree

import pandas
import pytest
from markdown_it import MarkdownIt

from ncdbench.errors import SpecError

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def test_an_unknown_format_lists_the_known_ones(build):
    with pytest.raises(SpecError, match=r"'xlsx'.*csv"):
        build["cache"]().render("xlsx")


def test_csv_reads_as_the_rows_do(build, kind):
    result = build[kind]()
    read = pandas.read_csv(io.StringIO(result.render("csv")), dtype=str, keep_default_na=False)
    rows = result.rows()
    assert list(read.columns) == list(pandas.DataFrame(rows).columns)
    assert read.to_dict("records") == [
        {key: "" if value is None else str(value) for key, value in row.items()} for row in rows
    ]


def test_csv_has_no_formulas_but_keeps_negative_numbers(build):
    names = ["=1+1.png", "+a.png", "-2+3.png", "@a.png", " =a.png", "\t=a.png", "-0.5", 'a,"b".png']
    result = build["distance"](names, ["gzip"])
    result.matrices[0].values[0][1] = -0.25
    read = pandas.read_csv(io.StringIO(result.render("csv")))
    assert list(read.b[:8]) == [*(f"'{name}" for name in names[:5]), r"\t=a.png", *names[6:]]
    assert read.distance[1] == -0.25


def parse_markdown(text):
    return ElementTree.fromstring(
        f"<body>{MarkdownIt().enable(['table', 'strikethrough']).render(text)}</body>"
    )


def test_markdown_keeps_names_as_text(hostile, kind, awkward_names):
    names = [
        *awkward_names,
        "1. a",
        "- b",
        "# c",
        "> d",
        "---",
        "![e](f)",
        "~~g~~",
        "&amp;",
        "``` h",
        "i\\|j",
    ]
    page = parse_markdown(hostile(kind, names).render("markdown"))
    structure = {
        "body",
        "h1",
        "h2",
        "p",
        "ul",
        "li",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "pre",
        "code",
    }
    assert {element.tag for element in page.iter()} <= structure | (
        {"strong"} if kind == "benchmark" else set()
    )
    assert [item.text for item in page.findall("ul")[-2]] == names


def test_markdown_tables_keep_their_columns(build, awkward_names):
    page = parse_markdown(build["screen"](methods=awkward_names).render("markdown"))
    rows = [[cell.text for cell in row] for row in page.find("table").iter("tr")]
    assert rows[0][:2] == ["method", "horizontal x"]
    assert rows[1:] == [[name, "P", "L?", *"BP!BPLBPLBP"] for name in awkward_names]


def compile_latex(source, folder):
    (folder / "report.tex").write_text(source, encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "report.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    return (folder / "report.log").read_text(errors="replace")


@needs_latex
def test_latex_compiles_and_fits_the_page(hostile, kind, awkward_names, tmp_path):
    names = [*awkward_names, r"\input{x}", "*a--b\x00", "(Ærø) Straße ą Ж 🙂", "holiday-" * 9]
    log = compile_latex(hostile(kind, names).render("latex"), tmp_path)
    assert "Overfull" not in log and "Missing character" not in log


@needs_latex
def test_a_table_longer_than_a_page_continues_on_the_next(build, tmp_path):
    source = build["retrieval"]([f"s{number}" for number in range(120)]).render("latex")
    assert r"\endhead" in source
    assert "Overfull" not in compile_latex(source, tmp_path)


def test_latex_tables_are_booktabs_with_escaped_names(build):
    source = build["screen"](methods=["a_b%&|", "Zoë"]).render("latex")
    assert r"\cmidrule(lr){2-6}\cmidrule(lr){7-11}\cmidrule(lr){12-14}" in source
    assert r"a\_b\%\&\textbar{} & P & L? & B" in source
    assert r"Zo\"{e} & P" in source
    assert "-{}-concat" in source
