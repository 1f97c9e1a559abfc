"""Lesson 12's image can be drawn on with a mouse, a finger and the keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_explorers import IMPORT, LIVE


@pytest.mark.parametrize("viewport", [(1400, 900), (390, 844)], ids=["laptop", "phone"])
def test_drawing(open_cells, viewport):
    tab = open_cells([IMPORT + "explore.naive_bayes()"], viewport=viewport, touch=True)
    page, rows = tab.page, [["."] * 8 for _ in range(8)]
    page.locator(LIVE).wait_for()
    explorer = page.locator(".mlmap-explorer")

    def expect_ink(pixels, sign="#"):
        for row, column in pixels:
            rows[row - 1][column - 1] = sign
        drawn = " ".join(map("".join, rows))
        expect(explorer.locator(".mlmap-call")).to_contain_text(drawn, timeout=15_000)

    def place(row, column):
        """Rows and columns count from 1, and need not be whole."""
        first, last = (explorer.get_by_label(f"row {n}, column {n}").bounding_box() for n in (1, 8))
        return (
            first["x"] + first["width"] / 2 + (last["x"] - first["x"]) * (column - 1) / 7,
            first["y"] + first["height"] / 2 + (last["y"] - first["y"]) * (row - 1) / 7,
        )

    explorer.get_by_role("button", name="Clear").click()
    expect_ink([])
    explorer.get_by_label("row 5, column 5").scroll_into_view_if_needed()

    page.mouse.move(*place(2, 2))
    page.mouse.down()
    page.mouse.move(*place(2, 7))  # in one leap
    page.mouse.up()
    expect_ink([(2, column) for column in range(2, 8)])
    page.mouse.click(*place(7.6, 1.4))  # near a corner of its pixel
    expect_ink([(8, 1)])

    touch = page.context.new_cdp_session(page)
    for kind, row in [("touchStart", 4), ("touchMove", 5), ("touchMove", 7)]:
        x, y = place(row, 6)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect_ink([(row, 6) for row in range(4, 8)])
    page.touchscreen.tap(*place(5, 2))
    expect_ink([(5, 2)])

    pen = explorer.get_by_label("the pen", exact=True)
    for key, pixel in [("ArrowRight", (5, 3)), ("ArrowDown", (6, 3)), ("ArrowLeft", (6, 2))]:
        pen.press(key)
        expect_ink([pixel])
    for key in ["ArrowDown", "ArrowRight", "ArrowRight", "ArrowDown"]:  # without waiting
        page.keyboard.press(key)
    expect_ink([(7, 2), (7, 3), (7, 4), (8, 4)])

    explorer.get_by_role("combobox", name="pen").select_option(label="Erase")
    expect(explorer.locator(".mlmap-call")).to_contain_text("erase")
    page.mouse.click(*place(2, 4))
    expect_ink([(2, 4)], ".")
    assert tab.problems() == []
