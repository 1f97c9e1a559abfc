"""Widgets whose browser side is ours: plain JavaScript and CSS in js/, with no build step."""

import hashlib
import json
import re
import uuid
from pathlib import Path

import anywidget
import traitlets

JS = Path(__file__).with_name("js")
_IMPORT = re.compile(r'(?<= from ")\.{1,2}/[^"]+\.js(?=";$)', re.MULTILINE)
_LOADER = (JS / "loader.js").read_text("utf-8")


def read_module(entry: Path) -> str:
    """A module with all that it imports, as the single source text that anywidget takes."""
    keys: dict[Path, str] = {}
    sources: list[tuple[str, str]] = []

    def key_of(path: Path) -> str:
        path = path.resolve()
        if path not in keys:
            text = path.read_text(encoding="utf-8")
            source = _IMPORT.sub(lambda name: key_of(path.parent / name[0]), text)
            keys[path] = f"mlmap:{hashlib.sha256(source.encode()).hexdigest()[:12]}"
            sources.append((keys[path], source))
        return keys[path]

    arguments = json.dumps([sources, key_of(entry)], ensure_ascii=False)
    return f"{_LOADER}export default await load(...{arguments});\n"


class WebWidget(anywidget.AnyWidget):
    """An anywidget that knows its own id in the browser, as js/shared/host.js needs."""

    own_id = traitlets.Unicode().tag(sync=True)

    def open(self) -> None:
        if self.comm is None:
            self.own_id = self._model_id = uuid.uuid4().hex
        super().open()
