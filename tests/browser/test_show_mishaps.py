"""A show survives what goes wrong in a lecture."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.slide_cells import SMALL, code, text
from tools import lab
from tools.slides import inspect, position, presenting, show_switched

TALK = [
    text("# Title"),
    code("from mlmap_core import practice", "skip"),
    text("## Second"),
    code("practice.question('four_heads')", "fragment"),
    text("## Last"),
]
PATIENT = {"timeout": 1000 * lab.TIMEOUT_SECONDS}


def kernel_request(tab, server, method, action=""):
    """Ask the server as another program would, without the page's knowledge."""
    kernel = tab.page.evaluate(f"{lab.SESSION}.kernel.id")
    assert tab.page.request.fetch(server.url(f"api/kernels/{kernel}{action}"), method=method).ok


def crash(tab, server):
    tab.page.evaluate(
        f"void {lab.SESSION}.kernel.requestExecute({{code: 'import os; os._exit(1)'}})"
    )


def restart_from_outside(tab, server):
    kernel_request(tab, server, "POST", "/restart")


def shut_down_from_outside(tab, server):
    kernel_request(tab, server, "DELETE")


def mend(tab, label):
    news = tab.page.locator(".mlmap-recovery")
    news.get_by_role("button", name=label).click()
    expect(news).to_have_attribute("aria-busy", "true")
    expect(news).to_be_hidden(**PATIENT)


def test_one_button_brings_back_a_show_that_lost_its_kernel(open_cells, server):
    tab = open_cells(TALK, run=False, viewport=SMALL)
    with presenting(tab):
        for key in ["PageDown", "PageDown"]:
            tab.page.keyboard.press(key)
        mend(tab, "Run all")
        assert inspect(tab).problems == []
        for mishap in [crash, restart_from_outside, shut_down_from_outside]:
            mishap(tab, server)
            button = tab.page.get_by_role("button", name="Bring the show back")
            expect(button, mishap.__name__).to_be_visible(**PATIENT)
            expect(tab.page.get_by_text("Run this cell again")).to_be_hidden()
            tab.page.keyboard.press("Control+Enter")
            expect(button).to_be_focused()
            mend(tab, "Bring the show back")
            assert position(tab) == (2, 3)
            assert inspect(tab).problems == [], mishap.__name__
            tab.page.keyboard.press("ArrowRight")
            assert position(tab) == (3, 4)
            tab.page.keyboard.press("ArrowLeft")
        assert inspect(tab, answer=True).problems == []


def test_a_reload_resumes_the_show_and_a_new_tab_does_not(chromium, server):
    with lab.open_cells(chromium, server, TALK, viewport=SMALL) as tab:
        tab.page.set_default_timeout(90_000)
        tab.command("docmanager:save")

        def setting_taken_back(response):
            return "slideshow" in response.url and "false" in (response.request.post_data or "")

        with tab.page.expect_response(setting_taken_back):
            tab.command("deck:toggle")
        with tab.page.expect_popup() as opened:
            for key in ["PageDown", "PageDown", "s"]:
                tab.page.keyboard.press(key)
        with tab.page.expect_response(setting_taken_back):
            tab.reload()
        tab.page.wait_for_selector(".mlmap-slide-footer")
        assert inspect(tab).problems == []
        assert position(tab) == (2, 3)
        expect(tab.page.locator(".mlmap-recovery")).to_be_hidden()
        opened.value.keyboard.press("ArrowRight")
        expect(opened.value.locator(".mlmap-place")).to_have_text("Slide 3 of 3")

    with lab.open_cells(chromium, server, TALK, run=False) as tab:
        assert tab.page.evaluate("document.body.dataset.jpDeckMode") is None
        expect(tab.page.get_by_role("menubar")).to_be_visible()


def close_notebook(tab):
    tab.page.evaluate(f"""async () => {{
      await {lab.SESSION}.shutdown();
      jupyterapp.shell.currentWidget.dispose();
    }}""")


def test_closing_the_notebook_ends_its_show(open_cells):
    tab = open_cells(TALK, run=False)
    with presenting(tab):
        tab.page.wait_for_selector(".mlmap-slide-footer")
        with show_switched(tab):
            close_notebook(tab)
    tab.command("docmanager:open", path=tab.path.name)
    tab.wait_until_idle()
    assert tab.page.locator(".jp-Deck").count() == 0


COUNT_RUNS = "import mlmap_core\nruns = globals().get('runs', 0) + 1"
SLOW_FILE = r"api/contents/.*content=1", ".jp-NotebookPanel"
SLOW_KERNEL = r"api/sessions\?", ".jp-CodeCell"


def open_and_run_all_too_early(tab, name, slow, visible):
    """Returns the list of the page's requests for a new kernel, which may still grow."""
    held, starts = [], []

    def note_start(request):
        if request.method == "POST" and "api/sessions?" in request.url:
            starts.append(request)

    tab.page.on("request", note_start)
    tab.page.route(re.compile(slow), lambda route: held.append(route))
    try:
        with tab.page.expect_request(re.compile(slow)):
            tab.page.evaluate(
                f"void jupyterapp.commands.execute('docmanager:open', {{path: '{name}'}})"
            )
        tab.page.wait_for_selector(visible)
        tab.page.wait_for_function("jupyterapp.commands.isEnabled('runmenu:run-all')")
        tab.page.evaluate("void jupyterapp.commands.execute('runmenu:run-all')")
        assert tab.page.evaluate(f"!{lab.SESSION}?.kernel")
    finally:
        tab.page.route(re.compile(slow), lambda route: route.continue_())
        for route in held:
            route.continue_()
            route.request.response()  # one by one, so that every run sees the same order
        tab.page.unroute_all(behavior="ignoreErrors")
    return starts


@pytest.mark.parametrize("delay", [SLOW_FILE, SLOW_KERNEL], ids=["file", "kernel"])
def test_run_all_waits_for_the_file_and_the_kernel(open_cells, server, delay):
    tab = open_cells([""], run=False)
    close_notebook(tab)
    starts = open_and_run_all_too_early(tab, lab.write_cells(server, [COUNT_RUNS, "runs"]), *delay)
    expect(tab.page.locator(".jp-OutputArea-output")).to_have_text("1", **PATIENT)
    expect(tab.page.locator(".jp-InputPrompt")).to_have_text(["[1]:", "[2]:"])
    expect(tab.page.locator(".jp-Dialog")).to_have_count(0)
    assert len(starts) == 1


def test_an_early_run_all_keeps_the_kernel_that_is_running(open_cells):
    tab = open_cells([COUNT_RUNS, "runs"])
    tab.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    starts = open_and_run_all_too_early(tab, tab.path.name, *SLOW_KERNEL)
    tab.page.wait_for_selector(".jp-OutputArea-output")
    assert starts == []
    expect(tab.page.locator(".jp-OutputArea-output")).to_have_text("2")


def test_after_the_kernel_is_shut_down_a_run_starts_another(open_cells):
    tab = open_cells([COUNT_RUNS], run=False)
    tab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    tab.run_all()
    expect(tab.page.locator(".jp-InputPrompt")).to_have_text("[1]:")


# The second key comes before the next frame's other work, as it may when a clicker is held down.
PASS_THROUGH_JS = """async key => {
  for (let presses = 0; presses < 2; presses++) {
    await new Promise(requestAnimationFrame);
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  }
  await new Promise(requestAnimationFrame);
}"""


def test_an_explorer_fits_its_slide_after_it_was_passed_in_one_frame(open_cells):
    explorer = code("from mlmap_core import explore\nexplore.beta_prior()", "slide")
    tab = open_cells([text("# Title"), explorer, text("## Last")], viewport=SMALL)
    tab.page.wait_for_selector(".mlmap-picture[style*='--fitted-width']")
    with presenting(tab):
        inspect(tab)
        for key, end in [("PageDown", (3, 3)), ("PageUp", (1, 1))]:
            tab.page.evaluate(PASS_THROUGH_JS, key)
            assert position(tab) == end
            expect(tab.page.locator(".mlmap-picture")).to_have_attribute("aria-busy", "false")
        tab.page.keyboard.press("PageDown")
        assert inspect(tab).problems == []
