"""A widget that belongs to a notebook cell, and goes away when that cell is run again."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

from mlmap_core.widgets.cell_runs import CellRun, calling_functions, current_run
from mlmap_core.widgets.families import family
from mlmap_core.widgets.install_notice import BoxWithNotice

MARKER_MIMETYPE = "application/vnd.mlmap+json"  # tells our JupyterLab extension the output is ours


class CellWidget(BoxWithNotice):
    """Base of explorers and questions. A subclass supplies `_fallback` and `__repr__`."""

    _open: list[CellWidget] = []
    _serials = itertools.count()
    # Each is called with a widget that is about to be shown, has just been made, or is closed.
    _observers: list[Callable[[CellWidget], None]] = []

    def __init__(self, children: Any = (), **traits: Any) -> None:
        self._cells: set[str] = set()  # the cells that made or show this widget
        super().__init__(children, **traits)
        self.add_class("mlmap")
        self._serial = next(CellWidget._serials)  # order of creation
        self._makers = calling_functions()  # a question may name an explorer by one of these
        self._run = run = current_run()
        if run:
            self._retire_earlier_runs(run)
            self._cells.add(run.cell)
        CellWidget._open.append(self)

    @staticmethod
    def _after_cell(_result: Any) -> None:
        """A widget inside another is shown without being asked for its output."""
        run = current_run()
        for widget in list(CellWidget._open):
            if run and widget._run == run:
                widget._tell_observers()

    @staticmethod
    def _retire_earlier_runs(run: CellRun) -> None:
        for widget in list(CellWidget._open):
            if run.cell in widget._cells and widget._run != run:
                widget._cells.remove(run.cell)
                if not widget._cells:
                    widget.close()

    def _fallback(self) -> tuple[dict[str, Any], dict[str, Any], str]:
        """For viewers with no kernel: data and metadata by mimetype, and alternative text."""
        raise NotImplementedError

    def close(self) -> None:
        """Remove the widget from the page and release it. Showing it again reopens it."""
        if self.comm is not None:
            if self in CellWidget._open:
                CellWidget._open.remove(self)
            for member in reversed(list(family(self))):  # ipywidgets would keep them for ever
                ipywidgets.Widget.close(member)
            del self._repr_mimebundle_  # ipywidgets hides the method of a closed widget
            self._tell_observers()

    def _tell_observers(self) -> None:
        for observer in list(CellWidget._observers):
            observer(self)

    def __del__(self) -> None:
        """Nothing to do: an open widget is never collected, except as Python exits."""

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if self.comm is None:
            for member in family(self):
                member._model_id = None
                member.open()
            CellWidget._open.append(self)
        if run := current_run():
            self._run = run
            self._cells.add(run.cell)
        self._tell_observers()
        data, metadata, alt = self._fallback()
        live = super()._repr_mimebundle_(**kwargs)
        marker = {"alt": alt, **data.get(MARKER_MIMETYPE, {})}
        return {**live, **data, "text/plain": repr(self), MARKER_MIMETYPE: marker}, metadata


if shell := get_ipython():
    shell.events.register("post_run_cell", CellWidget._after_cell)
