"""A student's gradient that prints at every step, or never returns, leaves the notebook usable."""

from playwright.sync_api import expect

PATIENCE = 60_000
SET_UP = """
import threading
import mlmap_core as mm
from mlmap_core import explore
from mlmap_core.explore.classification.student_code import Worker

def workers():
    return sum(isinstance(thread, Worker) for thread in threading.enumerate())
"""


def run_cell(tab, index):
    """Start a cell, without waiting for it to end."""
    script = """index => {
      jupyterapp.shell.currentWidget.content.activeCellIndex = index;
      jupyterapp.commands.execute('notebook:run-cell').catch(() => {});
    }"""
    tab.page.evaluate(script, index)
    return tab.page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea")


def test_a_loop_that_a_slider_sets_off_is_ended_by_the_time_limit(open_cells):
    student = """
def my_gradient(w, X, y):
    print("w is", w)
    display(w)
    while stuck:
        print("still going")
    return X.T @ (mm.sigmoid(X @ w) - y)

stuck = False
explore.descent(gradient=my_gradient)
"""
    tab = open_cells([SET_UP, student, "stuck = True", "print('workers:', workers(), stuck)"])
    readout = tab.page.locator(".mlmap-readout")
    expect(readout).to_contain_text("Your gradient is right", timeout=PATIENCE)
    tab.page.locator(".mlmap-controls .noUi-handle").first.press("ArrowRight")
    expect(readout).to_contain_text("did not return within 3 seconds", timeout=PATIENCE)
    output = run_cell(tab, 3)
    expect(tab.page.locator(".jp-InputPrompt").nth(3)).to_have_text("[5]:", timeout=PATIENCE)
    expect(output).to_contain_text("workers: 0 True")
    assert tab.page.locator(".jp-OutputArea-child").count() == 2  # the explorer, and that line
    assert tab.problems() == []


def test_an_interrupt_ends_a_loop_in_a_cell_at_once(open_cells):
    student = f"""{SET_UP}
from mlmap_core.explore.classification import student_gradient
student_gradient.SECONDS = 600  # so that only the interrupt can end it

def my_gradient(w, X, y):
    threading.Thread(target=lambda: print("from another", "thread", flush=True)).start()
    while True:
        print("still going")

explore.descent(gradient=my_gradient)
"""
    tab = open_cells([student, "print('workers:', workers())"], run=False)
    output = run_cell(tab, 0)
    expect(output).to_contain_text("from another thread", timeout=PATIENCE)
    tab.command("notebook:interrupt-kernel")
    expect(output).to_contain_text("KeyboardInterrupt", timeout=PATIENCE)
    expect(output).not_to_contain_text("still going")
    tab.wait_until_idle()
    expect(run_cell(tab, 1)).to_contain_text("workers: 0", timeout=PATIENCE)
