"""Fit the MLE and the MAP to any table, and compare them on rows that neither has seen."""

from __future__ import annotations

import os
from collections.abc import Sequence

import pandas as pd
from IPython.display import DisplayHandle, display

from mlmap_core import Explorer
from mlmap_core.explore.explorer import state_of
from mlmap_core.explore.scene_params import Params
from mlmap_core.widgets.cell_runs import current_run

from .code import fit_code
from .comparison import Comparison
from .notes import about_table
from .parts import Report
from .source import Source, source_of
from .table_switcher import TableSwitcher
from .weights import weight_tables


def workbench(
    data: pd.DataFrame | str | os.PathLike[str] | None = None,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    model: str = "auto",
    prior_scale: float = 1.0,
    seed: int = 0,
    trials: str | None = None,
) -> Explorer:
    """Fit the MLE and the MAP to a table, and compare them on held-out rows.

    `data` is a DataFrame or the path of a text file or workbook; left out, it is the penguins.
    `target` and `features` name columns; left out, they are suggested. `model` is "auto",
    "linear", "logistic" or "softmax". `seed` picks the quarter of the rows that is held out.
    If the target counts successes, `trials` names the column that says out of how many.
    """
    progress = ProgressSign()
    scene = Comparison(progress)
    try:
        if isinstance(data, str | os.PathLike):
            progress("Reading the file")
        source = source_of(data)
    finally:
        progress("")
    choices = {"target": target, "features": features, "model": model}
    explorer = Explorer(
        scene, workbench, data=source, **choices, prior_scale=prior_scale, seed=seed, trials=trials
    )
    reporter = Reporter(scene)
    progress.report = reporter.report
    reporter.show(explorer.params)
    state_of(explorer).watchers.append(lambda: reporter.show(explorer.params))
    chooser = TableSwitcher(explorer, progress).chooser
    explorer.children = [chooser, *explorer.children, reporter.report]
    explorer.add_class("mlmap-workbench")
    return explorer


class Reporter:
    def __init__(self, scene: Comparison) -> None:
        self.report, self._scene = Report(), scene
        self._source: Source | None = None
        self._about_table: list[str] = []

    def show(self, p: Params) -> None:
        report, source, study = self.report, self._scene.source(p), self._scene.study(p)
        with report.hold_sync():
            if source is not self._source:
                self._source, self._about_table = source, about_table(source)
                report.page = report.page or ("notes" if p.data else "")
            if isinstance(study, str):
                report.notes, report.weights, report.code = self._about_table, [], ""
                return
            design = study.fits.design
            report.notes = self._about_table + design.notes
            report.weights = weight_tables(design, study.fits.mle, self._scene.map(p))
            report.code = fit_code(source, study.fits, p.prior_scale)


class ProgressSign:
    """In the widget or, while its cell is still making it, a line of the cell's output."""

    report: Report | None = None
    _line: DisplayHandle | None = None

    def __call__(self, doing: str) -> None:
        if self.report:
            self.report.progress = doing
        elif self._line:
            self._line.update({"text/plain": f"{doing}…"} if doing else {}, raw=True)
        elif doing and current_run():
            self._line = display({"text/plain": f"{doing}…"}, raw=True, display_id=True)
