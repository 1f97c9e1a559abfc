"""A student's gradient that fails, prints at every step or never returns leaves Jupyter usable."""

from playwright.sync_api import expect

PATIENCE = 60_000
STUDENT = """
import threading
import mlmap_core as mm
from mlmap_core import explore, practice
from mlmap_course.optimizers import student_gradient

def my_gradient(w, X, y):
    print("w is", w)
    display(w)
    if fault == "raises":
        return X @ y
    if fault == "shape":
        return mm.sigmoid(X @ w) - y
    if fault == "exits":
        exit()
    if fault == "loops":
        if announce:
            threading.Thread(target=lambda: print("from another", "thread", flush=True)).start()
        while True:
            try:
                print("still", "going")
            except Exception if announce else BaseException:
                pass
    return X.T @ (mm.sigmoid(X @ w) - y)

fault, announce = None, False
explore.descent(gradient=my_gradient)
"""
FAULTS = {
    "raises": "raised ValueError on line",
    "shape": "returned shape (40,)",
    "exits": "raised SystemExit",
    "loops": "did not return within 3 seconds",
}
UNTIL_INTERRUPTED = """
student_gradient.SECONDS, fault, announce = 600, 'loops', True
explore.descent(gradient=my_gradient)
"""
CHECK = "fault = 'exits'; practice.check(my_gradient)"


def run_cell(tab, index):
    """Start a cell, without waiting for it to end."""
    script = """index => {
      jupyterapp.shell.currentWidget.content.activeCellIndex = index;
      jupyterapp.commands.execute('notebook:run-cell').catch(() => {});
    }"""
    tab.page.evaluate(script, index)
    return tab.page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea")


def test_the_notebook_outlives_every_kind_of_faulty_gradient(open_cells):
    switches = [f"fault = {fault!r}; print(fault)" for fault in FAULTS]
    cells = [STUDENT, *switches, CHECK, UNTIL_INTERRUPTED, "print('alive', 6 * 7)"]
    tab = open_cells(cells, run=False)
    output = run_cell(tab, 0)
    readout = output.locator(".mlmap-readout")
    expect(readout).to_contain_text("Your gradient is right", timeout=PATIENCE)
    expect(readout).to_contain_text("w is [")

    # A slider sets each fault off, where Jupyter's interrupt cannot reach.
    for index, (fault, words) in enumerate(FAULTS.items(), start=1):
        expect(run_cell(tab, index)).to_contain_text(fault, timeout=PATIENCE)
        output.get_by_role("slider", name="step size").press("ArrowRight")
        expect(readout).to_contain_text(words, timeout=PATIENCE)
    expect(run_cell(tab, 5)).to_contain_text("It calls exit", timeout=PATIENCE)
    expect(output.locator(".jp-OutputArea-child")).to_have_count(1)  # the explorer alone
    assert tab.problems() == []

    output = run_cell(tab, 6)
    expect(output).to_contain_text("from another thread", timeout=PATIENCE)
    tab.command("notebook:interrupt-kernel")
    expect(output).to_contain_text("KeyboardInterrupt", timeout=PATIENCE)
    expect(output).not_to_contain_text("still going")
    tab.wait_until_idle()
    expect(run_cell(tab, 7)).to_contain_text("alive 42", timeout=PATIENCE)
