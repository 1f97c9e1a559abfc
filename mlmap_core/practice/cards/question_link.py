"""Which explorer a question means, setting it, and knowing whether it is still so."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from mlmap_core.widgets.cell_code import calls
from mlmap_core.widgets.cell_widget import CellWidget


@dataclass(frozen=True)
class Case:
    """What an explorer of this name is to show."""

    explorer: str
    preset: str | None
    params: Mapping[str, Any]


class Cell(TypedDict):
    """A code cell, as the page sees it."""

    id: str
    source: str
    has_output: bool


class ExplorerLink:
    """Ties a question to the first explorer of its name below it, or else to the nearest above.

    `tell` is given each new state of the link: "set", "moved" (since it was set), "waiting" (for
    its cell to run), "absent" or "failed".
    """

    def __init__(
        self, case: Case, question: CellWidget, tell: Callable[[dict[str, Any]], None]
    ) -> None:
        self._case, self._question, self._tell = case, question, tell
        self._explorer: CellWidget | None = None
        self._shown: dict[str, Any] = {}  # the explorer's parameters once it was set
        self._place: dict[str, str] = {}  # its cell, and whether that is above or below
        self._cells: Sequence[Cell] = ()

    def connect(self, cells: Sequence[Cell]) -> None:
        """Set the explorer, now or when it runs. Without `cells`, go by the order of running."""
        self.disconnect()
        CellWidget._observers.append(self._notice)
        self._cells = cells
        self._place, explorer = self._by_place() or ({}, self._by_running_order())
        if explorer:
            self._set(explorer)
        else:
            self._tell_of_wait()

    def disconnect(self) -> None:
        if self._notice in CellWidget._observers:
            CellWidget._observers.remove(self._notice)
        if self._explorer and self._compare in (watchers := _state(self._explorer).watchers):
            watchers.remove(self._compare)
        self._explorer = None

    def _by_place(self) -> tuple[dict[str, str], CellWidget | None] | None:
        """The cell and its explorer, if that has run. None if the question's place is unknown."""
        cells, question = self._cells, self._question
        here = next((i for i, cell in enumerate(cells) if cell["id"] in question._cells), None)
        if here is None:
            return None
        with_output = {cell["id"] for cell in cells if cell["has_output"]}
        in_view = [explorer for explorer in self._named() if explorer._cells & with_output]
        search = [("below", cell) for cell in cells[here:]]
        search += [("above", cell) for cell in reversed(cells[:here])]
        for side, cell in search:
            found = [explorer for explorer in in_view if cell["id"] in explorer._cells]
            if cell is cells[here]:
                if explorer := _next_or_last(found, question):
                    return {"cell": cell["id"]}, explorer
            elif found:
                explorer = found[0 if side == "below" else -1]
                # One cell may make an explorer, and another show it.
                shown_in = cell["id"] if cell["has_output"] else min(explorer._cells & with_output)
                return {"cell": shown_in, "side": side}, explorer
            elif self._case.explorer in dict(calls(cell["source"])):
                return {"cell": cell["id"], "side": side}, None
        return {}, None

    def _by_running_order(self) -> CellWidget | None:
        return _next_or_last(self._named(), self._question)

    def _named(self) -> list[CellWidget]:
        return [widget for widget in CellWidget._open if self._case.explorer in _names(widget)]

    def _notice(self, widget: CellWidget) -> None:
        """A widget is about to be shown, has just been made, or is closed."""
        if self._explorer:
            if widget is self._explorer and widget.comm is None:
                self.disconnect()
                self._tell({"state": "moved"})
        elif widget in self._named() and self._is_awaited(widget):
            self._cells = [
                {**cell, "has_output": cell["has_output"] or cell["id"] in widget._cells}
                for cell in self._cells
            ]
            place, explorer = self._by_place() or ({}, None)
            self._place = place if explorer is widget else {}
            self._set(widget)
        else:
            self._tell_of_wait()

    def _is_awaited(self, explorer: CellWidget) -> bool:
        return not self._place or self._place["cell"] in explorer._cells

    def _tell_of_wait(self) -> None:
        if self._place:
            self._tell({"state": "waiting", **self._place})
        else:
            known = {name for widget in CellWidget._open for name in _names(widget)}
            known.discard(self._case.explorer)  # open in the kernel, but gone from the page
            self._tell({"state": "absent", "name": self._case.explorer, "known": sorted(known)})

    def _set(self, explorer: CellWidget) -> None:
        state = _state(explorer)
        try:
            state.show_case(self._case.preset, self._case.params)
        except Exception as error:  # a callback's traceback would reach only the log console
            self.disconnect()
            self._tell({"state": "failed", "reason": f"{type(error).__name__}: {error}"})
            return
        self._explorer, self._shown = explorer, dict(state.params)
        state.watchers.append(self._compare)
        self._compare()

    def _compare(self) -> None:
        assert self._explorer
        now = _state(self._explorer).params
        same = all(_is_same(now.get(name), value) for name, value in self._shown.items())
        self._tell({"state": "set", **self._place} if same else {"state": "moved"})


def _next_or_last(explorers: list[CellWidget], question: CellWidget) -> CellWidget | None:
    later = [explorer for explorer in explorers if explorer._serial > question._serial]
    return later[0] if later else explorers[-1] if explorers else None


def _is_same(one: Any, other: Any) -> bool:
    try:
        return one is other or bool(one == other)
    except ValueError:  # arrays and tables
        return False


def _names(widget: CellWidget) -> tuple[str, ...]:
    """What a question may call this widget, if it is an explorer."""
    if "mlmap-explorer" not in widget._dom_classes:
        return ()
    return (*_state(widget).names, *widget._makers)


def _state(explorer: Any) -> Any:
    # Imported here so that a question with no explorer never loads matplotlib.
    from mlmap_core.explore.explorer import state_of

    return state_of(explorer)
