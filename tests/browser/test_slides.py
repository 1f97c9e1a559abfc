"""Every lesson presents without a fault, and the show behaves as a presenter expects."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tools import lab
from tools.lessons import NOTEBOOKS
from tools.slides import inspect, position, presenting, show_switched, walk

SMALL, LARGE = (1280, 720), (1920, 1080)


def text(source, slide_type="slide"):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": slide_type}})


def code(source, slide_type="-", tags=()):
    metadata = {"slideshow": {"slide_type": slide_type}, "tags": list(tags)}
    return new_code_cell(source, metadata=metadata)


SET_UP = code("import ipywidgets\nfrom mlmap_core import explore, practice", "skip")


@pytest.mark.parametrize("name", sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")))
def test_every_slide_of_a_lesson_is_sound(open_lesson, name):
    slides = list(walk(open_lesson(name, viewport=SMALL)))
    assert [str(slide) for slide in slides if slide.problems] == []
    assert len(slides) > 1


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
    found = {slide.heading: "; ".join(slide.problems) for slide in walk(tab, patience=10)}
    assert list(found) == list(FAULTS)
    for heading, (_, complaint) in FAULTS.items():
        assert complaint in found[heading] if complaint else not found[heading], found

    # Chromium is started unable to resolve any name, and the request is answered here.
    tab.page.route("http://outside.invalid/*", lambda route: route.fulfill(body=""))
    with presenting(tab):
        tab.page.keyboard.press("Home")
        tab.page.evaluate("fetch('http://outside.invalid/font', {mode: 'no-cors'}).then(() => 0)")
        assert inspect(tab).problems == ["outside request: http://outside.invalid/font"]


CONTROLS = """ipywidgets.VBox([
    ipywidgets.IntSlider(5), ipywidgets.RadioButtons(options="abc"), ipywidgets.Text("ab"),
])"""
ANIMATION = """from mlmap_core import Explorer, Handle, Scene

class Count(Scene):
    def setup(self, figure):
        self.ax = figure.subplots()
        self.label = figure.text(0.5, 0.5, "", animated=True)
    def draw(self, p):
        self.label.set_text(p.step)
    def describe(self, p):
        return f"Step {p.step}"
    def steps(self, p):
        return range(5000)
    def handles(self, p):
        return [Handle("x", self.ax, p.x, 0.5, lambda x, y: {"x": x})]

Explorer(Count(), step=0, x=0.5)"""
TALK = [
    text("# Title"),
    text("For reading only. " * 400, "skip"),
    SET_UP,
    text("## Steps"),
    text("First step", "fragment"),
    code("'taught' + ' code'"),
    text("Second step", "fragment"),
    text("## Explorer"),
    code("explore.mle_vs_map()"),
    text("## Controls"),
    code(CONTROLS, tags=["hide-input"]),
    text("## Animation"),
    code(ANIMATION, tags=["hide-input"]),
    text("## Question"),
    code("practice.question('four_heads')"),
    text("Also for reading only.", "skip"),
]
STEPS = [(1, 1), (2, 2), (2, 3), (2, 4), (3, 5), (4, 6), (5, 7), (6, 8)]


@pytest.fixture(scope="module")
def talk(chromium, server):
    with lab.open_cells(chromium, server, TALK, viewport=SMALL) as tab:
        tab.page.set_default_timeout(30_000)
        yield tab


@pytest.fixture
def show(talk):
    with presenting(talk):
        talk.page.keyboard.press("Home")
        yield talk


def press(tab, key, times=1):
    for _ in range(times):
        tab.page.keyboard.press(key)
    return position(tab)


def go_to(tab, heading):
    press(tab, "Home")
    for _ in STEPS:
        if tab.page.get_by_role("heading", name=heading).is_visible():
            assert inspect(tab).problems == []
            return
        press(tab, "PageDown")
    raise AssertionError(f"no slide is headed {heading}")


def shown(tab, selector):
    return tab.page.locator(f".mlmap-shown {selector}").locator("visible=true")


def paragraph(tab, words):
    return tab.page.locator("p", has_text=words)


def notebook(tab, expression):
    return tab.page.evaluate(f"jupyterapp.shell.currentWidget.content.{expression}")


def test_every_pair_of_keys_goes_through_the_same_steps_and_back(show):
    pairs = ["PageDown PageUp", "ArrowRight ArrowLeft", "ArrowDown ArrowUp", "Space Shift+Space"]
    for forward, back in map(str.split, pairs):
        assert [press(show, forward) for _ in STEPS] == [*STEPS[1:], STEPS[-1]]
        assert [press(show, back) for _ in STEPS] == [*STEPS[-2::-1], STEPS[0]]


def test_fragments_come_one_by_one_and_move_nothing(show):
    go_to(show, "Steps")
    first, second = (paragraph(show, f"{nth} step") for nth in ("First", "Second"))
    heading = show.page.get_by_role("heading", name="Steps")
    places = heading.bounding_box(), first.bounding_box()
    expect(first).to_be_hidden()
    press(show, "PageDown")
    expect(first).to_be_visible()
    expect(shown(show, ".cm-content")).to_have_text("'taught' + ' code'")
    expect(second).to_be_hidden()
    press(show, "PageDown")
    expect(second).to_be_visible()
    assert (heading.bounding_box(), first.bounding_box()) == places


def test_stray_clicks_and_keys_change_nothing(show):
    press(show, "PageDown", 3)
    sources = "widgets.map(cell => cell.model.sharedModel.getSource())"
    before = notebook(show, sources)
    paragraph(show, "First step").dblclick()
    show.page.locator(".jp-CodeCell.mlmap-shown .jp-InputArea").click()
    show.page.mouse.click(640, 600)
    for key in ["x", "a", "d", "d", "Enter", "1"]:
        press(show, key)
    assert notebook(show, "mode") == "command"
    assert notebook(show, sources) == before
    expect(paragraph(show, "Second step")).to_be_visible()
    assert press(show, "ArrowRight") == (3, 5)


def test_a_double_click_edits_code_and_escape_returns_to_the_show(show):
    press(show, "PageDown", 2)
    show.page.locator(".jp-CodeCell.mlmap-shown .jp-InputArea").dblclick()
    expect(shown(show, ".cm-content")).to_be_focused()
    assert press(show, "ArrowRight") == (2, 3)
    press(show, "Escape")
    expect(shown(show, ".cm-content")).not_to_be_focused()
    assert press(show, "ArrowRight") == (2, 4)


@pytest.mark.parametrize(
    ("heading", "selector", "read"),
    [
        ("Controls", "[role=slider]", "node => node.ariaValueNow"),
        ("Controls", "[type=radio]", "node => node.checked"),
        ("Controls", "[type=text]", "node => node.selectionStart"),
        ("Animation", ".mlmap-handle", "node => node.style.left"),
    ],
)
def test_arrows_work_a_focused_control_and_the_clicker_leaves_it(show, heading, selector, read):
    go_to(show, heading)
    here = position(show)
    control = shown(show, selector).first
    control.focus()
    before = control.evaluate(read)
    key = "ArrowLeft" if before == 2 else "ArrowRight"  # a cursor may be at the end of its text
    assert press(show, key) == here
    changed = f"([node, before]) => ({read})(node) !== before"
    show.page.wait_for_function(changed, arg=[control.element_handle(), before])
    moved = control.evaluate(read)
    for turn, back, distance in [("PageDown", "PageUp", 1), ("PageUp", "PageDown", -1)]:
        control.focus()
        assert press(show, turn)[1] == here[1] + distance
        press(show, back)
        inspect(show)
        assert control.evaluate(read) == moved


def test_saving_leaves_the_focus_on_a_control(show):
    go_to(show, "Controls")
    shown(show, "[role=slider]").focus()
    show.page.evaluate("jupyterapp.shell.currentWidget.model.dirty = true")
    show.command("docmanager:save")
    expect(shown(show, "[role=slider]")).to_be_focused()


def test_leaving_a_slide_pauses_its_animation(show):
    go_to(show, "Animation")
    pause = show.page.locator(".mlmap").get_by_role(
        "button", name="Pause", exact=True, include_hidden=True
    )
    show.page.get_by_role("button", name="Play", exact=True).click()
    expect(pause).to_have_count(1)
    press(show, "PageDown")
    assert pause.count() == 0


def test_only_teaching_code_is_shown(show):
    for heading in ["Title", "Explorer", "Controls", "Question"]:
        go_to(show, heading)
        assert show.page.locator(".jp-Notebook .cm-content:visible").count() == 0
        expect(paragraph(show, "For reading only. For")).to_be_hidden()


def test_the_picture_and_the_type_grow_with_the_screen(show):
    go_to(show, "Explorer")
    heights, type_sizes = [], []
    for width, height in [SMALL, LARGE, SMALL]:
        show.page.set_viewport_size({"width": width, "height": height})
        assert inspect(show).problems == []
        heights.append(shown(show, "canvas").bounding_box()["height"])
        explorer = shown(show, ".mlmap-explorer").bounding_box()
        assert explorer["y"] + explorer["height"] > 0.9 * height
        size = "node => parseFloat(getComputedStyle(node).fontSize)"
        type_sizes.append(shown(show, ".jp-RenderedMarkdown").evaluate(size))
    assert heights[1] > 1.45 * heights[0]
    assert type_sizes == pytest.approx([24, 36, 24], abs=0.1)


def test_escape_restores_the_notebook(talk):
    with presenting(talk):
        go_to(talk, "Explorer")
        with show_switched(talk):
            talk.page.keyboard.press("Escape")
    expect(talk.page.locator(".cm-line", has_text="explore.mle_vs_map()")).to_be_in_viewport()
    expect(talk.page.get_by_role("menubar")).to_be_visible()
    assert talk.page.locator(".mlmap-slides, .mlmap-on-slide, .mlmap-slide-footer").count() == 0
    assert talk.problems() == []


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
