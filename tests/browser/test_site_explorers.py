"""The sample course's recorded explorer, as a student uses it."""

from playwright.sync_api import expect

from tests.browser.test_site import press, shows, slider, visit  # noqa: F401

# ruff: noqa: F811


def type_into(page, name, text):
    box = page.get_by_label(f"{name}, as a number")
    box.fill(text)
    box.press("Enter")


def test_a_change_locks_what_is_not_recorded_and_never_resets_it(visit):
    page = visit()
    shows(page)
    page.get_by_label("Preset").select_option("Long strides")
    shows(page, stride=3)
    press(page, "Play")
    shows(page, stride=3, step=6)
    page.get_by_label("way").select_option("back")
    shows(page, stride=3, way=-1, step=6)
    expect(slider(page, "start")).to_be_disabled()
    expect(page.get_by_role("button", name="Push")).to_be_disabled()
    expect(page.locator(".mlmap-handle")).to_have_attribute("inert", "")
    expect(page.locator(".lock-line")).to_contain_text("not recorded")
    press(page, "Go back")
    shows(page, stride=3, step=6)
    slider(page, "start").press("End")
    shows(page, start=4, stride=3, step=6)

    press(page, "Reset")
    for pushes in range(1, 9):
        press(page, "Push")
        shows(page, pushes=pushes)
    expect(page.get_by_role("button", name="Push")).to_be_disabled()


def test_the_lessons_sequences_can_be_followed(visit):
    page = visit()
    shows(page)
    press(page, "Step forward")
    shows(page, step=1)
    slider(page, "stride").press("ArrowRight")
    shows(page, stride=2, step=1)
    press(page, "Step forward")
    shows(page, stride=2, step=2)
    press(page, "Play")
    shows(page, stride=2, step=6)

    press(page, "Reset")
    press(page, "Step forward")
    expect(slider(page, "start")).to_be_disabled()
    press(page, "Go to the end")
    for typed, reply in [
        ("2.5", "2.5 is not recorded here. Try 2 or 3."),
        ("x", "Type one number"),
    ]:
        type_into(page, "start", typed)
        expect(page.locator(".mlmap-error")).to_contain_text(reply)
    type_into(page, "start", "6/2")
    for pushes in (1, 2):
        press(page, "Push")
        shows(page, start=3, step=6, pushes=pushes)
    expect(page.locator("li:has(.needs-notebook)")).to_have_text(
        "Name the walker. needs the notebook"
    )


def test_no_control_looks_alive_and_does_nothing(visit):
    page = visit()
    figure, tried = page.locator("figure"), []
    shows(page)
    for control in figure.locator("button, input, select, .mlmap-handle").all():
        name = control.get_attribute("aria-label") or control.text_content() or "trail"
        press(page, "Reset")
        step = int(name in ("Reset", "Step back"))  # so that they have something to do
        if step:
            press(page, "Step forward")
        shows(page, step=step)
        if control.is_hidden() or name == "Speed":  # test_explorers.py tries that on playback
            continue
        if control.is_disabled():
            assert float(control.evaluate("e => getComputedStyle(e).opacity")) < 0.5, name
            expect(figure.locator(".lock-line")).to_have_text(
                "The grey controls need the notebook."
            )
            continue
        state = "e => e.innerText + [...e.querySelectorAll('input, select')].map(i => i.value)"
        before = figure.evaluate(state)
        if control.evaluate("e => e.matches('select')"):
            control.select_option(index=1)
        elif control.evaluate("e => e.matches('[type=range], .mlmap-handle')"):
            control.press("ArrowRight")
        elif name.endswith("as a number"):
            type_into(page, name.partition(",")[0], "2")
        else:
            control.click()
        changed = (
            f"([e, before]) => !e.querySelector('[aria-busy=true]') && ({state})(e) !== before"
        )
        page.wait_for_function(changed, arg=[figure.element_handle(), before])
        tried.append(name)
    assert len(tried) == 15, tried
    expect(figure.get_by_label("walker")).to_be_disabled()
