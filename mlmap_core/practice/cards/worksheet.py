"""The card of a derivation or a drill. It passes the page's requests to `replies.reply`."""

import secrets
from typing import Any

import traitlets

from mlmap_core.practice import record, replies
from mlmap_core.practice.replies import Json
from mlmap_core.widgets.cell_widget import MARKER_MIMETYPE, CellWidget
from mlmap_core.widgets.web_widget import JS, WebWidget, read_module


class WorksheetCard(WebWidget):
    """js/worksheet/main.js says what the card expects of each trait and message."""

    _esm = read_module(JS / "worksheet" / "main.js")
    _css = (JS / "worksheet" / "worksheet.css").read_text(encoding="utf-8")

    sheet = traitlets.Dict().tag(sync=True)
    work = traitlets.Dict().tag(sync=True)

    def __init__(self, sheet: Json) -> None:
        super().__init__(sheet=sheet, work=record.unsaved_work)
        self.on_msg(self._receive)
        self.observe(self._remember, "work")

    def _receive(self, _card: Any, request: Json, _buffers: Any) -> None:
        try:
            self.send({"id": request["id"], "reply": replies.reply(request)})
        except Exception as error:  # an author's drill may raise anything
            self.send({"id": request["id"], "error": f"{type(error).__name__}: {error}"})

    def _remember(self, change: Json) -> None:
        for kind, entries in change["new"].items():
            before = change["old"].get(kind, {})
            changed = {name: work for name, work in entries.items() if work != before.get(name)}
            record.unsaved_work[kind] = record.unsaved_work.get(kind, {}) | changed


class Worksheet(CellWidget):
    """Shows a card, or `markdown` where there is no kernel."""

    def __init__(self, card: WorksheetCard, markdown: str) -> None:
        self.card, self._markdown = card, markdown
        super().__init__([card])

    def _fallback(self) -> tuple[Json, Json, str]:
        sheet = self.card.sheet
        marker = {"work": {"kind": sheet["kind"], "name": sheet["name"]}}
        text = f"{self._markdown}\n\n*Run this cell to work on it.*"
        return {"text/markdown": text, MARKER_MIMETYPE: marker}, {}, repr(self)

    def __repr__(self) -> str:
        return self._markdown


def derivation(name: str | Json) -> Worksheet:
    """The derivation of this name. Make it the last line of a cell to show it.

    Given `Derivation.handout()` in place of a name, the card keeps the lines and marks nothing.
    """
    sheet: Json
    if isinstance(name, dict):
        sheet = replies.sheet(name) | {"homework": True}
    else:
        sheet = replies.reply({"type": "pose", "kind": "derivations", "name": name})
    steps = [(step.get("label") or step["prompt"])["markdown"] for step in sheet["steps"]]
    lines = "\n".join(f"{place}. {step} …" for place, step in enumerate(steps, 1))
    markdown = f"**Derivation.** {sheet['prompt']['markdown']}\n\n{lines}"
    return Worksheet(WorksheetCard(sheet), markdown)


def drill(name: str) -> Worksheet:
    """A problem of this kind, with fresh numbers. Make it the last line of a cell to show it."""
    kept = record.work("drills").get(name, {}).get("seed")
    seed = kept if type(kept) is int else secrets.randbits(31)
    sheet = replies.reply({"type": "pose", "kind": "drills", "name": name, "seed": seed})
    markdown = f"**Drill.** {sheet['title']['markdown']}, with fresh numbers each time."
    return Worksheet(WorksheetCard(sheet), markdown)
