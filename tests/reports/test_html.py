import shutil
from contextlib import contextmanager
from urllib.parse import unquote

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's page in a narrow window, and fails on any error, dialog or request."""

    @contextmanager
    def open_page(result):
        path = tmp_path / "report.html"
        result.save(path)
        events = []
        with browser.new_context(viewport={"width": 360, "height": 740}, offline=True) as context:
            page = context.new_page()
            page.on("console", lambda message: events.append(message.text))
            page.on("pageerror", lambda error: events.append(error.message))
            page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
            page.on("request", lambda request: events.append(request.url))
            page.goto(path.as_uri())
            yield page
        assert events == [path.as_uri()]

    return open_page


def test_each_report_opens_cleanly_and_keeps_names_as_text(opened, hostile, kind, awkward_names):
    result = hostile(kind)
    result.complete = False
    with opened(result) as page:
        text = page.inner_text("main")
        assert all(name in text for name in awkward_names)
        assert page.locator("[onerror]").count() == 0
        assert page.evaluate("[...document.images].every((image) => !image.src || image.naturalWidth > 0)")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        footer = page.inner_text("footer")
        assert result.provenance.command in footer and result.provenance.inputs[0].sha256 in footer


def test_choosing_a_cell_shows_what_is_behind_it(opened, build):
    with opened(build["screen"]()) as page:
        detail = page.locator(".detail:visible")
        assert detail.locator("h2").inner_text() == "gzip horizontal shift-x: P, promising"
        page.get_by_role("button", name="fpaq0f horizontal y: L?").click()
        assert detail.locator("h2").inner_text() == "fpaq0f horizontal shift-y: L, low robustness"
        assert "separation 0.641, margin 0.490" in detail.inner_text() and "Unsettled" in detail.inner_text()
        assert detail.locator("img").get_attribute("alt") == "Signatures by fpaq0f horizontal shift-y: L"
        page.get_by_role("button", name="gzip horizontal rot: !").click()
        assert "too wide" in detail.inner_text()


def test_a_chosen_cells_chart_has_its_own_title_and_scale_over_the_shared_legend(opened, build):
    result = build["screen"]()
    result.cells[1].curves = [[value + 40 for value in curve] for curve in result.cells[1].curves]
    with opened(result) as page:
        page.get_by_role("button", name="gzip horizontal y: L?").click()
        page.wait_for_function("() => document.querySelector('.detail:not([hidden]) img').naturalWidth > 0")
        image = page.locator(".detail:visible img")
        layer, frame = (unquote(image.get_attribute(name)) for name in ("src", "style"))
    assert "Signatures by gzip horizontal shift-y: L" in layer and ">40.90<" in layer
    assert "a.png, mean:size=3" in frame and "Signatures by" not in frame
    assert len(result.render("html")) < 200_000


def test_the_keyboard_reaches_every_cell(opened, build):
    with opened(build["screen"]()) as page:
        for key in ("Tab", "ArrowLeft", "ArrowUp", "ArrowDown", "ArrowDown", *["ArrowRight"] * 13):
            page.keyboard.press(key)
        assert page.locator(".detail:visible h2").inner_text() == "fpaq0f sequence direct: P, promising"
        assert page.locator("[aria-pressed=true]:focus").count() == 1


@pytest.mark.parametrize(
    ("name", "words"), [("retrieval", ["hit", "miss"]), ("match", ["close", "not close"])]
)
def test_thumbnails_say_in_words_which_are_hits(opened, build, name, words):
    with opened(build[name]()) as page:
        strip = page.locator(".strip").first
        assert [image.get_attribute("alt") for image in strip.locator("img").all()] == [
            "a.png",
            "b.png",
            "c.png",
        ]
        assert [text.rstrip(" .0123456789") for text in strip.locator("b").all_inner_texts()] == [
            "query",
            *words,
        ]


@pytest.mark.parametrize("name", ["screen", "retrieval", "match", "plugins"])
def test_a_notebook_gets_a_fragment_with_no_script_or_style_sheet(hostile, name):
    result = hostile(name)
    fragment = result._repr_html_()
    assert "<table" in fragment and "&lt;img src=x onerror=alert(1)&gt;.png" in fragment
    for forbidden in ("<script", "<style", "<link", "<html", "<body", "<button", "<img src=x", " id="):
        assert forbidden not in fragment
