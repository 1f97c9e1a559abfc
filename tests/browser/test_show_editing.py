"""Editing in front of the room, and what a show does about a typo or a reload afterwards."""

import pytest
from playwright.sync_api import expect

from tests.browser.slide_cells import SMALL, code, text
from tools import lab
from tools.slides import position, start_show, stop_show

TALK = [
    text("# Title"),
    code("from mlmap_core import explore, practice", "skip"),
    text("## Sums"),
    code("z = 2\nz"),
    text("## Tosses"),
    text(r"Say **why** $\zeta$ matters.", "skip"),
    code("explore.likelihood()"),
    text("## Poll with $x^2$"),
    code("practice.question('four_heads')"),
    text("## Number"),
    code("practice.question('three_heads_in_four')"),
    text("## Spare"),
]
PATIENT = {"timeout": 40_000}


@pytest.fixture(scope="module")
def talk(chromium, server):
    with lab.open_cells(chromium, server, TALK, viewport=SMALL) as tab:
        tab.command("docmanager:save")
        start_show(tab)
        tab.page.set_default_timeout(PATIENT["timeout"])
        yield tab
        stop_show(tab)


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)
    return position(tab)[0]


def go_to(tab, number):
    tab.page.evaluate("document.activeElement.blur()")
    assert press(tab, str(number), "Enter") == number


def shown(tab, selector):
    return tab.page.locator(f".mlmap-shown {selector}").locator("visible=true")


def expect_the_show_to_have_the_keys(tab):
    here = position(tab)[0]
    press(tab, "b")
    expect(tab.page.locator(".mlmap-blank")).to_have_count(1)
    assert press(tab, "b", "ArrowRight") == here + 1
    press(tab, "ArrowLeft")


def test_after_ctrl_enter_in_visible_code_the_keys_are_the_shows(talk):
    go_to(talk, 2)
    press(talk, "e", "+", "1", "Control+Enter")
    expect(shown(talk, ".jp-OutputArea-output")).to_have_text("3", **PATIENT)
    expect_the_show_to_have_the_keys(talk)
    expect(shown(talk, ".cm-line").last).to_have_text("z+1")


@pytest.mark.parametrize(("key", "tosses"), [("Enter", "HHHT"), ("Shift+Enter", "HTTTT")])
def test_enter_in_an_explorers_box_commits_and_gives_the_keys_back(talk, key, tosses):
    go_to(talk, 3)
    box = shown(talk, ".mlmap-explorer").get_by_role("textbox", name="or type")
    box.click(**PATIENT)
    press(talk, "Control+a", *tosses)
    assert press(talk, key) == 3
    expect(talk.page.locator(".mlmap-call")).to_contain_text(tosses, **PATIENT)
    expect_the_show_to_have_the_keys(talk)
    expect(box).to_have_value(tosses)


def test_shift_enter_in_an_answer_box_commits_and_stays_on_the_slide(talk):
    go_to(talk, 5)
    shown(talk, ".mlmap-number").click(**PATIENT)
    assert press(talk, *"3/4", "Shift+Enter") == 5
    expect(shown(talk, ".mlmap-card")).to_contain_text("Yes, it is 0.75", **PATIENT)


def test_a_slides_text_is_edited_and_typeset_again(talk):
    go_to(talk, 6)
    heading = shown(talk, "h2")
    for opening, typed, closing in [("e", "s", "Control+Enter"), ("t", " b", "Escape")]:
        press(talk, opening)
        expect(shown(talk, ".cm-content")).to_be_focused()
        talk.page.keyboard.type(typed)
        assert press(talk, closing) == 6
        expect(heading).to_contain_text(f"Spares{typed.strip('s')}")
    heading.dblclick()
    expect(shown(talk, ".cm-content")).to_be_focused()
    assert press(talk, "!", "PageUp") == 5
    press(talk, "o")
    expect(talk.page.get_by_role("button", name="6 Spares b!")).to_be_visible()
    assert press(talk, "o", "ArrowRight") == 6
    expect(heading).to_contain_text("Spares b!")


def test_the_show_comes_back_past_a_failing_cell_and_names_its_slide(talk):
    go_to(talk, 2)
    press(talk, "e", "q", "Control+Enter")
    talk.page.evaluate(f"{lab.SESSION}.kernel.restart()")
    news = talk.page.locator(".mlmap-recovery")
    news.get_by_role("button", name="Bring the show back").click()
    expect(news).to_contain_text("The code on slide 2, “Sums”, raised", **PATIENT)
    expect(news).to_contain_text("Every other cell has run.")
    for number in (3, 4, 5):
        go_to(talk, number)
        expect(shown(talk, "[data-mlmap=live]")).to_have_count(1, **PATIENT)
    go_to(talk, 2)
    press(talk, "e", "Backspace", "Control+Enter")
    expect(news).to_be_hidden(**PATIENT)


def test_a_reload_keeps_votes_and_ticks_and_typesets_the_presenters_notes(talk):
    go_to(talk, 4)
    shown(talk, "button:text('Show of hands')").click(**PATIENT)
    talk.page.keyboard.type("7\n3\n")
    go_to(talk, 3)
    press(talk, "o")
    talk.page.get_by_label("Include Sums").uncheck()
    assert press(talk, "o") == 2
    with talk.page.expect_popup() as opened:
        press(talk, "s")
    talk.page.once("dialog", lambda unsaved_changes: unsaved_changes.accept())
    talk.reload()
    expect(talk.page.locator(".mlmap-slide-footer output")).to_have_text("2 / 5", **PATIENT)
    window = opened.value
    expect(window.locator(".mlmap-notes strong")).to_have_text("why", **PATIENT)
    expect(window.locator(".mlmap-notes mjx-container")).to_be_visible(**PATIENT)
    expect(window.locator(".mlmap-preview h2 mjx-container")).to_be_visible(**PATIENT)
    press(talk, "PageDown")
    expect(shown(talk, ".jp-OutputArea")).to_contain_text("First vote: A 7, B 3", **PATIENT)
