import json
import zlib

import pytest

from mlmap_core.explore.explorer import widget_of


@pytest.fixture
def page_of():
    """Stands in for the browser's half of an explorer."""

    class Page:
        def __init__(self, explorer):
            self.widget, self.heard = widget_of(explorer), []
            self.widget.send = self.hear

        def hear(self, message, buffers=()):
            has_frames = message["kind"] in ("state", "ahead")
            self.heard.append(
                message | (json.loads(zlib.decompress(*buffers)) if has_frames else {})
            )

        def ask(self, kind, **fields):
            """Send a request, and return its one reply."""
            self.heard.clear()
            request = {"kind": kind, "id": "r", "held": [], "narrow": False}
            self.widget._handle_custom_msg(request | fields, [])
            (reply,) = [message for message in self.heard if message["kind"] != "progress"]
            assert reply["reply"] == "r"
            return reply

        def ahead(self, name, values, **fields):
            usual = {"budget": 10**6, "version": self.widget._version}
            return self.ask("ahead", name=name, values=values, **usual | fields)["frames"]

    return Page
