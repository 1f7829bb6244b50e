"""Runs the manual, page by page."""

import re
import runpy
import shlex
from pathlib import Path

import PIL.Image
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [(language, text) for language, text in found if language in languages]


@pytest.fixture
def workplace(cli, photos, scene, monkeypatch):
    """The files that the examples name."""
    monkeypatch.chdir(cli.folder)
    for name, image in {"a.png": scene(0), "b.png": scene(1), "copy.png": scene(0)[2:-2, 2:-2]}.items():
        PIL.Image.fromarray(image).save(name)
    for seed in range(10, 16):
        Path(f"classes/{seed % 2}").mkdir(parents=True, exist_ok=True)
        PIL.Image.fromarray(scene(seed)).save(f"classes/{seed % 2}/{seed}.png")
    return cli


def run_line(cli, line, request):
    words = shlex.split(line.rpartition("&& .venv/bin/")[2], comments=True)
    if words[:3] == ["pip", "install", "-e"]:
        cli.install(cli.folder / words[3])
    elif words[0] != "ncdbench":
        assert words[0] == "tox" or "benchmarks/run.py" in words
    elif any(word.startswith("data") for word in words):
        if not Path("data").exists():
            Path("data").symlink_to(request.getfixturevalue("data"))
        assert "Estimate" in cli(*words[1:], "--dry-run").stdout
    else:
        quicker = ["--samples", 3] if words[1] == "screen" and "--samples" not in words else []
        assert cli(*words[1:], *quicker).stdout


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sh", "python")], ids=lambda page: page.name
)
def test_the_examples_run(page, workplace, request):
    for _, text in blocks(page, "python", "toml"):
        if named := re.match(r"# (\S+\.\w+)\n", text):
            Path(named[1]).write_text(text, encoding="utf-8")
    for language, text in blocks(page, "sh", "python"):
        if language == "python":
            Path("example.py").write_text(text, encoding="utf-8")
            runpy.run_path("example.py", run_name="__main__")
        else:
            for line in text.splitlines():
                run_line(workplace, line, request)


def test_the_tutorial_quotes_the_example_package():
    source = "".join(path.read_text() for path in (ROOT / "docs" / "example-plugin").glob("*.py"))
    quoted = [
        text.removeprefix("# xz.py\n") for _, text in blocks(ROOT / "docs" / "plugins.md", "py", "python")
    ]
    assert len(quoted) == 7
    assert all(text in source for text in quoted)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(
        r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
