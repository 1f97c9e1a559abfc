"""The text and the cards of every shipped lesson, as a phone shows them. No notebook is run."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from mlmap_cli.builder.sources import read_source
from mlmap_cli.launch.command import shipped_course
from mlmap_cli.publish.assets import Assets
from mlmap_cli.publish.capture_practice import card_data, practice_data
from mlmap_cli.publish.lesson_page import make_page
from mlmap_cli.publish.running import Run
from mlmap_cli.publish.site import links_of, write_pages
from mlmap_core import practice
from tools.lessons import lesson_names, source_of
from tools.static_host import static_host

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
CARD = re.compile(r'practice\.(question|derivation|drill)\("(\w+)"\)')
ONLY_IN_JUPYTERLAB = re.compile(
    r".{0,40}(Shift\+Enter|Run All|[Oo]n Binder|Binder keeps|Show of hands|Toggle Deck|Ctrl\+S"
    r"|practice\.hint|[Rr]un (this|the) cell).{0,40}"
)
CUT_OFF = """async () => {
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  await document.fonts.ready;
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const isCut = (math) => {
    const { left, right } = math.getBoundingClientRect();
    for (let box = math.parentElement; box; box = box.parentElement) {
      const edge = box.getBoundingClientRect();
      const scrolls = getComputedStyle(box).overflowX !== "visible";
      const clips = scrolls || box.matches("main, .mlmap-card");
      if (clips && (right > edge.right + 1 || left < edge.left - 1)) return true;
    }
  };
  const formulas = [...document.querySelectorAll("main math")].filter((m) => m.checkVisibility());
  const code = [...document.querySelectorAll("pre.highlight")];
  return [...formulas.filter(isCut), ...code.filter((pre) => pre.scrollWidth > pre.clientWidth)]
    .map((cut) => cut.textContent.slice(0, 80));
}"""


def unrun(name):
    notebook, cards = read_source(source_of(name)), []
    sources = [cell.source * (cell.cell_type == "code") for cell in notebook.cells]
    for index, source in enumerate(sources):
        if call := CARD.fullmatch(source):
            widget = getattr(practice, call[1])(call[2])
            cards.append({"cell": index, "output": 0, **card_data(widget)})
            widget.close()
            notebook.cells[index].outputs = [nbformat.v4.new_output("stream")]
    return Run(f"{name}.ipynb", notebook, cards, practice_data({"sources": sources}))


@pytest.fixture(scope="module")
def page(chromium, tmp_path_factory):
    course, folder = shipped_course(), tmp_path_factory.mktemp("lessons")
    assets = Assets(folder / "site", folder / "notes")
    pages = [
        make_page(run, course, assets, links_of(course, run.name, None), python=False)
        for run in map(unrun, lesson_names())
    ]
    write_pages(pages, course, assets, None, None)
    with static_host(assets.site) as url, chromium.new_context(base_url=url, **PHONE) as context:
        yield context.new_page()


@pytest.mark.parametrize("name", lesson_names())
def test_nothing_is_cut_off_and_nothing_speaks_of_jupyterlab(page, name):
    page.goto(f"{name}.html")
    page.wait_for_selector(".notice", state="attached")  # the script starts after the page loads
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390
    text = page.locator("main").inner_text()
    assert [found[0] for found in ONLY_IN_JUPYTERLAB.finditer(text)] == []


@pytest.mark.parametrize(
    ("words", "lesson"),
    [("Fisher information", "10_how_sure"), ("translation invariance", "08_softmax_regression")],
)
def test_a_search_leads_to_the_paragraph(page, words, lesson):
    page.goto("index.html")
    page.get_by_role("button", name="Search").tap()
    page.get_by_role("searchbox").fill(words)
    page.locator(f"#site-search li:nth-child(-n + 3) a[href*='{lesson}']").first.tap()
    expect(page.locator(":target")).to_contain_text(words, ignore_case=True)
    expect(page.locator(":target")).to_be_in_viewport()
