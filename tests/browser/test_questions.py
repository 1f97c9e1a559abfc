"""Questions as a student and a lecturer use them, in JupyterLab."""

import csv

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tools import lab

# The longest texts that the manual promises will fit a slide.
SETUP = r"""
from mlmap_core import practice
from mlmap_core.practice import ChoiceQuestion, NumberQuestion, Option

def filled(start, length):
    return (start + " and so the words go on" * 10)[:length]

practice.add(
    ChoiceQuestion(
        name="pick",
        prompt=filled(r"Is $\mu$ worth $5 or $10 <b>", 180),
        options=[
            Option(filled(f"$x_{i}$", 70), filled(f"Reason {i} is $y^{i}$", 220), correct=i == 2)
            for i in range(5)
        ],
    ),
    NumberQuestion(
        name="guess", prompt="How much?", answer=6 / 19, explanation="The mode.",
        mistakes={0.6: "That is the MLE."}, explorer="blank", params={"heads": 7},
    ),
)
"""
CELLS = [SETUP, 'practice.question("pick")', 'practice.question("guess")']
EXPLORER = """
import mlmap_core as mm

class Blank(mm.Scene):
    def plot(self, p, figure): figure.panel(xlim=(0, 1), ylim=(0, 1))
    def describe(self, p): return "Nothing."

def blank(heads=1):
    return mm.Explorer(Blank(), blank, heads=heads)

explorer = blank()
display(explorer)
"""
PATIENCE = {"timeout": 30_000}


@pytest.fixture(scope="module")
def notebook(chromium, server):
    with lab.open_cells(chromium, server, CELLS, run=False, viewport=(1400, 1600)) as tab:
        tab.page.set_default_timeout(PATIENCE["timeout"])
        yield tab


@pytest.fixture
def tab(notebook):
    """The notebook, with its questions asked afresh."""
    notebook.command("notebook:clear-all-cell-outputs")
    notebook.page.evaluate("jupyterapp.shell.currentWidget.model.deleteMetadata('mlmap_record')")
    notebook.run_all()
    expect(notebook.page.locator('.mlmap-card[data-mlmap="live"]')).to_have_count(2, **PATIENCE)
    yield notebook
    assert notebook.problems() == []


def cards(tab):
    return tab.page.locator(".mlmap-card").all()


def press(tab, keys):
    for key in keys.split():
        tab.page.keyboard.press(key)


def run_in_kernel(tab, code):
    script = (
        f"code => {lab.SESSION}.kernel.requestExecute({{code}}).done.then(r => r.content.status)"
    )
    assert tab.page.evaluate(script, code) == "ok"


def take_poll(tab, card):
    card.get_by_role("button", name="Show of hands").click()
    press(tab, "3 Enter 5 Enter 2 Enter Enter 0 Enter")
    press(tab, "Enter 1 Enter 1 Enter 6 Enter 2 Enter Enter")
    press(tab, "Enter")
    expect(card).to_contain_text("It is C.", **PATIENCE)
    expect(card.locator(".mlmap-feedback math")).to_have_count(2, **PATIENCE)


def test_a_choice_from_the_keyboard(tab):
    card, _ = cards(tab)
    cells = tab.page.locator(".jp-Notebook .jp-Cell").count()
    expect(card.locator("math")).to_have_count(6, **PATIENCE)
    expect(card).to_contain_text("worth $5 or $10 <b>")
    assert "Reason" not in card.inner_html()
    card.get_by_role("button", name="A x_0 and so").focus()
    press(tab, "Tab Space")
    expect(card.locator('[aria-pressed="true"] .mlmap-letter')).to_have_text("B")
    press(tab, "d d a Enter")
    expect(card).to_contain_text("Not A. Reason 0", **PATIENCE)
    expect(card).to_contain_text("It is C. Reason 2")
    expect(card.locator(".mlmap-feedback")).to_be_focused()
    press(tab, "e")
    expect(card).to_contain_text("Not E. Reason 4")
    assert tab.page.locator(".jp-Notebook .jp-Cell").count() == cells


def test_a_number_and_an_explorer_that_is_run_later(tab):
    _, card = cards(tab)
    field = card.get_by_role("textbox")
    field.fill("six")
    press(tab, "Enter")
    expect(card).to_contain_text("Type one number", **PATIENCE)
    expect(field).to_have_value("six")
    field.fill("60%")
    press(tab, "Enter")
    expect(card).to_contain_text("Not 60%. That is the MLE.", **PATIENCE)
    expect(card).to_contain_text("No explorer called blank has run.", **PATIENCE)
    run_in_kernel(tab, EXPLORER)
    expect(card).to_contain_text("now shows this case", **PATIENCE)
    run_in_kernel(tab, "assert explorer.params.heads == 7; explorer.close()")
    expect(card).to_contain_text("no longer shows this case", **PATIENCE)
    press(tab, "Tab Tab Enter")  # Try again
    expect(field).to_be_focused()
    press(tab, "6 / 1 9 Enter")
    expect(card).to_contain_text("Yes, it is 0.3158.", **PATIENCE)
    expect(card).to_contain_text("Your first answer was 60%.")


def test_two_rounds_of_a_poll_and_the_reveal_fit_a_slide(tab):
    card, _ = cards(tab)
    card.evaluate("card => { card.style.cssText = '--mlmap-font-size: 22px; width: 1180px' }")
    take_poll(tab, card)
    shares = card.locator(".mlmap-share").all_text_contents()
    assert shares == ["30%", "50%", "20%", "0%", "0%", "10%", "10%", "60%", "20%", "0%"]
    expect(card).to_contain_text("Not D.")  # the second round's favourite mistake
    assert card.bounding_box()["height"] <= 660
    assert max(bar.bounding_box()["width"] for bar in card.locator(".mlmap-track").all()) > 350


def test_nothing_is_revealed_without_a_choice_or_a_readable_count(tab):
    card, _ = cards(tab)
    card.get_by_role("button", name="Commit").click()
    expect(card).to_contain_text("Choose an answer first.")
    card.get_by_role("button", name="Show of hands").click()
    card.get_by_role("button", name="Reveal").click()
    expect(card).to_contain_text("or type the counts")
    counts = card.locator(".mlmap-count")
    counts.nth(0).fill("4")
    for typed in ("1o", "-3"):
        counts.nth(1).fill(typed)
        card.get_by_role("button", name="Reveal").click()
        expect(card).to_contain_text(f"Correct “{typed}”")
        expect(counts.nth(1)).to_be_focused()
    press(tab, "1 0")
    expect(card).to_contain_text("First vote (14)")
    expect(card.locator(".mlmap-feedback")).to_be_hidden()


def paste(tab, text):
    tab.page.context.grant_permissions(["clipboard-write"])
    tab.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    press(tab, "ControlOrMeta+v")


def test_votes_from_a_clicker_system_are_pasted_saved_and_cleared(tab):
    card, _ = cards(tab)
    card.get_by_role("button", name="Show of hands").dblclick(delay=30)
    expect(card.locator(".mlmap-count")).to_have_count(5)
    paste(tab, "1 2 3")
    expect(card).to_contain_text("There are 5 options")
    paste(tab, "Answer,Count\nA,6\nC,3\nE,1")
    press(tab, "b Enter")  # a clicker's blank button, and then Vote again
    expect(card.locator('[aria-pressed="true"]')).to_have_count(0)
    paste(tab, "10% 0% 62,5% 20% 0%")
    press(tab, "b Enter")
    expect(card).to_contain_text("Not D.", **PATIENCE)
    with tab.page.expect_download() as download:
        card.get_by_role("button", name="Save polls").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["votes"] for row in rows] == ["6", "0", "3", "0", "1", *[""] * 5]
    assert [float(row["percent"]) for row in rows] == [60, 0, 30, 0, 10, 10, 0, 62.5, 20, 0]
    assert rows[0]["prompt"].startswith(r"Is $\mu$ worth $5 or $10 <b>")
    card.get_by_role("button", name="Clear votes").click()
    expect(card.locator(".mlmap-count")).to_have_count(0)
    expect(card.get_by_role("button", name="Commit")).to_be_visible()


def test_a_paste_over_a_round_and_clear_votes_can_be_undone(tab):
    card, _ = cards(tab)
    counts = card.locator(".mlmap-count")
    undo = card.get_by_role("button", name="Undo")
    card.get_by_role("button", name="Show of hands").click()
    paste(tab, "A: 12\n*B: 30\nC: 5")
    expect(card).to_contain_text("First vote (47)")
    expect(undo).to_have_count(0)
    counts.first.focus()
    paste(tab, "1 1 1 1 1")
    expect(card).to_contain_text("First vote (5)")
    undo.click()
    expect(counts.nth(1)).to_have_value("30")
    card.get_by_role("button", name="Reveal").click()
    card.get_by_role("button", name="Clear votes").click()
    expect(counts).to_have_count(0)
    undo.click()
    expect(card).to_contain_text("First vote (47)")
    expect(card).to_contain_text("It is C.", **PATIENCE)
    expect(undo).to_have_count(0)


def test_shift_enter_commits_what_would_be_lost_and_then_runs_the_cell(tab):
    choice, number = cards(tab)
    runs = "[...jupyterapp.shell.currentWidget.model.cells].map(cell => cell.executionCount)"
    before = tab.page.evaluate(runs)
    number.get_by_role("textbox").click()
    press(tab, "7 Shift+Enter")
    expect(number).to_contain_text("Not 7.", **PATIENCE)
    expect(number).to_contain_text("It is 0.3158. The mode.")  # though 7 is no listed mistake
    choice.locator(".mlmap-option").nth(2).click()
    press(tab, "Shift+Enter")
    expect(choice).to_contain_text("Yes, it is C.", **PATIENCE)
    assert tab.page.evaluate(runs) == before
    press(tab, "Shift+Enter")
    tab.page.wait_for_function(f"{runs}[1] > {before[1]}")


def test_a_refusal_stands_beside_its_box_and_quotes_at_most_a_line(tab):
    choice, number = cards(tab)
    choice.get_by_role("button", name="Show of hands").click()
    for card, box, words in [
        (choice, choice.locator(".mlmap-count").nth(1), "at most six digits"),
        (number, number.get_by_role("textbox"), "at most 100 characters"),
    ]:
        box.fill("9" * 5000)
        press(tab, "Enter")
        refusal = card.get_by_role("alert")
        expect(refusal).to_contain_text(words, **PATIENCE)
        assert len(refusal.inner_text()) < 130
        assert abs(refusal.bounding_box()["y"] - box.bounding_box()["y"]) < 40


def test_a_closed_widget_is_released_through_jupyterlabs_private_table(tab):
    """labextension/comms.js reads `kernel._comms`, and this fails if that changes."""
    tab.page.evaluate(f"() => {{ window.before = [...{lab.SESSION}.kernel._comms.values()]; }}")
    tab.run_all()
    tab.page.wait_for_function("before.some(comm => comm.isDisposed)")
    assert tab.page.evaluate("before.filter(c => c.isDisposed).every(c => c.onMsg === null)")


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_axe_finds_nothing_in_either_theme(tab, theme):
    tab.page.emulate_media(color_scheme=theme.lower())  # the test server's theme follows this
    expect(tab.page.locator("body")).to_have_attribute(
        "data-jp-theme-name", f"JupyterLab {theme}", **PATIENCE
    )
    tab.page.wait_for_selector("#jupyterlab-splash", state="detached")
    take_poll(tab, cards(tab)[0])
    found = Axe().run(tab.page, context=".mlmap-question")
    assert found.violations_count == 0, found.generate_report()


def test_after_a_restart_the_question_stays_and_says_what_to_do(tab):
    card, _ = cards(tab)
    tab.page.evaluate(f"{lab.SESSION}.kernel.restart()")
    expect(card).to_have_attribute("data-mlmap", "dead", **PATIENCE)
    tab.wait_until_idle()
    expect(card).to_contain_text("Run this cell again")
    expect(card.get_by_role("button", name="Commit")).to_be_disabled()
    expect(card.locator(".mlmap-option")).to_have_count(5)
