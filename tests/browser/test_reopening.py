"""A saved lesson shows live widgets if its kernel has them, and otherwise their fallbacks."""

import secrets

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from tools import lab

MARKER = "application/vnd.mlmap+json"
CELLS = [
    "from mlmap_core import explore, practice",
    "explore.mle_vs_map()",
    "practice.question('four_heads')",
]
LIVE = ".mlmap:has([data-mlmap=live])"
PATIENCE = {"timeout": 60_000}
# Notes whatever the page ever shows of these, however briefly.
WATCHER = """
window.seen = new Set();
new MutationObserver(() => {
  for (const output of document.querySelectorAll('.jp-OutputArea-output')) {
    if (/model not found|Loading widget/.test(output.innerText)) seen.add(output.innerText);
    if (output.querySelector('.mlmap-fallback')?.checkVisibility()) seen.add('fallback');
  }
}).observe(document, {subtree: true, childList: true, attributeFilter: ['class']});
"""
OPTIONS = {"viewport": (1200, 1600), "init_script": WATCHER}


def seen(tab):
    return tab.page.evaluate("[...seen]")


def is_trusted(tab):
    return tab.page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(1).trusted")


def expect_live(tab):
    expect(tab.page.locator(LIVE)).to_have_count(2, **PATIENCE)
    expect(tab.page.locator(".mlmap-fallback:visible")).to_have_count(0)


def expect_fallbacks(tab):
    # Wait until ipywidgets has given up, which is when it would have shown its error.
    expect(tab.page.get_by_text("model not found")).to_have_count(2, **PATIENCE)
    alt = nbformat.read(tab.path, 4).cells[1].outputs[0].data[MARKER]["alt"]
    expect(tab.page.get_by_alt_text(alt)).to_be_visible()
    expect(tab.page.locator(".mlmap-fallback.jp-RenderedMarkdown")).to_be_visible()
    assert seen(tab) == ["fallback"]
    assert tab.problems() == []


def reopen(tab, server, notebook):
    """Open this notebook under a new name and with a new kernel, in place of the one in the tab."""
    name = f"reopened-{secrets.token_hex(4)}.ipynb"
    nbformat.write(notebook, server.root / name)
    tab.command("notebook:clear-all-cell-outputs")
    tab.page.evaluate("seen.clear()")
    tab.switch_to(server, name)


def run_and_save(tab, server):
    reopen(tab, server, nbformat.read(server.root / lab.write_cells(server, CELLS), 4))
    tab.run_all()
    expect_live(tab)
    assert seen(tab) == [], "a cell that has just been run shows nothing but its widget"
    tab.command("docmanager:save")


@pytest.fixture(scope="module")
def tab(chromium, server):
    """A page that these tests share. Each opens a notebook of its own in it."""
    with lab.open_cells(chromium, server, [""], run=False, **OPTIONS) as tab:
        yield tab


@pytest.fixture(scope="module")
def saved_path(tab, server):
    """A lesson that has been run and saved. Tests open copies of it."""
    run_and_save(tab, server)
    return tab.path


def test_a_reload_is_live_until_the_kernel_is_restarted(tab, server):
    run_and_save(tab, server)
    tab.reload()
    expect_live(tab)
    assert set(seen(tab)) <= {"fallback"}

    tab.page.evaluate(f"{lab.SESSION}.kernel.restart()")
    tab.reload()
    expect_fallbacks(tab)


@pytest.mark.parametrize("trusted", [True, False])
def test_a_new_kernel_shows_fallbacks_until_the_cells_are_run(tab, saved_path, server, trusted):
    notebook = nbformat.read(saved_path, 4)
    if not trusted:
        notebook.cells[0].source += "  # no longer what was signed"
    reopen(tab, server, notebook)
    assert is_trusted(tab) == trusted
    expect_fallbacks(tab)
    tab.run_all()
    expect_live(tab)


def test_a_still_has_its_alt_text_and_an_untrusted_file_supplies_no_widget(tab, saved_path, server):
    output = nbformat.read(saved_path, 4).cells[1].outputs[0]
    still = new_output(
        "display_data",
        {"image/png": output.data["image/png"]},
        metadata={"image/png": {"alt": 'A <still> "picture"'}},
    )
    model_id = output.data["application/vnd.jupyter.widget-view+json"]["model_id"]
    label = {
        "model_name": "LabelModel",
        "model_module": "@jupyter-widgets/controls",
        "model_module_version": "2.0.0",
        "state": {"value": "from the file"},
    }
    state = {"version_major": 2, "version_minor": 0, "state": {model_id: label}}
    notebook = nbformat.read(saved_path, 4)
    notebook.metadata.widgets = {"application/vnd.jupyter.widget-state+json": state}
    notebook.cells[0] = new_code_cell("still", outputs=[still])
    reopen(tab, server, notebook)
    expect(tab.page.get_by_alt_text('A <still> "picture"')).to_be_visible(**PATIENCE)
    expect(tab.page.get_by_alt_text(output.data[MARKER]["alt"])).to_be_visible(**PATIENCE)
    # Each of our outputs holds its fallback alone: no widget is even attempted.
    expect(tab.page.locator(".mlmap-fallback ~ *")).to_have_count(0)
