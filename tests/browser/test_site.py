"""The sample course's site as a student uses it, under a path prefix."""

import contextlib
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tools.sample_course import PAGE, SECOND_PAGE

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll('body *:not(math *)')]
  .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.data?.trim()))
  .map(e => parseFloat(getComputedStyle(e).fontSize)))"""

STORE_AS_VERSION_1 = """() => {
  const { name, edition, prompt, options } = JSON.parse(widgets.textContent)[0].wording;
  const entry = { name, edition, prompt, options, votes: [{ unit: "count", values: [3, 5] }],
    first: { given: 0, correct: false }, latest: { given: 1, correct: true, feedback: "" } };
  localStorage.setItem("mlmap /courses/mlmap/1_walk three_strides", JSON.stringify([entry]));
}"""


@pytest.fixture
def visit(chromium, sample_site_url):
    """Opens a page. The test fails on any script error, and on any request outside the site."""
    problems = []

    def note_request(request):
        if not request.url.startswith((sample_site_url, "blob:", "data:")):
            problems.append(request.url)

    def open_page(name=PAGE, *, before=lambda page: None, **options):
        options = {"viewport": {"width": 1280, "height": 900}} | options
        page = contexts.enter_context(chromium.new_context(**options)).new_page()
        page.on("request", note_request)
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("console", lambda line: "Security" in line.text and problems.append(line.text))
        before(page)
        page.goto(sample_site_url + name)
        return page

    expect.set_options(timeout=20_000)
    with contextlib.ExitStack() as contexts:
        yield open_page
    expect.set_options(timeout=None)
    assert problems == []


def shows(page, *, start=1, stride=1, way=1, step=0, pushes=0, trail=True):
    """The readout and the controls all belong to this setting of the walk."""
    place = start + way * stride * step + pushes
    sentence = f"<b>Ann</b> is at {place} after {step} steps" + ", with a trail" * trail
    expect(page.locator(".mlmap-sentence")).to_have_text(sentence)
    expect(page.locator(".mlmap-numbers")).to_have_text(f"place {place}")
    expect(page.get_by_label("start, as a number")).to_have_value(str(start))
    expect(page.get_by_label("stride, as a number")).to_have_value(str(stride))
    expect(page.locator(".mlmap-error")).to_be_empty()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_question_explains_sets_its_explorer_and_is_remembered(visit):
    page = visit()
    choice, number = page.locator("#widget-0"), page.locator("#widget-2")
    choice.locator("button.mlmap-option").first.click()
    press(choice, "Commit")
    expect(choice).to_contain_text("Not A. That leaves out the start.")
    shows(page, start=4, stride=2, step=3)
    expect(choice).to_contain_text("The explorer below now shows this case.")
    press(page, "Step forward")
    expect(choice).to_contain_text("no longer shows this case")
    for typed, reply in [("half", "Type one number"), ("40%", "divides by the steps that are")]:
        number.get_by_role("textbox").fill(typed)
        number.get_by_role("textbox").press("Enter")
        expect(number).to_contain_text(reply)

    page.reload()
    expect(choice).to_contain_text("It is B. Four and three twos make ten.")
    expect(page.locator(".report")).to_contain_text("Questions answered: 2 of 2")
    shows(page)
    press(choice, "Set the explorer")
    shows(page, start=4, stride=2, step=3)


def test_frames_load_on_approach_and_a_lost_connection_is_named(visit):
    sweeps = []

    def watch(page):
        page.on("request", lambda request: "/frames/" in request.url and sweeps.append(request.url))

    page = visit(before=watch, viewport={"width": 1280, "height": 300})
    shows(page)
    assert len(sweeps) == 2  # the first frame, and the index of the rest
    with page.expect_request("**/frames/*"):
        page.locator("figure").scroll_into_view_if_needed()

    page.route("**/frames/*", lambda route: route.abort())
    page.get_by_label("Preset").select_option("Long strides")
    expect(page.locator(".mlmap-error")).to_contain_text("Check your connection")
    page.unroute("**/frames/*")
    page.get_by_label("Preset").select_option("Long strides")
    shows(page, stride=3)


def test_on_a_phone_a_finger_drags_and_everything_fits(visit):
    page = visit(**PHONE)
    shows(page)
    handle, finger = page.locator(".mlmap-handle"), page.context.new_cdp_session(page)
    expect(page.locator(".mlmap-stacked")).to_be_visible()
    handle.scroll_into_view_if_needed()
    x, y = middle(handle)
    for kind, places in [("Start", [x]), ("Move", [x + 40]), ("Move", [385]), ("End", [])]:
        points = [{"x": place, "y": y} for place in places]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    shows(page, start=4)
    assert page.locator(".formula").evaluate("e => e.scrollWidth <= e.clientWidth")

    for goes_to in ("Notes", "A walk"):
        assert page.evaluate("() => document.documentElement.scrollWidth") == 390
        assert page.evaluate(SMALLEST_TYPE) >= 12.5
        page.get_by_role("button", name="Contents").tap()
        page.locator("#contents").get_by_role("link", name=goes_to).tap()
        expect(page).to_have_title(goes_to)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_both_themes_pass_axe_and_the_choice_is_kept(visit, theme):
    page = visit("index.html", color_scheme="light" if theme == "dark" else "dark")
    page.get_by_role("button", name="Switch between light and dark").press("Enter")
    for link in ("A walk", "the notes", None):
        expect(page.locator("body")).to_have_attribute(
            "data-jp-theme-light", str(theme == "light").lower()
        )
        expect(page.locator(".still")).to_have_count(0)
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()
        if link:
            page.get_by_role("link", name=link).click()
            page.wait_for_load_state()
    expect(page).to_have_url(re.compile(f"{SECOND_PAGE}#A-table$"))


def test_without_scripts_a_lesson_can_still_be_read(visit):
    page = visit(java_script_enabled=False)
    expect(page.get_by_alt_text("is at 1 after 0 steps")).to_be_visible()
    expect(page.locator("figcaption")).to_contain_text("A still picture")
    expect(page.locator("#widget-0 math").first).to_be_visible()


def test_an_answer_that_version_1_stored_still_opens_and_no_vote_is_offered(visit):
    page = visit()
    choice = page.locator("#widget-0")
    expect(choice.get_by_role("button", name="Commit")).to_be_visible()
    expect(choice.get_by_role("button", name="Show of hands")).to_have_count(0)
    page.evaluate(STORE_AS_VERSION_1)
    page.reload()
    expect(choice).to_contain_text("Four and three twos make ten.")
    expect(page.locator(".report")).to_contain_text("three strides: wrong at first, then right")
