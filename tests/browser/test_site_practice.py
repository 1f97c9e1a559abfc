"""Practice on the site, checked by Python in the page."""

import inspect
import json
import shutil
import textwrap

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mlmap_cli.builder.sources import KERNELSPEC
from mlmap_cli.launch.handing_out import own_course
from mlmap_cli.publish.fetching import zipped
from mlmap_cli.publish.site import build_site
from mlmap_core.practice import catalog, replies
from mlmap_core.practice.derivations import Derivation
from mlmap_core.practice.drills import Drill
from mlmap_core.practice.exercises import Exercise
from tests.browser.test_everywhere import (
    assert_no_problems,
    in_browsers,
    wait_for_text,
    window,  # noqa: F401
)
from tools import lab
from tools.practice_course import PAGE, write_practice_course
from tools.static_host import static_host

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
ODDS, SLOPE = '.exercise[data-name="odds"]', "#widget-1"
SOLVED = "def odds(p):\n    return p / (CERTAIN - p)"
LOADED = "() => performance.getEntriesByType('resource').map(each => each.name).join()"
ASK_ALL = """async ([root, requests]) => {
  const { files } = JSON.parse(document.getElementById("page-practice").textContent);
  const worker = new Worker(root + files.worker, { type: "module" });
  const send = (message) => new Promise((resolve) => {
    worker.onmessage = ({ data }) => "loaded" in data || "seconds" in data || resolve(data);
    worker.postMessage(message);
  });
  await send({ files: { ...files, root, notebook: "bare.zip" } });
  const answers = [];
  for (const request of requests) answers.push(await send({ request: JSON.stringify(request) }));
  worker.terminate();
  return answers;
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    build_site(own_course(write_practice_course(folder / "course")), folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def url(site):
    with static_host(site) as address:
        yield address


@pytest.fixture
def page(chromium, url):
    problems = []
    expect.set_options(timeout=90_000)
    with chromium.new_context(**PHONE) as context:
        inside = (url, "blob:", "data:")
        context.on("request", lambda to: to.url.startswith(inside) or problems.append(to.url))
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.message))
        yield page
    expect.set_options(timeout=None)
    assert problems == []


def write(exercise, code):
    exercise.scroll_into_view_if_needed()
    exercise.get_by_role("textbox").press("Control+a")
    exercise.page.keyboard.insert_text(code)


def check(exercise, code, *said):
    write(exercise, code)
    exercise.get_by_role("button", name="Check", exact=True).tap()
    for words in said:
        expect(exercise.locator(".verdict")).to_contain_text(words)


def enter(card, typed):
    card.get_by_role("textbox").fill(typed)
    card.get_by_role("textbox").press("Enter")


def test_she_works_on_a_phone_comes_back_and_downloads_it(page, site, url, chromium, server):
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    page.goto(url + PAGE)
    half, slope, drill, review = (page.locator(f"#widget-{number}") for number in range(4))
    odds = page.locator(ODDS)
    enter(half, "1/2")
    expect(half).to_contain_text("Halve it.")
    assert not workers and "/python/" not in page.evaluate(LOADED)

    enter(slope, "x^2")
    expect(page.locator(".notice progress")).to_be_visible()
    expect(slope).to_contain_text("Bring down the 3.")
    enter(slope, "3xx")
    expect(slope).to_contain_text("Step 2 of 2")
    first = drill.locator(".mlmap-sheet-prompt").inner_text()
    enter(drill, str(2 * int(first.split()[-1].rstrip("."))))
    expect(drill).to_contain_text("1 of 1 right at the first try")
    drill.get_by_role("button", name="Another").tap()
    expect(drill.locator(".mlmap-sheet-prompt")).not_to_have_text(first)
    second = drill.locator(".mlmap-sheet-prompt").inner_text()
    review.get_by_role("checkbox").first.check()
    review.get_by_role("button", name="Start").tap()
    expect(review.locator(".mlmap-step").first).to_be_visible()

    check(odds, "def odds(p):\n    return (1 - p) / p", "Those are the odds against.")
    check(odds, "def odds(p):\n    from scipy import special", "needs scipy")
    check(odds, "def odds(p):\n    while p:\n        pass", "time limit of 1 s", "stopped at line")
    assert len(workers) == 1
    check(odds, "def odds(p):\n    return sum(iter(int, 1))", "Look for a loop that never ends")
    check(odds, SOLVED, "odds is solved")
    assert len(workers) == 2  # nothing less would end a loop that has no line of Python in it
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()

    page.reload()
    expect(slope.locator(".mlmap-given math").first).to_be_visible()
    expect(drill.locator(".mlmap-sheet-prompt")).to_have_text(second)
    odds.scroll_into_view_if_needed()
    expect(odds.get_by_role("textbox")).to_contain_text("CERTAIN - p")
    expect(odds).to_contain_text("odds is solved")
    expect(review.locator(".mlmap-step").first).to_be_visible()
    expect(page.locator(".report")).to_contain_text("Exercises solved: 1 of 2")
    assert len(workers) == 2  # her earlier work shows without Python

    with page.expect_download() as download:
        page.get_by_role("link", name="Download", exact=True).first.tap()
    assert download.value.suggested_filename == "practice.ipynb"
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    assert notebook.cells[7].source == f"{SOLVED}\n\n\npractice.check(odds)"
    feedback = notebook.metadata.mlmap_record.questions[0].latest.feedback
    assert feedback == "**Yes, it is 0.5.** Halve it."
    notebook.metadata.kernelspec = KERNELSPEC
    nbformat.write(notebook, server.root / "downloaded.ipynb")
    shutil.copy(site / "own_practice.py", server.root)
    with lab.open_notebook(chromium, server, "downloaded.ipynb") as tab:
        for standing in ["oddssolved", "halfright at the first try", "slope1 of 2", "doubling1 of"]:
            expect(tab.page.locator(".mlmap-progress")).to_contain_text(standing)
        expect(tab.page.locator(".mlmap-sheet-prompt").nth(1)).to_have_text(second)

    page.locator(".course").tap()
    expect(page.locator(".standing")).to_have_text(
        "Questions answered: 1 of 1. Derivations done: 0 of 1. Drills done: 1 of 1. "
        "Exercises solved: 1 of 2."
    )


def test_a_lost_connection_is_named_and_loses_nothing(page, url):
    page.context.route("**/*.wasm", lambda route: route.abort())
    page.goto(url + PAGE)
    check(page.locator(ODDS), SOLVED, "Python could not be loaded")
    page.reload()
    page.locator(ODDS).scroll_into_view_if_needed()
    expect(page.locator(ODDS).get_by_role("textbox")).to_contain_text("CERTAIN - p")


def test_every_shipped_item_is_judged_as_in_a_kernel(page, site, url):
    about = {"folder": "", "cells": [""], "own": []}
    (site / "bare.zip").write_bytes(zipped({"notebook.json": json.dumps(about).encode()}))
    checks = []
    for name, (lesson, exercise) in catalog.by_name(Exercise).items():
        code = textwrap.dedent(inspect.getsource(exercise.solution))
        typed = {"0": f"from mlmap_course.{lesson}.practice import *\n{code}"}
        checks.append({"type": "check", "kind": "exercises", "name": name, "typed": typed})
        checks[-1]["cell"] = 0
    others = [
        {"type": "pose", "kind": "drills", "name": name, "seed": seed}
        for name in catalog.by_name(Drill)
        for seed in (1, 2**31 - 1)
    ]
    shown = [
        {"type": "show", "kind": "derivations", "name": name, "position": position}
        for name, (_, derivation) in catalog.by_name(Derivation).items()
        for position in range(len(derivation.steps))
    ]
    page.goto(url + PAGE)
    answers = iter(page.evaluate(ASK_ALL, [url, checks + others + shown]))
    for request in checks:
        answer = next(answers)
        assert answer.get("reply", {}).get("status") == "solved", (request["name"], answer)
    for request in others + shown:
        assert next(answers) == {"reply": json.loads(json.dumps(replies.reply(request)))}, request


def test_search_leads_to_the_paragraph_and_a_skip_link_to_the_text(page, url):
    page.goto(url + "index.html")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    page.get_by_role("button", name="Search").tap()
    page.keyboard.type("persimmons")
    result = page.locator("#site-search li")
    expect(result).to_contain_text("Here a <b> tag stays text")
    result.tap()
    expect(page.locator(":target")).to_have_text(
        "Here a <b> tag stays text, and so does a persimmon."
    )


@in_browsers("firefox", "webkit")
def test_other_engines(window, url):  # noqa: F811
    def type_in(text):
        for key in text:
            window.press(key)

    window.goto(url + PAGE)
    window.box(ODDS)
    window.click(f"{ODDS} .cm-line:last-child")
    window.press("End")
    type_in(["Enter", *"while p: pass"])
    window.click(f"{ODDS} .mlmap-primary")
    wait_for_text(window, f"{ODDS} .verdict", "time limit of 1 s")
    window.click(f"{ODDS} .cm-line:last-child")
    type_in(["End", "Home", *"return p / (1 - p) # "])
    window.click(f"{ODDS} .mlmap-primary")
    wait_for_text(window, f"{ODDS} .verdict", "is solved")
    window.click(f"{SLOPE} input")
    type_in([*"x x", "Enter"])
    wait_for_text(window, SLOPE, "Bring down the 3.")
    window.click(".search")
    type_in("kumquat")
    wait_for_text(window, "#site-search", "Press Check.")
    assert_no_problems(window)
