"""The weights of both fits with their uncertainty: a few as a plot, and all of them as a table."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ...drawing.axes import ceiling, label
from ...drawing.curves import curve, dot
from ...drawing.style import FAINT, INK, STYLES
from ...drawing.text import significant
from .design import Design
from .fits import Estimate, Fits
from .labels import abridged, width

Positions = NDArray[np.intp]  # in the flattened weights

MOST_ROWS = 6
OFFSETS = {"mle": 0.08, "map": 0.32}  # below the middle of a row, to leave room for its name


def weight_table(design: Design, mle: Estimate, map_: Estimate) -> list[list[str]]:
    """A header, then a row for each weight."""
    rows = [["weight", "MLE ± standard error", "MAP ± posterior standard deviation"]]
    for position in range(mle.weights.size):
        k, j = divmod(position, len(design.terms) + 1)
        term = design.terms[j - 1] if j else "intercept"
        name = f"{design.classes[k + 1]}: {term}" if design.classes else term
        rows.append([name, *(_entry(e.weights[k, j], e.stderr[k, j]) for e in (mle, map_))])
    return rows


def _entry(weight: float, stderr: float) -> str:
    if np.isinf(stderr):
        return "unbounded"
    if np.isnan(stderr):
        return f"{significant(weight)} (not determined)"
    return f"{significant(weight)} ± {significant(stderr, 2)}"


def clearest(fits: Fits) -> Positions:
    """Which weights to plot: those that stand out most from their errors."""
    weights, stderr = fits.mle.weights, fits.mle.stderr
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where(np.isinf(stderr), 1e9 + np.abs(weights), np.abs(weights) / stderr)
    ratios = np.nan_to_num(ratios)
    ratios[:, 0] = -1  # intercepts have no prior
    return np.sort(np.argsort(-ratios.ravel(), kind="stable")[: min(MOST_ROWS, ratios[:, 1:].size)])


def reach(chosen: Positions, mle: Estimate, map_: Estimate) -> float:
    """A round limit for the axis, beyond every bar that has an end."""
    ends = [
        np.abs(e.weights.flat[chosen]) + 2 * np.nan_to_num(e.stderr.flat[chosen], posinf=np.inf)
        for e in (mle, map_)
    ]
    # With no MLE to set the scale, the axis would otherwise shrink along with the MAP.
    least = 10 if mle.separated else 0
    return ceiling(np.max(ends, where=np.isfinite(ends), initial=least) or 1)


class WeightPanel:
    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        ax.spines["left"].set_visible(False)
        ax.set_yticks([])
        ax.axvline(0, color=FAINT, linewidth=1.5, zorder=0)
        style = {"fontsize": 9, "color": INK, "parse_math": False, "va": "bottom"}
        place = ax.get_yaxis_transform()
        self.names = [
            ax.text(0, row - 0.04, "", style, transform=place) for row in range(MOST_ROWS)
        ]
        self.rules = ax.plot([], [], color=FAINT, linewidth=0.6, transform=place, zorder=0)[0]
        self.bars = {role: curve(ax, role, linestyle="-", linewidth=1.4) for role in OFFSETS}
        self.dots = {
            role: dot(ax, role, markersize=7.5 if role == "mle" else 5.5) for role in OFFSETS
        }
        runaway = {"linestyle": "none", "color": STYLES["mle"]["color"], "clip_on": False}
        self.arrows = {
            side: curve(ax, "mle", marker=m, **runaway) for side, m in [(-1, "<"), (1, ">")]
        }

    def set_rows(self, design: Design, chosen: Positions) -> None:
        columns, is_softmax = len(design.terms) + 1, design.model == "softmax"
        for row, text in enumerate(self.names):
            text.set_visible(row < len(chosen))
            if row < len(chosen):
                k, j = divmod(int(chosen[row]), columns)
                start = f"{abridged(design.classes[k + 1], 0.8, 9)}: " if is_softmax else ""
                text.set_text(start + abridged(design.terms[j - 1], 2.1 - width(start, 9), 9))
        total = len(design.terms) * max(len(design.classes) - 1, 1)
        some = f"{len(chosen)} of {total} weights" if total > len(chosen) else "Weights"
        unit = f"change in {abridged(design.target.name, 1.4)}"
        if design.classes:
            unit = f"log-odds against {abridged(design.classes[0], 0.95)}"
        label(self.ax, unit, title=f"{some} ± 2 sd")
        between = np.arange(1, len(chosen)) - 0.48
        self.rules.set_data([0, 1, np.nan] * len(between), between.repeat(3))
        spare = max(0, 4 - len(chosen)) / 2
        self.ax.set_ylim(len(chosen) - 0.45 + spare, -0.45 - spare)

    def show(self, chosen: Positions, mle: Estimate, map_: Estimate) -> None:
        edge = self.ax.get_xbound()[1]
        for role, estimate in [("map", map_), ("mle", mle)]:
            x, stderr = estimate.weights.flat[chosen], estimate.stderr.flat[chosen]
            y, runs_away = np.arange(len(chosen)) + OFFSETS[role], np.isinf(stderr)
            start = np.where(runs_away, 0, x - 2 * stderr)
            end = np.where(runs_away, np.sign(x) * edge, x + 2 * stderr)
            ends = np.column_stack([start, end, np.full(len(x), np.nan)])
            self.bars[role].set_data(ends.ravel(), y.repeat(3))
            self.dots[role].set_data(x[~runs_away], y[~runs_away])
        for side, arrow in self.arrows.items():  # only the MLE, drawn last, can run away
            going = runs_away & (np.sign(x) == side)
            arrow.set_data(end[going], y[going])
            arrow.set_visible(going.any())
