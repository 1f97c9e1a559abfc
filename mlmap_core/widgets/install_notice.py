"""What the page says when JupyterLab runs from an environment that lacks anywidget.

None of our JavaScript or CSS loads then. So the notice is a stock widget, whose own style shows it
only beside ipywidgets' error.
"""

import html
import sys
from pathlib import Path
from typing import Any

import ipywidgets
from ipywidgets.widgets.trait_types import TypedTuple
from traitlets import Instance

NOTICE = Path(__file__).with_suffix(".html").read_text("utf-8")


class Notice(ipywidgets.HTML):
    # Each of these would be one more widget, with a connection of its own.
    layout = Instance(ipywidgets.Layout, allow_none=True).tag(sync=True)
    style = Instance(ipywidgets.Style, allow_none=True).tag(sync=True)

    def __init__(self) -> None:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        text = NOTICE.replace("{python}", html.escape(python))
        super().__init__(text, _dom_classes=["mlmap-install-notice"])


def _with_notice(children: tuple[ipywidgets.Widget, ...], box: "BoxWithNotice") -> Any:
    return ipywidgets.widget_serialization["to_json"]([*children, box._install_notice], box)


class BoxWithNotice(ipywidgets.VBox):
    """The notice is a child in the browser only, so `children` is what the caller set."""

    children = TypedTuple(trait=Instance(ipywidgets.Widget)).tag(
        sync=True, to_json=_with_notice, from_json=ipywidgets.widget_serialization["from_json"]
    )
    # Not shared: for as long as a widget is open, the page keeps every box that has shown it.
    _install_notice = Instance(Notice, args=())
