"""Explorers in real JupyterLab and Chromium: the pixels and the readout follow the user's hand."""

import base64
import io
import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from mlmap_core import explore
from tests.browser.pictures import difference
from tools import lab

expect.set_options(timeout=60_000)
IMPORT = "from mlmap_core import explore\n"
LIVE = '[data-mlmap="live"]'


@pytest.fixture(scope="module")
def shared_tab(chromium, server):
    with lab.open_cells(chromium, server, ["", ""], pixel_ratio=1.5, touch=True) as tab:
        yield tab


@pytest.fixture
def show(shared_tab):
    """Run code in the first cell of a notebook that stays open, and return its explorer."""

    def run(code):
        run_cell(shared_tab, 0, IMPORT + code)
        shared_tab.page.locator(LIVE).first.wait_for()  # a handle would keep it in memory
        return shared_tab.page.locator(".mlmap-explorer").first

    yield run
    assert shared_tab.page_errors == shared_tab.outside_requests == []


def run_cell(tab, index, code, wait=True):
    tab.page.evaluate(
        """([index, code, wait]) => {
          const notebook = jupyterapp.shell.currentWidget.content;
          notebook.widgets[index].model.sharedModel.setSource(code);
          notebook.activeCellIndex = index;
          const running = jupyterapp.commands.execute('notebook:run-cell').then(() => 0);
          return wait ? running : 0;
        }""",
        [index, code, wait],
    )


def settle(explorer):
    """Wait until the kernel has answered everything, and the picture has stopped changing."""
    explorer.locator("canvas").evaluate("""async canvas => {
      const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
      for (let before, i = 0; i < 200; i++) {
        await kernel.requestKernelInfo();
        const now = canvas.toDataURL();
        if (now === before && !canvas.closest('[aria-busy=true]')) return;
        before = now;
        await new Promise(resolve => setTimeout(resolve, 100));
      }
      throw new Error('The picture never came to rest.');
    }""")


def pixels(explorer):
    url = explorer.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")


def assert_shows_its_call(explorer):
    """The pixels and the sentence are those of a fresh explorer made by the call on display."""
    settle(explorer)
    fresh = eval(explorer.locator(".mlmap-call").text_content())
    assert difference(pixels(explorer), fresh) < 90
    assert explorer.locator(".mlmap-sentence").text_content() in fresh.readout
    return fresh.params


def printed(tab, expression):
    run_cell(tab, 1, f"print('value:', {expression})")
    return tab.page.locator(".jp-OutputArea pre", has_text="value:").inner_text()[7:].strip()


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(locator, right, down=0):
    mouse, (x, y) = locator.page.mouse, centre(locator)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + right, y + down, steps=25)
    mouse.up()


def slide(slider, share):
    """Drag a slider from its left end to this share of its length."""
    slider.scroll_into_view_if_needed()
    mouse, box = slider.page.mouse, slider.bounding_box()
    mouse.move(box["x"] + 8, y := box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] + share * box["width"], y, steps=15)
    mouse.up()


def test_a_slider_drag_ends_on_the_right_frame_and_nothing_moves(show, shared_tab):
    explorer = show("shown = explore.mle_vs_map(beta=9.25); shown")
    place = explorer.locator("canvas").bounding_box()
    slider = explorer.get_by_role("slider", name="prior α")
    slide(slider, 0.6)
    params = assert_shows_its_call(explorer)
    assert params.alpha == float(slider.get_attribute("aria-valuetext")) > 5
    assert params.beta == 9.25  # between two positions of its slider, and left so
    expect(explorer.get_by_label("prior β, as a number")).to_have_value("9.25")
    assert explorer.locator("canvas").bounding_box() == place
    assert f"{(5 + params.alpha) / (17.25 + params.alpha):.4f}" in explorer.get_by_role(
        "img"
    ).get_attribute("aria-label")
    assert printed(shared_tab, "shown.params") == repr(params)
    nearby = explore.mle_vs_map(alpha=params.alpha + 0.5, beta=9.25)
    assert difference(pixels(explorer), nearby) > 90


COUNTING = """
from mlmap_core.explore.explorer import widget_of
shown, asked = explore.mle_vs_map(), []
widget_of(shown).on_msg(lambda _, request, __: asked.append(request["kind"]))
shown"""


def test_frames_fetched_ahead_show_while_the_kernel_is_busy(show, shared_tab, tmp_path):
    explorer, flag = show(COUNTING), tmp_path / "dragged"
    slider, page = explorer.get_by_role("slider", name="heads"), explorer.page
    assert printed(shared_tab, "'ahead' in asked") == "False"
    slider.hover()
    counts = ["", "0"]
    while counts[-1] == "0" or len(set(counts[-3:])) > 1:  # fetching ends by itself
        counts.append(printed(shared_tab, "asked.count('ahead')"))
        page.mouse.move(0, 0)
        slider.hover()
        page.wait_for_timeout(400)
        assert len(counts) < 60
    assert printed(shared_tab, "shown.params.heads") == "6"

    busy = f"import os, time\nwhile not os.path.exists({str(flag)!r}): time.sleep(0.05)"
    run_cell(shared_tab, 1, busy, wait=False)
    try:
        slide(slider, 1.2)
        expect(explorer.locator(".mlmap-sentence")).to_contain_text("50 heads and 4 tails")
        assert difference(pixels(explorer), explore.mle_vs_map(heads=50)) < 90
    finally:
        flag.touch()
    assert assert_shows_its_call(explorer).heads == 50
    assert printed(shared_tab, "shown.params.heads") == "50"

    explorer.get_by_role("slider", name="tails").press("ArrowRight")
    slider.press("ArrowLeft")  # its frames were made for four tails
    params = assert_shows_its_call(explorer)
    assert (params.heads, params.tails) == (49, 5)


def test_typed_numbers_take_effect_or_get_a_message(show):
    explorer = show("explore.mle_vs_map(heads=0, tails=0, beta=1)")
    for name, label, typed in [
        ("alpha", "prior α", "0.99"),
        ("alpha", "prior α", "1/2"),
        ("alpha", "prior α", "1,5"),
        ("heads", "heads N₁", "120"),
    ]:
        box = explorer.get_by_label(f"{label}, as a number")
        box.fill(typed)
        box.press("Shift+Enter" if name == "heads" else "Enter")
        assert assert_shows_its_call(explorer)[name] == eval(typed.replace(",", "."))
    box.fill("-3")
    box.press("Tab")
    expect(explorer.get_by_role("alert")).to_contain_text("from 0 to 1,000,000, not -3")
    expect(box).to_have_value("120")


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_plain_keys_go_to_the_control_and_shortcuts_to_jupyter(open_cells, app):
    cells = [IMPORT + "explore.descent()", "print('second')"]
    tab = open_cells(cells, **({"app": app} if app == "notebook" else {}))
    explorer, page = tab.page.locator(".mlmap-explorer"), tab.page
    page.wait_for_selector(LIVE)
    menu = explorer.get_by_role("combobox", name="Preset")
    for key in ("m", "r", "ArrowDown"):
        menu.press(key)
    expect(menu).to_have_value("A good step")
    expect(page.locator(".jp-CodeCell")).to_have_count(2)
    explorer.get_by_role("slider", name="step size").press("ArrowRight")
    expect(explorer.locator(".mlmap-call")).to_contain_text("learning_rate=1.06")

    executed = "jupyterapp.commands.commandExecuted.connect((_, {id}) => ran.push(id))"
    page.evaluate(f"window.ran = []; {executed}")
    for control in (
        explorer.locator(".mlmap-handle"),
        explorer.get_by_role("button", name="Step back"),
    ):
        control.click()
        page.evaluate("ran.length = 0")
        page.keyboard.press("Control+s")
        page.wait_for_function("ran.includes('docmanager:save')")
    page.keyboard.press("Shift+Enter")
    page.wait_for_function("ran.includes('notebook:run-cell-and-select-next')")
    assert tab.problems() == []


def test_a_handle_follows_the_mouse_a_finger_and_the_keys(show):
    explorer = show("explore.beta_prior()")
    handle, page = explorer.locator(".mlmap-handle"), explorer.page
    x, y = centre(handle)
    drag(handle, 60, -40)
    dragged = assert_shows_its_call(explorer)
    assert centre(handle) == pytest.approx((x + 60, y - 40), abs=4)
    assert dragged.alpha > 2 and dragged.beta > 2

    touch = page.context.new_cdp_session(page)
    for kind, shift in [("touchStart", 0), ("touchMove", 30), ("touchMove", 90)]:
        points = [{"x": x + 60, "y": y - 40 + shift}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    touched = assert_shows_its_call(explorer)
    assert touched.beta < 2

    handle.press("ArrowLeft")
    assert assert_shows_its_call(explorer).alpha < touched.alpha


def test_a_handle_stays_under_the_pointer_while_the_kernel_is_behind(show, shared_tab):
    explorer = show("explore.beta_prior()")
    handle, page = explorer.locator(".mlmap-handle"), explorer.page
    (x, y), before = centre(handle), pixels(explorer)
    socket = f"{lab.SESSION}.kernel._ws"
    page.evaluate(f"() => {{ window.held = []; ({socket}).send = (data) => held.push(data); }}")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 50, y - 30, steps=5)
    page.mouse.up()
    assert centre(handle) == pytest.approx((x + 50, y - 30), abs=1)
    assert pixels(explorer) == before
    page.evaluate(f"delete {socket}.send; for (const data of held) {socket}.send(data)")
    assert assert_shows_its_call(explorer).alpha > 2
    expect(explorer.locator(".mlmap-following")).to_have_count(0)


def test_a_canvas_that_the_browser_has_blanked_is_painted_again(show):
    explorer = show("explore.beta_prior()")
    explorer.locator("canvas").evaluate("""canvas => {
      canvas.getContext('2d').reset();
      canvas.dispatchEvent(new Event('contextrestored'));
    }""")
    assert_shows_its_call(explorer)


def test_the_tabs_busy_icon_ends_once_a_drag_has(show, shared_tab):
    explorer = show("explore.beta_prior()")
    drag(explorer.locator(".mlmap-handle"), 50)
    settle(explorer)
    shared_tab.page.wait_for_function("!jupyterapp.status.isBusy")


def test_dragging_a_class_arrow_moves_the_regions(show):
    explorer = show("explore.softmax_weights()")
    drag(explorer.locator(".mlmap-handle").first, -30, 30)
    assert assert_shows_its_call(explorer) != explore.softmax_weights().params


def test_play_pause_step_scrub_and_a_change_in_mid_play(show):
    explorer = show("explore.softmax_descent()")
    position, button = explorer.locator(".mlmap-position"), explorer.get_by_role
    assert assert_shows_its_call(explorer).step == 0  # nothing plays unasked

    button("combobox", name="Speed").select_option("0.25")
    button("button", name="Play").press("Enter")
    expect(position).not_to_have_text(re.compile(r"step \d of"))
    explorer.get_by_role("slider").first.press("ArrowRight")
    expect(explorer.locator(".mlmap-call")).to_contain_text("learning_rate")
    changed_at = position.text_content()
    expect(position).not_to_have_text(changed_at)
    button("button", name="Pause").click()
    paused_at = position.text_content()
    paused = assert_shows_its_call(explorer)
    assert position.text_content() == paused_at
    assert paused_at.startswith(f"step {paused.step} of")

    button("button", name="Step back").click()
    assert 0 < assert_shows_its_call(explorer).step < paused.step
    button("slider", name="Position in the animation").press("End")
    expect(position).to_have_text(re.compile(r"step ([\d,]+) of \1$"))
    assert_shows_its_call(explorer)


def test_downloads_and_the_call(show):
    explorer = show("explore.coin_stream(n=30, seed=5)")
    explorer.get_by_role("button", name="Show the call").click()
    expect(explorer.get_by_text("explore.coin_stream(n=30, seed=5)")).to_be_visible()
    for kind in ("PNG", "GIF"):
        with explorer.page.expect_download() as download:
            explorer.get_by_role("button", name=kind).press("Enter")
            if kind == "GIF":
                expect(explorer.get_by_role("progressbar")).to_be_visible()
        expect(explorer.get_by_role("button", name=kind)).to_be_focused()
        assert download.value.suggested_filename == f"coin_stream.{kind.lower()}"
        with Image.open(download.value.path()) as image:
            assert (image.format, image.n_frames > 1) == (kind, kind == "GIF")


def test_bad_tosses_show_an_error_as_text_and_stay_in_the_box(show):
    explorer = show("explore.mle_vs_map()")
    box = explorer.get_by_label("or type")
    box.fill("<b>HX</b>")
    box.press("Enter")
    expect(explorer.get_by_role("alert")).to_contain_text("Cannot read '<b>HX</b>' as tosses")
    expect(box).to_have_value("<b>HX</b>")
    typed, error = box.bounding_box(), explorer.get_by_role("alert").bounding_box()
    assert 0 <= error["y"] - typed["y"] - typed["height"] < 10
    assert error["x"] <= typed["x"] < error["x"] + error["width"]
    box.fill("600 heads 400 tails")
    box.press("Shift+Enter")
    expect(explorer.get_by_role("alert")).to_be_hidden()
    params = assert_shows_its_call(explorer)
    assert (params.heads, params.tails) == (600, 400)


def test_an_error_goes_when_the_last_good_tosses_are_entered_again(show):
    explorer = show("explore.likelihood()")
    box, alert = explorer.get_by_label("or type"), explorer.get_by_role("alert")
    for typed in ("HHTH", "HHTHG", "HHTH"):
        box.fill(typed)
        box.press("Enter")
        settle(explorer)
        expect(alert).to_be_visible(visible=typed == "HHTHG")


def test_a_slider_dragged_in_mid_play_keeps_the_step_and_plays_on(show):
    explorer = show("explore.descent(step=15)")
    slider, position = (
        explorer.get_by_role("slider", name="step size"),
        explorer.locator(".mlmap-position"),
    )
    explorer.get_by_role("combobox", name="Speed").select_option("0.25")
    explorer.get_by_role("button", name="Play").click()
    mouse, (x, y) = explorer.page.mouse, centre(slider)
    mouse.move(x + 4, y)
    mouse.down()
    mouse.move(x + 16, y)
    settle(explorer)
    held_at = position.text_content().split()[1]
    for right in (45, 60, -10):
        mouse.move(x + right, y, steps=4)
        settle(explorer)
    assert position.text_content().split()[1] == held_at
    mouse.up()
    expect(position).not_to_contain_text(f"step {held_at} of")


def test_two_views_agree_and_running_again_leaks_nothing(show, shared_tab):
    count = "import ipywidgets; print('open:', len(ipywidgets.widgets.widget._instances))"
    counts = set()
    for _ in range(3):
        explorer = show("twice = explore.mle_vs_map(); display(twice); twice")
        run_cell(shared_tab, 1, count)
        counts.add(shared_tab.page.locator(".jp-OutputArea pre", has_text="open:").inner_text())
    assert len(counts) == 1
    views = shared_tab.page.locator(".mlmap-explorer")
    expect(views).to_have_count(2)
    slide(explorer.get_by_role("slider", name="heads"), 0.5)
    params = assert_shows_its_call(explorer)
    assert params.heads > 6
    views.last.scroll_into_view_if_needed()
    assert assert_shows_its_call(views.last) == params


def test_the_page_forgets_an_explorer_whose_cell_is_run_again(show, shared_tab):
    page = shared_tab.page
    page.evaluate("window.views = []")
    for _ in range(4):
        show("explore.mle_vs_map()")
        page.evaluate("views.push(new WeakRef(document.querySelector('.mlmap-view')))")

    def kept():
        page.wait_for_timeout(500)  # anywidget holds a new widget for two seconds
        page.request_gc()
        return page.evaluate("views.slice(0, -1).filter((view) => view.deref()).length")

    assert any(kept() == 0 for _ in range(20))


def test_dragging_while_another_thread_draws_is_safe(show, shared_tab):
    """Some versions of Jupyter run callbacks beside a running cell, as this thread does."""
    explorer = show(r"""
import concurrent.futures, matplotlib.figure
shown, other = explore.mle_vs_map(), explore.beta_prior()

def draw_until_dragged(drawn=0):
    while shown.params.heads < 50 and shown.comm:
        drawn += 1
        figure = matplotlib.figure.Figure()
        figure.suptitle(rf"$\frac{{\mu}}{{{drawn}}}$")
        figure.draw_without_rendering()
        other.set(alpha=1 + drawn % 9)
    return drawn

drawing = concurrent.futures.ThreadPoolExecutor().submit(draw_until_dragged)
shown""")
    slide(explorer.get_by_role("slider", name="heads"), 1.2)
    expect(explorer.locator(".mlmap-call")).to_contain_text("heads=50")
    assert_shows_its_call(explorer)
    run_cell(shared_tab, 1, "print('drew', drawing.result() > 0)")
    expect(shared_tab.page.locator(".jp-OutputArea pre").last).to_have_text("drew True\n")
    assert shared_tab.problems() == []


# anywidget imports a widget's code from a URL that it makes. This makes the import slow.
STALL = """
const {createObjectURL} = URL, type = 'text/javascript';
const pause = 'await new Promise(resolve => setTimeout(resolve, 2200));';
URL.createObjectURL = blob =>
  createObjectURL(blob.type === type ? new Blob([pause, blob], {type}) : blob);
"""


def test_widgets_that_are_slow_to_start_still_answer(open_cells):
    question = "from mlmap_core import practice\npractice.question('four_heads')"
    tab = open_cells([IMPORT + "explore.mle_vs_map()", question], run=False, init_script=STALL)
    with tab.page.expect_event("pageerror", lambda error: error.message == lab.SLOW_START):
        tab.run_all()
    explorer = tab.page.locator(".mlmap-explorer")
    slide(explorer.get_by_role("slider", name="heads"), 1.2)
    expect(explorer.locator(".mlmap-call")).to_contain_text("heads=50")
    card = tab.page.locator(".mlmap-question")
    card.get_by_role("button", name="There is no estimate").click()
    card.page.keyboard.press("Enter")
    expect(card).to_contain_text("It is A.")


def assert_accessible_and_inside(tab):
    found = Axe().run(tab.page, context=".mlmap-explorer")
    assert found.violations_count == 0, found.generate_report()
    overflow = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
    assert tab.page.locator(".mlmap-explorer, .mlmap-control").evaluate_all(overflow) == []
    assert tab.problems() == []


@pytest.fixture(scope="module")
def every_explorer(chromium, server):
    shown = "".join(f"display(explore.{name}())\n" for name in explore.__all__)
    with lab.open_cells(chromium, server, [IMPORT + shown], viewport=(1400, 1024)) as tab:
        expect(tab.page.locator(LIVE)).to_have_count(len(explore.__all__))
        yield tab


def test_every_explorer_is_accessible_and_painted_as_agg_paints_it(every_explorer):
    tab = every_explorer
    for name, view in zip(explore.__all__, tab.page.locator(".mlmap-explorer").all(), strict=True):
        # Where a dashed curve comes in from outside its panel, Agg starts the dashes afresh.
        assert difference(pixels(view), getattr(explore, name)()) < 100, name
    assert_accessible_and_inside(tab)


MISFITS = """views => views.flatMap((view, number) => {
  const box = selector => view.querySelector(selector).getBoundingClientRect();
  const pane = view.closest('.jp-WindowedPanel-outer').clientHeight;
  const height = box('.mlmap-readout').bottom - box('.mlmap-inputs').top;
  const inches = view.querySelector('.mlmap-stacked') ? 4 : 8;
  const inputs = view.querySelector('.mlmap-inputs');
  const hides = inputs.scrollHeight > inputs.clientHeight + 1;
  const cut = [...view.querySelectorAll('.mlmap-value')].filter(b => b.scrollWidth > b.clientWidth);
  return [
    height > pane && `is ${height} px high in a pane of ${pane}`,
    box('.mlmap-picture').width / inches < 66 && 'has a picture too small to read',
    view.scrollWidth > view.clientWidth + 4 && 'is too wide',
    hides && !inputs.matches('.mlmap-scrolls') && 'hides controls with no sign of them',
    ...cut.map(({value}) => `cuts ${value}`),
  ].filter(Boolean).map(problem => [number, problem]);
})"""


def resize(tab, width, height):
    tab.page.set_viewport_size({"width": width, "height": height})
    stacked = len(explore.__all__) if width < 800 else 0
    expect(tab.page.locator(".mlmap-stacked")).to_have_count(stacked)
    tab.page.evaluate(
        "async () => { for (const _ of '123456') await new Promise(requestAnimationFrame) }"
    )


@pytest.mark.parametrize("window", [(1366, 768), (768, 1024), (390, 844)], ids=str)
def test_every_explorer_is_within_the_window(every_explorer, window):
    resize(every_explorer, *window)
    misfits = every_explorer.page.locator(".mlmap-view").evaluate_all(MISFITS)
    assert [f"{explore.__all__[number]} {problem}" for number, problem in misfits] == []


def test_on_a_phone_a_tap_enlarges_a_panel_whose_handle_then_works(every_explorer):
    resize(every_explorer, 390, 844)
    view = every_explorer.page.locator(".mlmap-view").nth(explore.__all__.index("descent"))
    expect(view.get_by_role("button", name="Enlarge")).to_have_count(2)
    expect(view.locator(".mlmap-handle")).to_have_count(0)
    view.get_by_role("button", name="Enlarge").first.click()
    x, y = centre(handle := view.locator(".mlmap-handle"))
    top = view.locator("canvas").bounding_box()["y"]
    drag(handle, 20, 15)
    settle(view)
    expect(view.locator(".mlmap-call")).to_contain_text("start")
    moved = view.locator("canvas").bounding_box()["y"] - top
    assert centre(handle) == pytest.approx((x + 20, y + 15 + moved), abs=4)


def test_a_sentence_that_grows_stays_in_the_window_and_controls_then_scroll(open_cells):
    scene = """import mlmap_core as mm
class Wordy(mm.Scene):
    words = mm.Slider("words", 0, 110)
    a = b = c = d = e = f = mm.Slider("other", 0, 9)
    def plot(self, p, figure): [ax.dot(p.words, 1) for ax in figure.panels(1, 1, 1)]
    def describe(self, p): return "word " * p.words
mm.Explorer(Wordy())"""
    view = open_cells([scene], viewport=(390, 844)).page.locator(".mlmap-view")
    expect(view.locator(f"{LIVE}.mlmap-stacked")).to_be_visible()
    expect(view.locator(".mlmap-inputs.mlmap-scrolls")).to_have_count(0)
    view.get_by_role("slider", name="words").press("End")
    expect(view.locator(".mlmap-inputs.mlmap-scrolls")).to_be_visible()
    assert view.evaluate_all(MISFITS) == []


def test_a_sliders_box_holds_its_number_and_a_list_shows_that_it_scrolls(show):
    explorer = show("""import mlmap_core as mm
from mlmap_course.your_own_data.checklist import Checklist
class Many(mm.Scene):
    w = mm.Slider("w", -1, 1, 0.01, default=-0.0860125)
    ticks = Checklist("ticks", [f"option {number}" for number in range(200)])
    def plot(self, p, figure): figure.panel().dot(p.w, 1)
    def describe(self, p): return ""
mm.Explorer(Many())""")
    assert explorer.locator(".mlmap-view").evaluate_all(MISFITS) == []
    ticks = explorer.locator(".mlmap-checklist")

    def shadows():
        shot = np.asarray(Image.open(io.BytesIO(ticks.screenshot())).convert("L"))
        return [bool(np.median(shot[row]) < 230) for row in (5, -7)]

    assert shadows() == [False, True]
    ticks.evaluate("list => { list.scrollTop = 1e6; }")
    assert shadows() == [True, False]


def test_on_a_dark_tablet_the_panels_stack_and_follow_the_theme(open_cells):
    shown = "".join(
        f"display(explore.{n}())\n" for n in ("softmax_descent", "likelihood", "workbench")
    )
    tab = open_cells([IMPORT + shown], viewport=(768, 1024), theme="dark", sidebar=True)
    expect(tab.page.locator(f"{LIVE}.mlmap-stacked")).to_have_count(3)
    first = tab.page.locator(".mlmap-explorer").first
    settle(first)
    dark = pixels(first)
    assert dark.height > dark.width > 270
    assert np.median(dark.convert("L")) < 40 and dark.convert("L").getextrema()[1] > 200
    assert_accessible_and_inside(tab)

    tab.page.emulate_media(color_scheme="light")
    tab.page.set_viewport_size({"width": 1400, "height": 1024})
    expect(tab.page.locator("body")).to_have_attribute("data-jp-theme-light", "true")
    expect(first.locator(".mlmap-stacked")).to_have_count(0)
    assert_shows_its_call(first)


def test_on_a_stock_server_it_works_and_outlives_its_kernel(chromium):
    with (
        lab.jupyter_lab(stock=True) as stock,
        lab.open_cells(chromium, stock, [IMPORT + "explore.mle_vs_map()"]) as tab,
    ):
        explorer, kernel = tab.page.locator(".mlmap-explorer"), f"{lab.SESSION}.kernel"
        notice = explorer.get_by_text("Run the cell again")
        tab.page.wait_for_selector(LIVE)

        # A lost connection: nothing gets through until the browser may connect again.
        tab.page.evaluate(f"""() => {{
          const kernel = {kernel};
          window.connect = kernel._createSocket;
          kernel._createSocket = () => {{}};
          kernel._ws.close(4000);
        }}""")
        expect(notice).to_be_visible()
        tab.page.evaluate(f"Object.assign({kernel}, {{_createSocket: connect}}).reconnect()")
        expect(notice).to_be_hidden()
        slide(explorer.get_by_role("slider", name="heads"), 0.5)
        assert assert_shows_its_call(explorer).heads > 6

        before = pixels(explorer)
        tab.page.evaluate(f"{kernel}.restart()")
        tab.wait_until_idle()
        expect(notice).to_be_visible()
        assert pixels(explorer) == before
        tab.run_all()
        tab.page.wait_for_selector(LIVE)
        expect(notice).to_be_hidden()
