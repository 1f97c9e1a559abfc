"""anywidget's limit on how long a widget may take to start, and our way around it."""

import os

from playwright.sync_api import expect

from mlmap_core.widgets.web_widget import JS, read_module

SLOW_MODULE = """import { keepListening } from "HOST";
await new Promise((resolve) => setTimeout(resolve, 2200));
export default {
  initialize({ model }) {
    if (model.get("name") === "ours") keepListening(model);
    (window.slow ??= {})[model.get("name")] = model;
  },
};
"""
WIDGETS = """import traitlets
from mlmap_core.widgets.web_widget import WebWidget

class Slow(WebWidget):
    _esm = {module!r}
    name = traitlets.Unicode().tag(sync=True)
    heard = traitlets.Bool().tag(sync=True)

widgets = [Slow(name="stock"), Slow(name="ours")]"""


def test_a_slow_widget_hears_the_kernel_only_with_keep_listening(open_cells, tmp_path):
    """If the stock widget hears too, anywidget is mended: remove keepListening from host.js."""
    entry = tmp_path / "slow.js"
    host = os.path.relpath(JS / "shared" / "host.js", tmp_path).replace(os.sep, "/")
    entry.write_text(SLOW_MODULE.replace("HOST", host), "utf-8")
    tab = open_cells(
        [WIDGETS.format(module=read_module(entry)), "for w in widgets: w.heard = True"]
    )
    tab.page.wait_for_function("window.slow?.stock && slow.ours?.get('heard')")
    assert tab.page.evaluate("slow.stock.get('heard')") is False


SLOW_CARD = """from mlmap_core import practice
from mlmap_core.practice.cards.question import QuestionCard

QuestionCard._esm = "await new Promise((done) => setTimeout(done, 2200));" + QuestionCard._esm
asked = practice.question("three_heads_in_four")
asked"""
WHILE_IT_STARTS = "asked.card.explorer = {'state': 'moved'}"


def test_a_card_that_starts_too_slowly_for_anywidget_loses_nothing(open_cells):
    tab = open_cells([SLOW_CARD, WHILE_IT_STARTS])
    card = tab.page.locator(".mlmap-card")
    card.get_by_role("textbox").fill("3/4")
    model = """async () => {
      const {model, content} = jupyterapp.shell.currentWidget;
      const view = 'application/vnd.jupyter.widget-view+json';
      const id = model.cells.get(0).outputs.get(0).data[view].model_id;
      const manager = await content.rendermime.createRenderer(view)._manager.promise;
      window.slowCard = (await manager.get_model(id)).get('children')[0];
    }"""
    tab.page.evaluate(model)
    deafness = "slowCard._handle_comm_msg({content: {data: {}}}).catch(error => error.message)"
    assert "Failed to initialize model" in tab.page.evaluate(deafness)
    tab.page.wait_for_function("slowCard.get('explorer').state === 'moved'", timeout=30_000)
    card.get_by_role("button", name="Commit").click()
    expect(card).to_contain_text("Yes, it is 0.75", timeout=60_000)
    answer = "jupyterapp.shell.currentWidget.model.getMetadata('mlmap_record').questions[0].first"
    assert tab.page.evaluate(answer) == {"given": "3/4", "correct": True}
