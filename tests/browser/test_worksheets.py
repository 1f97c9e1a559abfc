"""Derivations, drills and the review, worked by keyboard in JupyterLab."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mlmap_core.practice import Derivation, Drill, catalog

PATIENCE = {"timeout": 30_000}
SETUP = r"""
from mlmap_core import practice
from mlmap_core.practice import Blank, ChoiceStep, Derivation, Drill, Option, Problem, Step

waiting = Derivation(
    name="waiting",
    prompt=r"Each of $n$ waiting times has the density $\lambda e^{-\lambda y}$.",
    symbols={"lambda": (0.2, 5)},
    data={"y": (0.1, 2)},
    steps=[
        Step(r"\ell(\lambda)", "n log lambda - lambda sum y_i", constant_in="lambda"),
        Step(r"\ell'(\lambda)", "n/lambda - sum y_i", hint="The sum does not depend on λ."),
        Step(r"\hat\lambda", "n / sum y_i"),
        ChoiceStep("A peak?", [Option("No", "It bends."), Option("Yes", "Concave.", correct=True)]),
    ],
)

def doubling(rng):
    x = int(rng.integers(1000, 10**9))
    blank = Blank("Twice it is", 2 * x, mistakes={x: "That is once."})
    return Problem(prompt=f"Take {x}.", steps=[blank], solution=[f"Adding gives {2 * x}."])

practice.add(waiting, Drill(name="doubling", title="Doubling", make=doubling))
"""


def says(where, text):
    expect(where).to_contain_text(text, use_inner_text=True, **PATIENCE)


def enter(tab, line, key="Enter"):
    tab.page.keyboard.press("Control+a")
    tab.page.keyboard.type(line)
    tab.page.keyboard.press(key)


def tab_to(tab, name):
    """Press Tab until the button of this name has the focus, and then Enter."""
    for _ in range(20):
        if tab.page.evaluate("document.activeElement.textContent") == name:
            return tab.page.keyboard.press("Enter")
        tab.page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reached {name}")


def kept(tab):
    return tab.page.evaluate("jupyterapp.shell.currentWidget.model.getMetadata('mlmap_record')")


def sheet(tab, place=0):
    return tab.page.locator(".jp-NotebookPanel:visible .mlmap-worksheet").nth(place)


def box(card, step):
    return card.locator("input").nth(step)


def test_a_derivation_by_keyboard_is_kept_and_shown_with_no_kernel(open_cells, server):
    tab = open_cells([SETUP, "practice.derivation('waiting')"])
    card, keys = sheet(tab), tab.page.keyboard
    box(card, 0).focus()
    keys.type("n log lambda/2")
    expect(card.locator(".mlmap-preview mfrac")).to_be_visible(**PATIENCE)
    enter(tab, "n log q")
    says(card, "q is not one of this step's symbols")
    enter(tab, "log lambda - lambda sum y_i")
    says(card, "is lost.")
    expect(card.locator(".mlmap-curves polyline")).to_have_count(2)
    report = Axe().run(tab.page, context=".mlmap-worksheet")
    assert report.violations_count == 0, report.generate_report()
    enter(tab, "n ln(lam) - n lam ybar + 5", "Shift+Enter")
    expect(box(card, 1)).to_be_focused(**PATIENCE)
    tab_to(tab, "Hint")
    says(card, "The sum does not depend")
    tab_to(tab, "Show this step")
    expect(box(card, 2)).to_be_focused(**PATIENCE)
    keys.type("1/")
    for key in ["Tab"] * 3 + ["ArrowRight"] * 2 + ["Enter", "Shift+Enter"]:  # the button of ȳ
        keys.press(key)
    says(card, "A peak?")
    tab_to(tab, "BYes")
    says(card, "3 of 4 steps right, 1 shown.")
    keys.press("Enter")  # one too many

    entry = kept(tab)["derivations"]["waiting"]
    lines = [(line["status"], line["wrong"], line["hints"]) for line in entry["steps"]]
    assert lines == [("right", 1, 0), ("shown", 0, 1), ("right", 0, 0), ("right", 0, 0)]
    assert [(one["clean"], one["shown"]) for one in entry["history"]] == [(False, 1)]
    tab.run_all()
    expect(card.locator(".mlmap-given math")).to_have_count(3, **PATIENCE)
    tab.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    copy = tab.path.with_stem(f"{tab.path.stem}-copy")  # its kernel has none of the widgets
    copy.write_bytes(tab.path.read_bytes())
    tab.switch_to(server, copy.name)
    says(tab.page.locator(".jp-NotebookPanel:visible .mlmap-fallback:visible"), "(shown)")
    assert tab.problems() == []


def test_a_drill_and_a_homework_card_on_a_phone(open_cells):
    cells = [SETUP, "practice.drill('doubling')", "practice.derivation(waiting.handout())"]
    tab = open_cells(cells, viewport=(390, 1600))
    drill, homework = sheet(tab), sheet(tab, 1)
    says(drill, "Take")
    expect(drill).to_have_attribute("data-mlmap", "live")  # which the check of slides looks for
    x = int(re.search(r"\d+", drill.inner_text())[0])
    box(drill, 0).focus()
    enter(tab, str(x))
    says(drill, "That is once.")
    enter(tab, str(2 * x))
    says(drill, f"Adding gives {2 * x}.")
    tab.page.keyboard.press("Enter")
    expect(drill).not_to_contain_text(str(x), **PATIENCE)
    expect(box(drill, 0)).to_be_focused()
    prompt = drill.locator(".mlmap-sheet-prompt").inner_text()

    box(homework, 0).focus()
    for line in ("n log lambda", "<b>", "1/ybar"):
        enter(tab, line)
    tab.page.keyboard.press("Enter")
    says(homework, "4 of 4 steps typed")
    expect(homework.locator(".mlmap-preview mfrac")).to_be_visible(**PATIENCE)
    lines = [
        (line["typed"], line["status"]) for line in kept(tab)["derivations"]["waiting"]["steps"]
    ]
    assert lines == [(typed, "open") for typed in ("n log lambda", "<b>", "1/ybar", "A")]
    assert homework.evaluate("card => card.scrollWidth <= card.clientWidth")
    tab.run_all()
    says(drill, prompt)
    says(drill, "0 of 1 right at the first try")
    expect(box(homework, 2)).to_have_value("1/ybar")
    assert tab.problems() == []


def test_a_second_view_typesets_what_was_done_in_the_first(open_cells):
    tab = open_cells([SETUP, *["practice.derivation('waiting')"] * 2])
    box(sheet(tab), 0).focus()
    enter(tab, "n log lambda - lambda sum y_i")
    expect(sheet(tab, 1).locator(".mlmap-given math")).to_have_count(1, **PATIENCE)


def work_the_problem(tab, card, miss=False):
    """Finish the review's problem from its key, and return its name."""
    record = kept(tab)
    kind, name = record["explorers"]["review"]["recent"][-1].split("/")
    if kind == "drills":
        problem = catalog.find(Drill, name).pose(record[kind][name]["seed"])
    else:
        problem = catalog.find(Derivation, name)
    for position, step in enumerate(problem.steps):
        row = card.locator(".mlmap-step").nth(position)
        expect(row.locator(":focus")).to_have_count(1, **PATIENCE)
        if hasattr(step, "options"):
            for _ in range("ABCDEF".index(step.answer)):
                tab.page.keyboard.press("Tab")
            tab.page.keyboard.press("Enter")
        else:
            if miss and position == 0:
                enter(tab, "12345")
                expect(row).to_have_attribute("data-status", "wrong", **PATIENCE)
            enter(tab, str(step.answer))
        expect(row).to_have_attribute("data-status", "right", **PATIENCE)
    return name


def test_the_review_brings_a_missed_kind_back(open_lesson):
    tab = open_lesson("13_review")
    review, card = tab.page.locator(".mlmap-review"), sheet(tab)
    review.get_by_role("checkbox").first.focus()
    tab.page.keyboard.press("Space")
    tab_to(tab, "Start")
    names = []
    for turn in range(4):
        expect(card.get_by_role("button", name="Skip")).to_be_visible(**PATIENCE)
        names.append(work_the_problem(tab, card, miss=turn == 0))
        if turn == 0:
            says(review, "missed last time")
        if turn < 3:
            tab.page.keyboard.press("Enter")
    assert names[3] == names[0] and len(set(names)) == 3
    lessons = catalog.by_name(Drill) | catalog.by_name(Derivation)
    assert {lessons[name][0] for name in names} == {"likelihood_and_mle"}
    tab.run_all()
    says(review, "✗ ✓")
    expect(card.get_by_role("button", name="Next")).to_be_visible(**PATIENCE)
    assert tab.problems() == []
