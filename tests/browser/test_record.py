"""A notebook remembers answers, votes and checks from one kernel, and one day, to the next."""

import secrets
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tools import lab

PATIENCE = {"timeout": 60_000}
SETUP = """
from mlmap_core import practice
from mlmap_core.practice import ChoiceQuestion, Exercise, Option

def solutions():
    def twice(x): return x + x
    def thrice(x): return x + x + x
    return twice, thrice

options = [Option("Red", "No red."), Option("Blue", "It is $b^2$.", correct=True)]
practice.add(
    *(ChoiceQuestion(name=name, prompt="Which?", options=options) for name in ("own", "poll")),
    *(Exercise(solution=function, cases=[(1,), (2,)]) for function in solutions()),
)
"""
CELLS = [
    SETUP,
    "practice.question('own')",
    "practice.question('poll')",
    "def twice(x):\n    return 2 * x\n\npractice.check(twice)",
    "def thrice(x):\n    return 3 * x\n\npractice.check(thrice)",
    "practice.report()",
]
# Answered and saved in JupyterLab by release 0.1.0, which kept no record.
SAVED_WITHOUT_RECORD = Path(__file__).with_name("saved_without_record.ipynb.json")


def cell(tab, index):
    return tab.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-OutputArea")


def says(tab, index, *texts):
    for text in texts:
        expect(cell(tab, index)).to_contain_text(text, use_inner_text=True, **PATIENCE)


def press(tab, index, *names):
    for name in names:
        cell(tab, index).get_by_role("button", name=name).click()


def run(tab, *indices):
    for index in indices:
        tab.page.evaluate(
            "i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i; }", index
        )
        tab.command("notebook:run-cell")


def edit(tab, index, source):
    script = (
        "([i, s]) => jupyterapp.shell.currentWidget.model.cells.get(i).sharedModel.setSource(s)"
    )
    tab.page.evaluate(script, [index, source])


def work(tab):
    """A wrong answer and then the right one, a vote, and one exercise. Returns the saved file."""
    run(tab, 0, 1, 2, 3)
    press(tab, 1, "Red", "Commit", "Try again", "Blue", "Commit")
    says(tab, 1, "Yes, it is B.")
    tab.command("docmanager:save")
    press(tab, 2, "Show of hands")
    tab.page.keyboard.type("7\n3")
    assert tab.page.evaluate("jupyterapp.shell.currentWidget.model.dirty"), "autosave would skip it"
    tab.command("docmanager:save")
    return nbformat.read(tab.path, 4)


def expect_remembered(tab):
    says(tab, 1, "Yes, it is B. It is", "Your first answer was A.", "Run this cell to try again")
    says(tab, 2, "First vote: A 7, B 3.")
    run(tab, 0, 4, 5)
    says(tab, 5, "Exercises solved: 2 of 2", "Questions answered: 1 of 2", "first, then right")
    tab.run_all()
    says(tab, 1, "Try again", "Yes, it is B. It is", "Your first answer was A.")
    says(tab, 2, "First vote (10)", "70%")
    assert tab.problems() == []


@pytest.fixture(scope="module")
def saved(shared_page, server):
    shared_page.page.set_viewport_size({"width": 1200, "height": 2000})
    shared_page.switch_to(server, lab.write_cells(server, CELLS))
    return nbformat.writes(work(shared_page))


@pytest.fixture
def reopen(server, open_notebook):
    def open_it(text):
        name = f"{secrets.token_hex(4)}.ipynb"
        (server.root / name).write_text(text, "utf-8")
        return open_notebook(name, run=False, viewport=(1200, 2000))

    return open_it


def test_the_next_day_everything_is_there(saved, reopen):
    tab = reopen(saved)
    expect_remembered(tab)
    edit(tab, 3, CELLS[3].replace("2 * x", "x"))
    run(tab, 5)
    says(tab, 5, "Exercises solved: 1 of 2", "changed since it was solved")

    # The kernel lives on while the notebook is closed and opened again.
    tab.command("docmanager:save")
    tab.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    tab.command("docmanager:open", path=tab.path.name)
    press(tab, 1, "Try again", "Red", "Commit")
    says(tab, 1, "Not A. No red.")
    tab.command("docmanager:save")
    assert nbformat.read(tab.path, 4).metadata.mlmap_record.questions[0].latest.given == 0

    tab.page.get_by_role("menuitem", name="Edit").click()
    tab.page.get_by_role("menuitem", name="Clear Answers and Votes").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Clear").click()
    expect(tab.page.get_by_role("button", name="Commit", exact=True)).to_have_count(2)
    expect(tab.page.locator(".mlmap-count")).to_have_count(0)


def test_notebook_7_remembers_too(open_cells):
    tab = open_cells(CELLS, run=False, app="notebook", viewport=(1200, 2000))
    work(tab)
    tab.page.evaluate(f"{lab.SESSION}.kernel.restart()")
    tab.reload()
    tab.wait_until_idle()
    expect_remembered(tab)


def test_an_answer_to_a_question_that_has_changed_is_outdated_and_kept(saved, reopen):
    tab = reopen(saved.replace("options=options", "options=options[::-1]"))
    tab.run_all()
    for index in (1, 2):
        cell(tab, index).get_by_text("Outdated: this question has changed").click()
    says(tab, 1, "You answered: Red", "Commit")
    says(tab, 2, "7 for “Red”; 3 for “Blue”", "Show of hands")
    says(tab, 5, "Questions answered: 0 of 2", "outdated")
    press(tab, 1, "Blue", "Commit")
    says(tab, 1, "Yes, it is A.", "You answered: Red")


def test_a_record_of_a_later_release_is_left_alone(saved, reopen):
    notebook = nbformat.reads(saved, 4)
    notebook.metadata.mlmap_record.version = 2
    tab = reopen(nbformat.writes(notebook))
    tab.run_all()
    press(tab, 1, "Red", "Commit")
    says(tab, 1, "Not A.")
    run(tab, 1, 5)
    says(tab, 1, "Not A.")
    says(tab, 5, "Questions answered: 1 of 2", "only the work done since the kernel started")
    tab.command("docmanager:save")
    assert nbformat.read(tab.path, 4).metadata.mlmap_record == notebook.metadata.mlmap_record


def test_a_notebook_saved_before_there_was_a_record_opens_whole(reopen):
    tab = reopen(SAVED_WITHOUT_RECORD.read_text("utf-8"))
    says(tab, 1, "four times in four tosses", "Run this cell to give your answer")
    says(tab, 2, "is solved")
    says(tab, 3, "Exercises solved: 1 of 2")
    tab.command("docmanager:save")
    before, after = (nbformat.read(path, 4) for path in (SAVED_WITHOUT_RECORD, tab.path))
    assert after.cells == before.cells and "mlmap_record" not in after.metadata
    tab.run_all()
    says(tab, 3, "Exercises solved: 1 of 1", "Questions answered: 0 of 1")
    assert tab.problems() == []


def test_a_question_sets_the_explorer_below_it_when_that_runs(open_cells):
    cells = [
        "from mlmap_core import explore, practice\nmine = explore.likelihood(tosses='TTT')\nmine",
        "practice.question('three_heads_in_four')",
        "below = explore.likelihood()\nbelow",
        "print(mine.params.mu == 0.75, below.params.mu == 0.75)",
    ]
    tab = open_cells(cells, run=False, viewport=(1200, 2000))
    run(tab, 0, 1)
    cell(tab, 1).get_by_role("textbox").fill("3/4")
    press(tab, 1, "Commit")
    says(tab, 1, "The explorer below will show this case when you run its cell.")
    run(tab, 2, 3)
    says(tab, 3, "False True")
    says(tab, 1, "The explorer below now shows this case.")
    edit(tab, 2, "import ipywidgets\nbelow = explore.likelihood()\nipywidgets.HBox([below])")
    tab.page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(2).outputs.clear()")
    press(tab, 1, "Set the explorer")
    says(tab, 1, "will show this case")
    run(tab, 2)
    says(tab, 1, "The explorer below now shows this case.")
    tab.page.evaluate("jupyterapp.shell.currentWidget.model.sharedModel.deleteCell(2)")
    expect(cell(tab, 1)).not_to_contain_text("this case")
    assert tab.problems() == []
