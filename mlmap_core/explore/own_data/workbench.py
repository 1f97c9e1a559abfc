"""Fit the MLE and the MAP to any table, and compare them on rows that neither has seen."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from IPython.display import DisplayHandle, display

from ...widgets.cell_widget import close_family, current_run
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes
from .code import fit_code
from .columns import counted, quoted
from .comparison import Comparison, Study
from .parts import Report, TableChooser
from .source import Source, source_of, uploaded
from .weights import weight_table


def workbench(
    data: pd.DataFrame | str | os.PathLike[str] | None = None,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    model: str = "auto",
    prior_scale: float = 1.0,
    seed: int = 0,
) -> Explorer:
    """Fit the MLE and the MAP to a table, and compare them on held-out rows.

    `data` is a DataFrame or the path of a CSV, TSV or .xlsx file; left out, it is the penguins.
    `target` and `features` name columns; left out, they are suggested. `model` is "auto",
    "linear", "logistic" or "softmax". `seed` picks the quarter of the rows that is held out.
    """
    return Workbench(
        data=data, target=target, features=features, model=model, prior_scale=prior_scale, seed=seed
    )


class Workbench(Explorer):
    """An explorer whose table can change, and with it the options of its controls."""

    def __init__(self, **params: Any) -> None:
        self._scene = Comparison(self._show_progress)
        self._report = Report()
        self._chooser = TableChooser()
        self._shown_source: Source | None = None
        self._progress_line: DisplayHandle | None = None
        self._is_made = False
        try:
            if params["data"] is not None and not isinstance(params["data"], pd.DataFrame):
                self._show_progress("Reading the file")
            super().__init__(self._scene, workbench, **params | {"data": source_of(params["data"])})
        except BaseException:
            close_family(self._chooser)
            close_family(self._report)
            raise
        finally:
            self._show_progress("")
        self._is_made = True
        panel = self._panel
        self.children = [panel.toolbar, self._chooser, panel.grid, self._picture, self._report]
        self.add_class("mlmap-workbench")
        self._chooser.on_msg(lambda _, message, files: self._for_user(self._load, message, *files))

    def _load(self, message: dict[str, Any], content: bytes = b"") -> None:
        self._show_progress("Reading the file")
        try:
            if "path" in message:  # Windows copies a path with quotes around it
                self._change({"data": message["path"].strip().strip('"')})
            else:
                self._change({"data": uploaded(message["name"], message["size"], bytes(content))})
        except OSError as error:
            raise ValueError(str(error)) from None
        finally:
            self._show_progress("")

    def _change(self, request: Changes, **how: Any) -> None:
        try:
            super()._change(request, **how)
        finally:
            self._show_progress("")

    def _resolve(self, request: Changes) -> Params:
        """A new table starts the choices afresh, and a new target gets a new proposal."""
        request, before = dict(request), self.params
        if "data" in request:
            request = {"target": None, "features": None, "model": "auto"} | request
            request["data"] = source_of(request["data"])
        source = self._scene.source(before | request)
        if request.get("target") is not None:
            request["target"] = target = source.column_named(request["target"])
            request.setdefault("model", "auto")
            if before.features is not None:
                request.setdefault("features", [f for f in before.features if f != target] or None)
        if (features := request.get("features")) is not None:
            is_one = isinstance(features, str) or not isinstance(features, Iterable)
            names = map(source.column_named, [features] if is_one else features)
            request["features"] = tuple(dict.fromkeys(names))
        # These are checked against the new table, while the controls still list the old one.
        columns = {name: request.pop(name) for name in ("target", "features") if name in request}
        return super()._resolve(request) | columns

    def _show_controls(self, preset: str | None = None, moved: str | None = None) -> None:
        p, widgets = self.params, self._panel.widgets
        source, study = self._scene.source(p), self._scene.study(p)
        target = self._scene.derived(p)["target"]
        self._panel._showing = True  # new options move a control's value, and that is no request
        try:
            if source is not self._shown_source:
                widgets["target"].options = list(source.columns)
                self._chooser.path = source.path
                self._report.page = self._report.page or ("notes" if p.data else "")
                self._shown_source = source
            widgets["features"].options = [name for name in source.columns if name != target]
        finally:
            self._panel._showing = False
        super()._show_controls(preset, moved)
        widgets["prior_scale"].continuous_update = isinstance(study, str) or not study.is_slow
        with self._report.hold_sync():
            self._show_report(source, study)

    def _show_report(self, source: Source, study: Study | str) -> None:
        p, report = self.params, self._report
        rows = len(next(iter(source.columns.values())).raw)
        notes = [f"{source.title} has {counted(rows, 'row')} and {len(source.columns):,} columns."]
        if source.header_line > 1:
            notes[0] += f" Its names are on line {source.header_line}; all above that is skipped."
        flawed = [f"{quoted(c.name)} {c.flaw}." for c in source.columns.values() if c.flaw]
        if isinstance(study, str):
            report.notes, report.weights, report.code = notes + flawed, [], ""
            return
        design = study.fits.design
        report.notes = notes + flawed + design.notes
        report.weights = weight_table(design, study.fits.mle, self._scene.map(p))
        report.code = fit_code(source.code, study.fits, p.prior_scale)

    def _show_progress(self, doing: str) -> None:
        """In the widget or, while its cell is still making it, as a line of the cell's output."""
        if self._is_made:
            self._report.progress = doing
        elif self._progress_line:
            self._progress_line.update({"text/plain": f"{doing}…"} if doing else {}, raw=True)
        elif doing and current_run():
            self._progress_line = display({"text/plain": f"{doing}…"}, raw=True, display_id=True)
