"""Widgets whose browser side is ours: plain JavaScript and CSS in web/, with no build step."""

import uuid
from pathlib import Path

import anywidget
import traitlets


def read_web(*names: str) -> str:
    """The named files, joined. A widget gets its code as one module, so they import nothing."""
    folder = Path(__file__).with_name("web")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


class WebWidget(anywidget.AnyWidget):
    """An anywidget that knows its own id in the browser, as web/slow_start.js needs."""

    own_id = traitlets.Unicode().tag(sync=True)

    def open(self) -> None:
        if self.comm is None:
            self.own_id = self._model_id = uuid.uuid4().hex
        super().open()
