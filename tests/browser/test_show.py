"""The show behaves as a presenter expects."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.slide_cells import LARGE, SET_UP, SMALL, code, text
from tools import lab
from tools.slides import inspect, position, presenting, show_switched, start_show, stop_show

CONTROLS = """ipywidgets.VBox([
    ipywidgets.IntSlider(5), ipywidgets.RadioButtons(options="abc"), ipywidgets.Text("ab"),
])"""
ANIMATION = """from mlmap_core import Explorer, Scene

class Count(Scene):
    def plot(self, p, figure):
        ax = figure.panel(xlim=(0, 1), ylim=(0, 1))
        ax.text(0.5, 0.7, str(p.step))
        ax.handle("x", p.x, 0.5, "x")
    def describe(self, p):
        return f"Step {p.step}"
    def steps(self, p):
        return range(5000)

Explorer(Count(), step=0, x=0.5)"""
PLAN = """| Part | Minutes |
|---|---|
| Opening | 2 |
| Steps | 10 |
| Explorer | 30 |
| Question | 8 |"""
TALK = [
    text("# Title"),
    text(PLAN, "skip"),
    text("For reading only. " * 400, "skip"),
    SET_UP,
    text("## Steps"),
    text("First step", "fragment"),
    code("z = 2.0 + 10\nz"),
    text("Second step. " + "Then $a + b = c + d = e + f$. " * 6, "fragment"),
    text(r"Say why $\zeta$ matters.", "skip"),
    text("## Explorer"),
    code("explore.mle_vs_map()"),
    text("### Controls"),
    code(CONTROLS, tags=["hide-input"]),
    text("### Animation"),
    code(ANIMATION, tags=["hide-input"]),
    text("## Question"),
    code("practice.question('four_heads')"),
    text("Also for reading only.", "skip"),
    code("explore.beta_prior()", "slide"),
    code("'last'", "slide", tags=["with-explorer"]),
]
HEADINGS = ["Title", "Steps", "Explorer", "Controls", "Animation", "Question"]
STEPS = [(1, 1), (2, 2), (2, 3), (2, 4), (3, 5), (4, 6), (5, 7), (6, 8), (7, 9), (8, 10)]


@pytest.fixture(scope="module")
def talk(chromium, server):
    with lab.open_cells(chromium, server, TALK, viewport=SMALL) as tab:
        tab.page.set_default_timeout(30_000)
        yield tab
        stop_show(tab)


@pytest.fixture
def show(talk):
    """At its first slide. Starting a show is slow, so one goes on until a test stops it."""
    start_show(talk)
    talk.page.evaluate("document.activeElement.blur()")
    talk.page.keyboard.press("Home")
    assert position(talk) == STEPS[0]
    return talk


def press(tab, key, times=1):
    for _ in range(times):
        tab.page.keyboard.press(key)
    return position(tab)


def go_to(tab, heading):
    go_to_number(tab, HEADINGS.index(heading) + 1)
    slide = inspect(tab)
    assert (slide.heading, slide.problems) == (heading, [])


def go_to_number(tab, number):
    tab.page.keyboard.type(str(number))
    return press(tab, "Enter")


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
    expect(shown(show, ".cm-content")).to_contain_text("z = 2.0 + 10")
    expect(second).to_be_hidden()
    press(show, "PageDown")
    expect(second).to_be_visible()
    assert (heading.bounding_box(), first.bounding_box()) == places


def test_stray_clicks_and_keys_change_nothing(show):
    press(show, "PageDown", 3)
    sources = "widgets.map(cell => cell.model.sharedModel.getSource())"
    before = notebook(show, sources)
    paragraph(show, "First step").click()
    show.page.locator(".jp-CodeCell.mlmap-shown .jp-InputArea").click()
    show.page.mouse.click(640, 600)
    for key in ["x", "a", "d", "d", "Enter", "1", "m"]:
        press(show, key)
    assert notebook(show, "mode") == "command"
    assert notebook(show, sources) == before
    expect(paragraph(show, "Second step")).to_be_visible()
    assert press(show, "ArrowRight") == (3, 5)


def double_click(tab, words):
    box = shown(tab, ".cm-line").get_by_text(words, exact=True).bounding_box()
    tab.page.mouse.dblclick(box["x"] + 3, box["y"] + box["height"] / 2)


def test_a_double_click_replaces_a_number_and_escape_returns_to_the_show(show):
    press(show, "PageDown", 2)
    for old, new, result in [("2.0", "5", "15"), ("5", "2.0", "12.0")]:
        double_click(show, old)
        show.page.keyboard.type(new)
        press(show, "Control+Enter")
        expect(shown(show, ".jp-OutputArea-output")).to_have_text(result)
    double_click(show, "z")
    expect(shown(show, ".cm-content")).to_be_focused()
    assert press(show, "ArrowRight") == (2, 3)
    press(show, "Escape")
    expect(shown(show, ".cm-content")).not_to_be_focused()
    assert press(show, "ArrowRight") == (2, 4)


def test_ctrl_enter_runs_the_newest_cell_and_tab_starts_from_it(show):
    runs = "widgets.find(cell => cell.model.sharedModel.source.startsWith('z =')).model"
    runs = f"jupyterapp.shell.currentWidget.content.{runs}.executionCount"
    before = show.page.evaluate(runs)
    press(show, "PageDown", 2)
    press(show, "Control+Enter")
    show.page.wait_for_function(f"{runs} > {before}")
    go_to(show, "Controls")
    press(show, "Tab")
    expect(show.page.locator(".jp-CodeCell.mlmap-shown :focus")).to_have_count(1)


def test_e_edits_the_call_of_an_explorer(show):
    go_to_number(show, 7)
    press(show, "E")
    show.page.keyboard.type("alpha=7")
    expect(shown(show, ".cm-content")).to_have_text("explore.beta_prior(alpha=7)")
    assert press(show, "Shift+Enter") == (7, 9)
    expect(shown(show, ".cm-content")).to_have_count(0)
    assert inspect(show).problems == []
    expect(shown(show, "[type=range]").first).to_have_attribute("aria-valuetext", "7.00")


def test_shift_enter_moves_on_and_adds_no_cell(show):
    assert press(show, "Shift+Enter") == (2, 2)
    press(show, "End")
    for key in ["Shift+Enter", "Alt+Enter"]:
        assert press(show, key) == STEPS[-1]
    assert notebook(show, "widgets.length") == len(TALK)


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


@pytest.mark.parametrize(
    ("heading", "selector"),
    [
        ("Explorer", "[type=range]"),
        ("Explorer", "select"),
        ("Controls", "[role=slider]"),
        ("Controls", "[type=radio]"),
        ("Animation", ".mlmap-handle"),
        ("Animation", ".mlmap-player [type=range]"),
    ],
)
def test_after_the_pointer_arrows_turn_the_slide_and_after_tab_they_do_not(show, heading, selector):
    go_to(show, heading)
    here = position(show)
    control = shown(show, selector).first
    for tabs_back in [False, True]:
        control.click()
        if selector == "select":
            press(show, "Enter")  # closes its list
        expect(control).to_be_focused()
        if tabs_back:
            press(show, "Tab")
            press(show, "Shift+Tab")
            assert press(show, "ArrowRight") == here
        else:
            assert press(show, "ArrowRight")[1] == here[1] + 1
            press(show, "ArrowLeft")


def test_a_clicked_text_box_keeps_the_arrows_until_enter(show):
    go_to(show, "Controls")
    shown(show, "[type=text]").click()
    assert press(show, "ArrowRight") == (4, 6)
    press(show, "Enter")
    assert press(show, "ArrowRight") == (5, 7)


def test_saving_leaves_the_focus_on_a_control_only_because_of_our_patch(show):
    """If the second half fails, jupyterlab-slideshow has changed: remove the patch in screen.js."""
    go_to(show, "Controls")
    slider = shown(show, "[role=slider]")
    slider.focus()

    def save():
        show.page.evaluate("jupyterapp.shell.currentWidget.model.dirty = true")
        show.command("docmanager:save")

    save()
    expect(slider).to_be_focused()
    notebook(show, "widgets.forEach(cell => delete cell.node.focus)")
    save()
    expect(slider).not_to_be_focused()
    stop_show(show)  # the next one is patched again


def is_black(tab):
    return tab.page.locator(".mlmap-blank").count() == 1


def test_b_and_the_full_stop_blank_the_screen_even_in_a_poll(show):
    go_to(show, "Question")
    shown(show, "button:text('Show of hands')").click()
    count = shown(show, ".mlmap-count").first
    count.fill("8")
    for target in [count, shown(show, ".mlmap-option").first]:
        target.focus()
        for key in ["b", "B", "."]:
            press(show, key)
            assert is_black(show)
            assert press(show, "PageDown") == (6, 8)
            assert not is_black(show)
    expect(count).to_have_value("8")
    expect(shown(show, ".mlmap-option[aria-pressed=true]")).to_have_count(0)


def test_capital_f_fills_the_screen(show):
    for expected in ["document.fullscreenElement", "!document.fullscreenElement"]:
        press(show, "F")
        show.page.wait_for_function(expected)


def test_a_number_goes_to_its_slide_and_r_returns(show):
    assert go_to_number(show, 2) == (2, 2)  # a later slide comes step by step
    assert go_to_number(show, 5) == (5, 7)
    press(show, "PageDown")
    assert go_to_number(show, 3) == (3, 5)
    assert go_to_number(show, 2) == (2, 4)  # an earlier one comes whole
    press(show, "PageUp")
    assert press(show, "r") == (6, 8)
    assert press(show, "R") == (2, 3)
    show.page.keyboard.type("99")
    expect(show.page.locator(".mlmap-slide-footer output")).to_have_text("No slide 99")
    assert press(show, "Enter") == (2, 3)


def test_the_overview_goes_to_a_slide_and_leaves_out_a_part(show):
    overview = show.page.get_by_role("dialog", name="Overview")
    press(show, "o")
    expect(overview.get_by_role("status")).to_have_text("8 slides, 50 minutes")
    overview.get_by_role("button", name="4 Controls").click()
    assert position(show) == (4, 6)
    press(show, "o")
    overview.get_by_label("Include Explorer").uncheck()
    expect(overview.get_by_role("status")).to_have_text("5 slides, 20 minutes")
    assert press(show, "Escape") == (2, 4)
    assert press(show, "PageDown") == (3, 5)
    expect(shown(show, "h2")).to_contain_text("Question")
    tags = "widgets.flatMap(cell => cell.model.getMetadata('tags') ?? [])"
    assert "leave-out" in notebook(show, tags)
    press(show, "o")
    overview.get_by_label("Include Explorer").check()
    assert press(show, "o") == (6, 8)
    assert "leave-out" not in notebook(show, tags)


def test_the_presenters_window(show):
    with show.page.expect_popup() as opened:
        press(show, "s")
    window = opened.value
    window.get_by_role("button", name="Reset the clock").click()
    window.keyboard.press("ArrowRight")
    assert position(show) == (2, 2)
    press(show, "PageDown")
    expect(window.locator(".mlmap-place")).to_have_text("Slide 2 of 8, step 2 of 3")
    expect(window.locator(".mlmap-notes")).to_contain_text("Say why")
    expect(window.locator(".mlmap-notes mjx-container")).to_be_visible()
    expect(window.locator(".mlmap-preview h2")).to_contain_text("Explorer")
    expect(window.locator(".mlmap-preview img")).to_be_visible()
    show.page.evaluate("{ const now = Date.now; Date.now = () => now() + 15 * 60_000; }")
    expect(window.locator(".mlmap-pace")).to_contain_text("3 min behind")
    expect(window.get_by_role("timer")).to_contain_text("15:")
    window.keyboard.press("o")
    assert show.page.get_by_role("dialog").count() == 0
    window.get_by_role("button", name="5 Animation").click()
    assert position(show) == (5, 7)
    window.keyboard.press("b")
    assert is_black(show)
    with window.expect_event("close"), show_switched(show):
        show.command("deck:stop")


def test_a_slide_can_keep_the_picture_of_the_explorer_before_it(show):
    press(show, "End")
    assert inspect(show).problems == []
    expect(shown(show, ".mlmap-picture")).to_be_in_viewport(ratio=1)
    expect(shown(show, ".mlmap-explorer [type=range]")).to_have_count(0)
    expect(shown(show, ".cm-content")).to_have_text("'last'")


def test_text_grows_on_a_square_screen_and_no_formula_breaks(show):
    press(show, "PageDown", 3)
    show.page.set_viewport_size({"width": 1024, "height": 768})
    try:
        assert inspect(show).problems == []
        expect(paragraph(show, "Second step")).to_have_css("font-size", re.compile(r"^25\.6"))
        heights = "nodes => nodes.map(node => node.getBoundingClientRect().height)"
        formulas = shown(show, "mjx-container").evaluate_all(heights)
        assert len(formulas) == 6
        last = paragraph(show, "Second step").bounding_box()
        assert last["y"] + last["height"] > 0.6 * 768
        assert max(formulas) < 1.9 * 25.6 < paragraph(show, "Second step").bounding_box()["height"]
    finally:
        show.page.set_viewport_size({"width": SMALL[0], "height": SMALL[1]})


def test_ticking_a_tag_sets_the_slide_type(talk):
    stop_show(talk)
    talk.page.evaluate("""() => {
      const {model} = jupyterapp.shell.currentWidget;
      model.sharedModel.insertCell(1, {cell_type: 'markdown', source: 'New'});
      model.cells.get(1).setMetadata('tags', ['slide']);
    }""")
    slide_type = "widgets[1].model.getMetadata('slideshow').slide_type"
    assert notebook(talk, slide_type) == "slide"
    with presenting(talk):
        press(talk, "Home")
        assert press(talk, "PageDown") == (2, 2)
        expect(shown(talk, "p")).to_have_text("New")
    notebook(talk, "widgets[1].model.setMetadata('tags', [])")
    assert notebook(talk, slide_type) == "skip"
    notebook(talk, "model.sharedModel.deleteCell(1)")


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


def test_escape_restores_the_notebook_at_the_slide(talk, show):
    go_to(show, "Explorer")
    with show_switched(show):
        show.page.keyboard.press("Escape")
    expect(talk.page.locator(".jp-Cell.jp-mod-active:focus")).to_contain_text("mle_vs_map()")
    expect(talk.page.locator(".cm-line", has_text="explore.mle_vs_map()")).to_be_in_viewport()
    expect(talk.page.get_by_role("menubar")).to_be_visible()
    assert talk.page.locator(".mlmap-slides, .mlmap-on-slide, .mlmap-slide-footer").count() == 0
    assert talk.problems() == []
