"""Which explorer a question means, setting it, and knowing whether it is still so."""

from collections.abc import Callable
from typing import Any

from mlmap_core.explore.scene_params import same
from mlmap_core.practice.questions import Question
from mlmap_core.widgets.cell_code import calls
from mlmap_core.widgets.cell_widget import CellWidget


class ExplorerLink:
    """Ties a question to the first explorer of its name below it, or else to the nearest above.

    `tell` is given each new state of the link, as a Link of js/question/sentences.js.
    """

    def __init__(self, asked: Question, card: CellWidget, tell: Callable[[Any], None]) -> None:
        self._asked, self._card, self._tell = asked, card, tell
        self._explorer: CellWidget | None = None
        self._shown: dict[str, Any] = {}  # the explorer's parameters once it was set
        self._place: dict[str, str] = {}  # its cell, and whether that is above or below

    def connect(self, cells: list[dict[str, Any]]) -> None:
        """Set the explorer, now or when it runs. Without `cells`, go by the order of running."""
        self.disconnect()
        self._cells = cells
        self._with_output = {cell["id"] for cell in cells if cell["has_output"]}
        CellWidget._observers.append(self._notice)
        self._follow()
        # An explorer shows one case, so a card that was waiting for the same one gives way.
        for other in [getattr(observer, "__self__", None) for observer in CellWidget._observers]:
            if isinstance(other, ExplorerLink) and other is not self and self._shares_wait(other):
                other.disconnect(state="idle")

    def disconnect(self, **news: str) -> None:
        if self._notice in CellWidget._observers:
            CellWidget._observers.remove(self._notice)
        if self._explorer and self._compare in (watchers := _state(self._explorer).watchers):
            watchers.remove(self._compare)
        self._explorer = None
        if news:
            self._tell(news)

    def _shares_wait(self, other: "ExplorerLink") -> bool:
        same_cell = other._place.get("cell") == self._place.get("cell")
        return same_cell and not other._explorer and other._asked.explorer == self._asked.explorer

    def _find(self) -> tuple[dict[str, str], CellWidget | None]:
        """The explorer's place, if that is known, and the explorer, if it has run."""
        cells, name = self._cells, self._asked.explorer
        named = [widget for widget in CellWidget._open if name in explorer_names(widget)]
        here = next((i for i, cell in enumerate(cells) if cell["id"] in self._card._cells), None)
        if here is None:
            return {}, self._next_or_last(named)
        in_view = [explorer for explorer in named if explorer._cells & self._with_output]
        if beside := self._next_or_last([e for e in in_view if cells[here]["id"] in e._cells]):
            return {"cell": cells[here]["id"]}, beside
        search = [("below", cell) for cell in cells[here + 1 :]]
        search += [("above", cell) for cell in reversed(cells[:here])]
        for side, cell in search:
            if found := [explorer for explorer in in_view if cell["id"] in explorer._cells]:
                explorer = found[0 if side == "below" else -1]
                # One cell may make an explorer, and another show it.
                shown_in = {cell["id"]} & self._with_output or explorer._cells & self._with_output
                return {"cell": min(shown_in), "side": side}, explorer
            if name in dict(calls(cell["source"])):
                return {"cell": cell["id"], "side": side}, None
        return {}, None

    def _next_or_last(self, explorers: list[CellWidget]) -> CellWidget | None:
        later = [explorer for explorer in explorers if explorer._serial > self._card._serial]
        return later[0] if later else explorers[-1] if explorers else None

    def _notice(self, widget: CellWidget) -> None:
        """A widget is about to be shown, has just been made, or is closed."""
        if not self._explorer:
            self._with_output |= widget._cells
            is_meant = widget.comm and self._asked.explorer in explorer_names(widget)
            self._follow(widget if is_meant else None)
        elif widget is self._explorer and widget.comm is None:
            self.disconnect(state="moved")

    def _follow(self, newest: CellWidget | None = None) -> None:
        self._place, explorer = self._find()
        if explorer := explorer if self._place else explorer or newest:
            self._set(explorer)
        elif self._place:
            self._tell({"state": "waiting", **self._place})
        else:
            known = {name for widget in CellWidget._open for name in explorer_names(widget)}
            others = sorted(known - {self._asked.explorer})  # it may be open, but off the page
            self._tell({"state": "absent", "name": self._asked.explorer, "known": others})

    def _set(self, explorer: CellWidget) -> None:
        state = _state(explorer)
        try:
            state.show_case(self._asked.preset, self._asked.params)
        except Exception as error:  # a callback's traceback would reach only the log console
            self.disconnect(state="failed", reason=f"{type(error).__name__}: {error}")
            return
        self._explorer, self._shown = explorer, dict(state.params)
        state.watchers.append(self._compare)
        self._compare()

    def _compare(self) -> None:
        now = _state(self._explorer).params
        is_set = all(same(now.get(name), value) for name, value in self._shown.items())
        self._tell({"state": "set", **self._place} if is_set else {"state": "moved"})


def explorer_names(widget: CellWidget) -> tuple[str, ...]:
    """What a question may call this widget, if it is an explorer."""
    is_explorer = "mlmap-explorer" in widget._dom_classes
    return (*_state(widget).names, *widget._makers) if is_explorer else ()


def _state(explorer: Any) -> Any:
    from mlmap_core.explore.explorer import state_of  # only now, since it loads matplotlib

    return state_of(explorer)
