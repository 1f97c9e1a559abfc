"""Every slide of every lesson presents without a fault."""

import nbformat
import pytest
from playwright.sync_api import expect

from mlmap_core import explore
from tests.browser.slide_cells import SET_UP, SMALL, code, text
from tools.lessons import NOTEBOOKS
from tools.slides import inspect, presenting, walk, write_slides


@pytest.mark.parametrize("name", sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")))
def test_every_slide_of_a_lesson_is_sound(server, open_notebook, name):
    tab = open_notebook(write_slides(server, name), run=False, viewport=SMALL)
    slides = list(walk(tab, run=True))
    assert [str(slide) for slide in slides if slide.problems] == []
    cells = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4).cells
    starts = [cell for cell in cells if cell.metadata.slideshow.slide_type == "slide"]
    assert [slide.number for slide in slides] == list(range(1, len(starts) + 1))


FORGET_WIDGET = """
from comm import get_comm_manager
get_comm_manager().unregister_comm(deaf.comm)
"""
FAULTS = {
    "Sound": ([text("$x^2$", "fragment"), code("explore.mle_vs_map()")], None),
    "Tall": ([text("line\n\n" * 30, "fragment")], "px too tall"),
    "Tall once answered": (
        [text("line\n\n" * 4, "-"), code("practice.question('four_heads')")],
        "px too tall",
    ),
    "Crowded": ([text("line\n\n" * 4, "-"), code("explore.mle_vs_map()")], "small type"),
    "Wide formula": ([text("$$" + "x + " * 60 + "x$$", "-")], "px too wide"),
    "Wide code": ([code(f"word = '{'a' * 150}'")], "px too wide"),
    "Unclosed": ([text(r"$\frac{1}{2}", "-")], "raw LaTeX"),
    "Misspelt": ([text(r"$\frac{1}$", "-")], "raw LaTeX"),
    "Error": ([code("1 / 0", tags=["raises-exception"])], "ZeroDivisionError"),
    "Deaf": ([code("deaf = explore.mle_vs_map()\ndeaf")], "the kernel does not answer"),
    "Not drawn": ([code("bare = explore.mle_vs_map()\nbare.children = []\nbare")], "not live"),
}


def test_each_check_can_fail(open_cells):
    cells = [SET_UP]
    for heading, (body, _) in FAULTS.items():
        cells += [text(f"## {heading}"), *body]
    tab = open_cells([*cells, code(FORGET_WIDGET, "skip")], viewport=SMALL)
    found = {slide.heading: "; ".join(slide.problems) for slide in walk(tab, patience=5)}
    assert list(found) == list(FAULTS)
    for heading, (_, complaint) in FAULTS.items():
        assert complaint in found[heading] if complaint else not found[heading], found

    # Chromium is started unable to resolve any name, and the request is answered here.
    tab.page.route("http://outside.invalid/*", lambda route: route.fulfill(body=""))
    with presenting(tab):
        tab.page.keyboard.press("Home")
        tab.page.evaluate("fetch('http://outside.invalid/font', {mode: 'no-cors'}).then(() => 0)")
        assert inspect(tab).problems == ["outside request: http://outside.invalid/font"]


def test_a_fully_windowed_notebook_presents(open_cells):
    cells = [cell for n in range(12) for cell in (text(f"## S{n}"), text("words " * 300, "skip"))]
    tab = open_cells([SET_UP, *cells, text("## Last"), code("explore.mle_vs_map()")], run=False)
    tab.page.evaluate("""() => {
      const {content} = jupyterapp.shell.currentWidget;
      content.notebookConfig = {...content.notebookConfig, windowingMode: 'full'};
    }""")
    tab.run_all()
    slides = [str(slide) for slide in walk(tab)]
    assert slides == [*(f"{n + 1:2} S{n}: ok" for n in range(12)), "13 Last: ok"]


def test_other_notebooks_keep_the_stock_show(open_cells):
    tab = open_cells([text("# Theirs"), code("1 + 1")], run=False)
    with presenting(tab):
        expect(tab.page.locator(".jp-Deck-Remote")).to_be_visible()
        assert tab.page.locator(".mlmap-slides").count() == 0


# Notes the size of all text on a canvas. A painter asks for the context as it starts afresh.
WATCH_TYPE = """
const canvas = HTMLCanvasElement.prototype, {getContext} = canvas;
const context = CanvasRenderingContext2D.prototype, {fillText} = context;
canvas.getContext = function (...how) { this.sizes = null; return getContext.apply(this, how); };
context.fillText = function (...how) {
  (this.canvas.sizes ??= []).push(parseFloat(this.font.match(/[\\d.]+px/)));
  fillText.apply(this, how);
};"""
SMALLEST_TYPE = """explorer => Math.min(...explorer.querySelector('canvas').sizes,
  ...[...explorer.querySelectorAll('*')].filter(part => part.checkVisibility())
    .map(part => parseFloat(getComputedStyle(part).fontSize)))"""


def on_a_projector(open_cells, names):
    cells = [cell for name in names for cell in (text(f"## {name}"), code(f"explore.{name}()"))]
    options = {"run": False, "viewport": (1024, 768), "init_script": WATCH_TYPE}
    tab = open_cells([SET_UP, *cells], **options)
    return tab, tab.page.locator(".mlmap-shown .mlmap-explorer")


def test_at_1024_by_768_all_text_of_every_explorer_is_at_least_18_pixels(open_cells):
    tab, explorer = on_a_projector(open_cells, explore.__all__)
    found = {s.heading: (s.problems, explorer.evaluate(SMALLEST_TYPE)) for s in walk(tab, run=True)}
    assert list(found) == explore.__all__
    assert {name: each for name, each in found.items() if each[0] or each[1] < 18} == {}


def test_a_handle_works_on_a_slide_and_the_picture_has_its_usual_shape_afterwards(open_cells):
    tab, explorer = on_a_projector(open_cells, ["descent"])
    for _ in walk(tab, run=True):
        ring = explorer.locator(".mlmap-handle")
        before, picture = ring.bounding_box(), explorer.locator("canvas").bounding_box()
        ring.hover()
        tab.page.mouse.down()
        tab.page.mouse.move(before["x"] + 70, before["y"] + 90, steps=8)
        tab.page.mouse.up()
        expect(explorer.locator(".mlmap-call")).to_contain_text("start")
        expect(explorer.locator(".mlmap-following")).to_have_count(0)
        after = ring.bounding_box()
        middle = after["x"] + after["width"] / 2, after["y"] + after["height"] / 2
        assert middle == pytest.approx((before["x"] + 70, before["y"] + 90), abs=2)
        assert explorer.locator("canvas").bounding_box() == picture
    expect(tab.page.locator(".mlmap-picture")).to_have_css("--shape", "8 / 3.4")
