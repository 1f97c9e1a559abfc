"""A reload loses nothing of the record, brings back nothing else, and the report follows it all."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.test_record import CELLS, cell, edit, press, run, says
from tools import lab

MODEL = "jupyterapp.shell.currentWidget.model"
RECORD = "mlmapNotebooks.get(jupyterapp.shell.currentWidget.context)"
WORK = {"summary": "2 of 3 steps", "done": False}


@pytest.fixture(scope="module")
def own_page(chromium, server):
    with lab.open_cells(chromium, server, [""], run=False, viewport=(1200, 2000)) as tab:
        yield tab


@pytest.fixture
def tab(own_page, server):
    own_page.switch_to(server, lab.write_cells(server, CELLS))
    return own_page


def reload(tab):
    tab.page.once("dialog", lambda unsaved_changes: unsaved_changes.accept())
    tab.reload()
    tab.wait_until_idle()


def record(tab):
    return tab.page.evaluate(f"{MODEL}.getMetadata('mlmap_record') ?? null")


def keep(tab, kind, name, work):
    tab.page.evaluate(f"([...args]) => {RECORD}.keep(...args)", [kind, name, work])


def clear_answers(tab):
    tab.page.get_by_role("menuitem", name="Edit").click()
    tab.page.get_by_role("menuitem", name="Clear Answers and Votes").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Clear").click()
    tab.page.wait_for_function(f"!{RECORD}.hasAnswers")


def test_unsaved_work_survives_a_reload_and_cleared_work_stays_cleared(tab):
    tab.run_all()
    tab.command("docmanager:save")
    on_disk = tab.path.read_bytes()
    press(tab, 1, "Red", "Commit", "Try again", "Blue", "Commit", "Try again")
    press(tab, 2, "Show of hands")
    tab.page.keyboard.type("7\n3\n\n2\n8")
    for kind in ("explorers", "derivations", "drills"):
        keep(tab, kind, f"some_{kind}", WORK)
    before = record(tab)
    tab.page.evaluate(f"{lab.SESSION}.kernel.restart()")
    reload(tab)
    assert (record(tab), tab.path.read_bytes()) == (before, on_disk)
    assert tab.page.evaluate(f"{MODEL}.dirty"), "autosave would skip it"
    says(tab, 2, "First vote: A 7, B 3.", "Second vote: A 2, B 8.")
    says(tab, 5, "Exercises solved: 2 of 2", "Questions answered: 1 of 2", "first, then right")
    says(tab, 5, "Derivations done: 0 of 1", "some_drills", "2 of 3 steps")

    edit(tab, 3, CELLS[3].replace("2 * x", "x"))
    says(tab, 5, "Exercises solved: 1 of 2", "changed since it was solved")
    edit(tab, 3, CELLS[3].replace("2 * x", "2*x  # as it was"))
    says(tab, 5, "Exercises solved: 2 of 2")

    tab.command("docmanager:save")
    clear_answers(tab)
    reload(tab)
    del before["explorers"]
    assert record(tab) == before | {"questions": []}
    says(tab, 5, "Questions answered: 0 of 2")
    assert tab.problems() == []


def test_another_file_of_the_same_name_gets_none_of_it(tab):
    keep(tab, "drills", "mine", WORK)
    nbformat.write(nbformat.read(tab.path, 4), tab.path)  # a fresh copy of the same lesson
    reload(tab)
    assert record(tab) is None


def test_changes_that_are_discarded_stay_discarded(tab):
    keep(tab, "drills", "mine", WORK)
    tab.page.wait_for_function("JSON.stringify(sessionStorage).includes('mine')")
    tab.page.evaluate("jupyterapp.shell.currentWidget.close()")
    tab.page.get_by_role("button", name="Discard").click()
    expect(tab.page.locator(".jp-NotebookPanel")).to_have_count(0)
    tab.command("docmanager:open", path=tab.path.name)
    tab.wait_until_idle()
    assert record(tab) is None


def test_a_table_too_large_for_the_tab_is_saved_and_can_be_cleared_alone(tab):
    assert not tab.page.evaluate("jupyterapp.commands.isEnabled('mlmap:clear-answers')")
    tab.page.evaluate(f"{RECORD}.keep('explorers', 'workbench', 'x'.repeat(6e6))")
    tab.page.wait_for_function(f"!{MODEL}.dirty")
    assert len(nbformat.read(tab.path, 4).metadata.mlmap_record.explorers.workbench) == 6e6
    clear_answers(tab)
    assert "explorers" not in record(tab)


def test_a_drills_work_is_shown_under_its_saved_output_with_no_kernel(tab):
    marker = {"work": {"kind": "drills", "name": "mine"}}
    data = {"application/vnd.mlmap+json": marker, "text/markdown": "The prompt."}
    output = nbformat.v4.new_output("display_data", data)
    tab.page.evaluate(f"output => {MODEL}.cells.get(0).outputs.add(output)", output)
    says(tab, 0, "The prompt.")
    keep(tab, "drills", "mine", {**WORK, "markdown": "Her **line**."})
    says(tab, 0, "Her line.", "Run this cell to go on.")


def test_the_report_follows_answers_without_being_run_again(tab):
    run(tab, 0, 1, 5)
    says(tab, 5, "Nothing has been checked or answered yet.")
    expect(cell(tab, 5)).not_to_contain_text("0 of")
    press(tab, 1, "Blue", "Commit")
    says(tab, 5, "Questions answered: 1 of 2", "right at the first try", "not checked")
    run(tab, 3)
    says(tab, 5, "Exercises solved: 1 of 2")
