"""The widget that shows frames, and the kernel's half of its conversation with the browser.

The browser sends a request and gets exactly one reply, so it always knows how much work is
waiting. Its half is in web/.
"""

from __future__ import annotations

from typing import Any

import ipywidgets
import traitlets

from .params import Params
from .state import State
from .web_widget import WebWidget, read_web

POSTER_WIDTH = 960
SHARP_QUALITY = 90
WIDEST_MOVING = 2200  # past this, a frame in motion is drawn at half size, and sharp at rest


class Picture(WebWidget):
    """A canvas with its handles, player, readout and download buttons."""

    _esm = read_web(
        *("dom.js", "slow_start.js", "kernel.js", "link.js", "sliders.js", "handles.js"),
        *("player.js", "readout.js", "view.js", "picture.js"),
    )
    _css = read_web("explorer.css")

    # The first frame travels with the widget, so there is a picture even while the kernel is busy.
    first = traitlets.Dict().tag(sync=True)
    poster = traitlets.Bytes().tag(sync=True)
    name = traitlets.Unicode().tag(sync=True)
    sliders: Any = traitlets.List().tag(sync=True, **ipywidgets.widget_serialization)

    def __init__(self, state: State, sliders: list[ipywidgets.ValueWidget]) -> None:
        self._state = state
        self.width = POSTER_WIDTH  # in the screen's own pixels, once the browser has said
        self.version = 0  # of the settings, so that frames requested before a change are dropped
        first, poster = state.frame(state.params, POSTER_WIDTH, SHARP_QUALITY)
        first["version"] = self.version
        super().__init__(first=first, poster=poster, name=state.name, sliders=sliders)

    def frame(self, params: Params, *, at_rest: bool = False) -> tuple[dict[str, Any], bytes]:
        halve = self.width > WIDEST_MOVING and not at_rest
        return self._state.frame(params, self.width // 2 if halve else self.width, SHARP_QUALITY)

    def send_frame(self, content: dict[str, Any], picture: bytes, **extra: Any) -> None:
        self.send({"kind": "frame", "version": self.version, **content, **extra}, [picture])

    def send_ahead(self, frames: list[tuple[dict[str, Any], bytes]], **extra: Any) -> None:
        """The next frames of an animation, which the browser shows when their time comes."""
        contents = [{"version": self.version, **content} for content, _ in frames]
        self.send({"kind": "ahead", "frames": contents, **extra}, [jpeg for _, jpeg in frames])
