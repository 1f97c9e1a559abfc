"""The widgets that only the workbench has. They show a user's text as text, never as HTML."""

from pathlib import Path

import ipywidgets
import traitlets

from ...widgets.web_widget import WebWidget, read_web
from .source import UPLOAD_LIMIT

WEB = Path(__file__).with_name("web")


def _module(name: str) -> str:
    return read_web("dom.js", "slow_start.js") + (WEB / name).read_text(encoding="utf-8")


class TableChooser(WebWidget):
    """Sends {name, size} with a file's bytes, or {path}.

    Unlike the stock widgets, it holds back a file that is too large, and can send one path twice.
    """

    _esm = _module("table.js")
    upload_limit = traitlets.Int(UPLOAD_LIMIT).tag(sync=True)
    path = traitlets.Unicode().tag(sync=True)


class FeaturePicker(WebWidget, ipywidgets.ValueWidget):
    """A checkbox for each column, in one widget however wide the table is."""

    _esm = _module("features.js")
    options = traitlets.Tuple().tag(sync=True)
    value = traitlets.Tuple().tag(sync=True)
    disabled = traitlets.Bool(False)

    def __init__(self) -> None:
        super().__init__(_dom_classes=["mlmap-features"])


class Report(WebWidget):
    """What was done, every weight, and the code: one at a time, under a row of buttons."""

    _esm = _module("report.js")
    _css = (WEB / "workbench.css").read_text(encoding="utf-8")
    notes = traitlets.List(traitlets.Unicode()).tag(sync=True)
    weights = traitlets.List(traitlets.List(traitlets.Unicode())).tag(sync=True)
    code = traitlets.Unicode().tag(sync=True)
    page = traitlets.Unicode().tag(sync=True)  # "notes", "weights" or "code"; empty for none
    progress = traitlets.Unicode().tag(sync=True)  # what the kernel is busy with, if anything
