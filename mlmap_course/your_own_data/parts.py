"""The widgets that only the workbench has. They show a user's text as text, never as HTML."""

from pathlib import Path

import traitlets

from mlmap_core.widgets.web_widget import WebWidget, read_module

from .uploads import SUFFIXES, UPLOAD_LIMIT

JS = Path(__file__).with_name("js")


class TableChooser(WebWidget):
    """Sends {name, size} with a file's bytes, {path}, or the {button} that was pressed.

    Unlike the stock widgets, it holds back a file that is too large, and can send one path twice.
    """

    _esm = read_module(JS / "chooser.js")
    upload_limit = traitlets.Int(UPLOAD_LIMIT).tag(sync=True)
    suffixes = traitlets.Unicode(",".join(SUFFIXES)).tag(sync=True)
    path = traitlets.Unicode().tag(sync=True)  # of the table in use
    loads = traitlets.Int().tag(sync=True)  # at each one, the box drops whatever was typed
    # js/chooser.js describes these.
    refusal = traitlets.Dict().tag(sync=True)
    offers = traitlets.List(traitlets.Dict()).tag(sync=True)
    earlier = traitlets.List(traitlets.Dict()).tag(sync=True)


class Report(WebWidget):
    """What was done, every weight, and the code: one at a time, under a row of buttons."""

    _esm = read_module(JS / "report.js")
    _css = (JS / "workbench.css").read_text(encoding="utf-8")
    notes = traitlets.List(traitlets.Unicode()).tag(sync=True)
    weights = traitlets.List(traitlets.Dict()).tag(sync=True)
    code = traitlets.Unicode().tag(sync=True)
    page = traitlets.Unicode().tag(sync=True)  # "notes", "weights" or "code"; empty for none
    progress = traitlets.Unicode().tag(sync=True)  # what the kernel is busy with, if anything
