"""The widget that shows an explorer, and the kernel's half of its conversation with the page.

Each request from the page gets exactly one reply, so the page always knows how much work is
waiting. Its half is in js/explorer/.
"""

import contextlib
import functools
import threading
import time
from collections.abc import Iterator
from typing import Any

import traitlets
from IPython.core.getipython import get_ipython

from mlmap_core.widgets.web_widget import JS, WebWidget, read_module

from . import exports
from .drawing.sheet import USUAL
from .frames import Frame, packed
from .scene_params import Changes
from .state import State

Message = dict[str, Any]


class ExplorerWidget(WebWidget):
    """The controls, the picture with its handles, the player and the readout."""

    _esm = read_module(JS / "explorer" / "index.js")
    _css = (JS / "explorer" / "explorer.css").read_text(encoding="utf-8")

    # The first frame travels with the widget, so there is a picture even while the kernel is busy.
    first = traitlets.Dict().tag(sync=True)
    first_frame = traitlets.Bytes().tag(sync=True)
    place = traitlets.Dict().tag(sync=True)  # in its notebook. See js/explorer/kept_settings.js.

    def __init__(self, state: State, place: Message) -> None:
        self._state = state
        self._version = 0  # counts the changes, so that the page can tell which frames are stale
        self._callback = threading.local()  # has a `reply` while this thread is in a callback
        self._cell_is_running = _cell_is_running()
        super().__init__(first=self._setting(), first_frame=packed([state.frame()]), place=place)
        state.watchers.append(self._changed)
        self.on_msg(self._answer)

    @contextlib.contextmanager
    def showing_errors(self, **reply: Any) -> Iterator[None]:
        """For a callback, whose changes are the reader's. Jupyter would hide its error in a log."""
        self._callback.reply = reply
        try:
            yield
        except KeyboardInterrupt:
            self.send({"kind": "error", "text": "The kernel was interrupted.", **reply})
        except Exception as error:
            self.send({"kind": "error", "text": error_text(error), **reply})
        finally:
            self._callback.reply = None

    def _setting(self) -> Message:
        """All that the page needs beside the frames."""
        state = self._state
        controls = state.controls().items()
        return {
            "name": state.name,
            "version": self._version,
            "controls": [{"name": name, "label": c.label, **c.spec()} for name, c in controls],
            "buttons": list(state.scene.buttons()),
            "presets": list(state.scene.presets),
            "preset": state.preset,
            "kept": state.kept(),
            "slow": state.scene.is_slow(state.params),
        }

    def _changed(self) -> None:
        with self._state.lock:
            self._version += 1
            reply = getattr(self._callback, "reply", None)
            if not reply:  # otherwise the reply will tell
                news = {"kind": "state", "setting": self._setting(), "byReader": reply is not None}
                self.send(news, [packed([self._state.frame()])])

    def _answer(self, _sender: Any, request: Message, _buffers: Any) -> None:
        with self._state.lock, self.showing_errors(reply=request["id"]):
            start = time.perf_counter()
            reply, payload = self._reply_to(request)
            spent = round(1000 * (time.perf_counter() - start), 1)
            self.send({**reply, "reply": request["id"], "spent": spent}, [payload])

    def _reply_to(self, request: Message) -> tuple[Message, bytes]:
        state, held = self._state, set(request["held"])
        width, height = request.get("inches") or USUAL
        state.narrow, state.inches = request["narrow"], (width, height)
        match request["kind"]:
            case "ahead":
                return {"kind": "ahead"}, packed(list(self._ahead(request)), held)
            case "download":
                return {"kind": "file"}, exports.export(state, request["format"], self._progress)
            case "set":
                state.change(self._changes(request["name"], request["value"]))
            case "seek":
                state.change({"step": state.step_at(request["value"])}, state.preset)
            case "step":
                state.take_steps(request["count"])
            case "drag":
                frames, text = self._drag(request)
                reply = {"kind": "state", "setting": self._setting(), "text": text}
                return reply, packed(frames, held)
            case "nudge":
                state.nudge(request["label"], request["right"], request["down"])
            case "preset":
                state.show_case(request["name"], {})
            case "button":
                state.change(state.scene.buttons()[request["label"]](state.params))
            case "restore":
                state.restore(request["kept"])
            case "reset":
                state.change(state.start)
        return {"kind": "state", "setting": self._setting()}, packed([state.frame()], held)

    def _drag(self, request: Message) -> tuple[list[Frame], str]:
        """A frame for each place that the handle went through, and the refusal of the last one."""
        frames, refusal = [], ""
        for place in [*request.get("via", ()), (request["left"], request["top"])]:
            try:
                self._state.drag(request["label"], *place)
                refusal = ""
            except Exception as error:
                refusal = error_text(error)
            frames.append(self._state.frame())
        return frames, refusal

    def _changes(self, name: str, sent: Any) -> Changes:
        return {name: self._state.controls()[name].from_page(sent)}

    def _ahead(self, request: Message) -> Iterator[Frame | None]:
        """As many frames as the time allows: of a slider or, if none is named, of the animation."""
        state, name = self._state, request["name"]
        if "playing" in request and request["version"] == self._version:
            state.follow_player(request["playing"])
        if name and self._cell_is_running.is_set():
            return
        state.scene.expect(name, request["values"])
        start = 0.0
        for value in request["values"]:
            try:
                if name:
                    params = state.resolve(self._changes(name, value))
                else:
                    params = state.params | {"step": state.step_at(value)}
                # Resolving the first value may have trained for them all. That is not to be wasted.
                start = start or time.perf_counter()
                yield state.frame_at(params)
            except Exception:
                yield None  # the error is shown if the user stops here
            if start and time.perf_counter() - start > request["budget"] / 1000:
                return

    def _progress(self, done: float) -> None:
        self.send({"kind": "progress", "done": done})


def error_text(error: Exception) -> str:
    """A ValueError is a scene's refusal, in words meant for the user."""
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


@functools.cache
def _cell_is_running() -> threading.Event:
    """Where callbacks run beside a cell, frames fetched ahead would slow that cell down."""
    running = threading.Event()
    if shell := get_ipython():
        shell.events.register("pre_run_cell", lambda *_: running.set())
        shell.events.register("post_run_cell", lambda *_: running.clear())
    return running
