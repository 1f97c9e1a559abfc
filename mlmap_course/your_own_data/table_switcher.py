"""The user's tables: loading one, reading it another way, and going back to an earlier one."""

import functools
from collections.abc import Callable
from typing import Any

from mlmap_core import Explorer
from mlmap_core.explore.explorer import state_of, widget_of
from mlmap_core.explore.scene_params import Params

from . import offers
from .design import MIN_GROUPS
from .fits import Progress
from .parts import TableChooser
from .source import Source, TableFile, read
from .uploads import saved, uploaded
from .wording import quoted

MOST_KEPT = 3


class TableSwitcher:
    """Answers the chooser. A preset, Reset or a new table puts her last settings on a button."""

    def __init__(self, explorer: Explorer, progress: Progress) -> None:
        self.chooser = TableChooser()
        self._explorer, self._progress = explorer, progress
        self._last = explorer.params
        self._kept: dict[str, Params] = {}  # by the table's name, oldest first
        self._refusal: offers.Offer | None = None
        self._actions: dict[str, Callable[[], None]] = {}
        self._show()
        state_of(explorer).watchers.append(self._follow)
        self.chooser.on_msg(self.answer)

    def answer(self, _widget: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        with state_of(self._explorer).lock, widget_of(self._explorer).showing_errors():
            if "button" in message:
                self._actions.get(message["button"], self._show)()
            elif "path" in message:  # Windows copies a path with quotes around it
                self._load(TableFile(message["path"].strip().strip('"')))
            else:
                try:
                    self._load(uploaded(message["name"], message["size"], bytes(buffers[0])))
                except ValueError as error:
                    self._refuse(None, error)

    def _load(self, file: TableFile) -> None:
        self._progress("Reading the file")
        try:
            source = saved(read(file, MIN_GROUPS))
        except (ValueError, OSError) as error:
            return self._refuse(file, error)
        finally:
            self._progress("")
        self._explorer.set(data=source, **self._choices_that_suit(source))

    def _choices_that_suit(self, source: Source) -> dict[str, Any]:
        """A corrected file, or the same one read another way, keeps the choices."""
        p = self._explorer.params
        if p.data is None or p.data.columns.keys() != source.columns.keys():
            return {}
        return {name: p[name] for name in ("target", "features", "model", "trials")}

    def _refuse(self, file: TableFile | None, error: Exception) -> None:
        self._refusal = offers.for_refusal(file, error)
        self._show()

    def _follow(self) -> None:
        before, now, start = self._last, self._explorer.params, state_of(self._explorer).start
        self._last, self._refusal = now, None
        if now.data is not before.data:
            self.chooser.loads += 1
        is_reread = _path(before.data) and _path(before.data) == _path(now.data)
        has_left = now == start or (now.data is not before.data and not is_reread)
        if before.data and has_left and now != before:
            name = before.data.name
            if before != start or name not in self._kept:  # Reset can bring those settings back
                self._kept.pop(name, None)
                self._kept = dict([*self._kept.items(), (name, before)][-MOST_KEPT:])
        self._kept = {name: params for name, params in self._kept.items() if params != now}
        self._show()

    def _show(self) -> None:
        source, chooser = self._last.data, self.chooser
        target = state_of(self._explorer).frame().values["target"]
        on_offer = offers.for_table(source, target) if source else []
        if self._refusal:
            shown = quoted(source.name) if source else "the penguins"
            on_offer.insert(0, offers.Offer(f"The workbench still shows {shown}.", {}))
        self._actions = {}
        with chooser.hold_sync():
            chooser.path = _path(source)
            chooser.refusal = self._offer(self._refusal) if self._refusal else {}
            chooser.offers = list(map(self._offer, on_offer))
            chooser.earlier = [
                self._button(f"Back to {quoted(name)}", functools.partial(self._explorer.set, **p))
                for name, p in reversed(self._kept.items())
            ]

    def _offer(self, offer: offers.Offer) -> dict[str, Any]:
        buttons = [
            self._button(label, functools.partial(self._load, file), offer.text)
            for label, file in offer.ways.items()
        ]
        return {"text": offer.text, "buttons": buttons}

    def _button(self, label: str, action: Callable[[], None], topic: str = "") -> dict[str, str]:
        """Its id is its meaning, so a second click never presses the button that took its place."""
        self._actions[topic + label] = action
        return {"label": label, "id": topic + label}


def _path(source: Source | None) -> str:
    return source.file.path if source and source.file else ""
