"""The weights of both fits with their intervals: a few as a plot, and all of them as tables."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.style import FAINT
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.wording import significant

from .design import Design
from .fits import Estimate
from .wording import quoted, shortened

Positions = NDArray[np.intp]  # in the flattened weights

MOST_ROWS = 6
OFFSETS = {"mle": 0.08, "map": 0.32}  # below the middle of a row, to leave room for its name
HEADER = ["weight", "MLE ± standard error", "95% interval", "MAP ± posterior sd", "95% interval"]


def weight_tables(design: Design, *estimates: Estimate) -> list[dict[str, Any]]:
    """Each has a caption and rows, of which the first is the header."""
    meaning = f"Changes in {quoted(design.target.name)}"
    if design.classes:
        whose = quoted(design.classes[1]) if len(design.classes) == 2 else "each class"
        meaning = f"Log-odds of {whose} against {quoted(design.classes[0])}"
    labels = f" Labels are compared with {quoted(*design.references)}." if design.references else ""
    if not design.is_scaled.any():
        return [{"caption": f"{meaning}.{labels}", "rows": _rows(design, *estimates)}]
    unscaled = [_in_own_units(design, estimate) for estimate in estimates]
    return [
        {
            "caption": f"{meaning}, per standard deviation of a numeric feature.{labels}",
            "rows": _rows(design, *estimates),
        },
        {"caption": f"{meaning}, in the table's own units.", "rows": _rows(design, *unscaled)},
    ]


def _in_own_units(design: Design, estimate: Estimate) -> Estimate:
    """Slopes are divided by the standard deviations, and the intercept moves to x = 0."""
    mean, sd = design.mean[design.is_term[1:]], design.sd[design.is_term[1:]]
    to_zero, units = np.append(1, -mean / sd), np.append(1, sd)
    weights, stderr = estimate.weights / units, estimate.stderr / units
    weights[:, 0], involved = estimate.weights @ to_zero, to_zero != 0
    unknown = np.sum(estimate.stderr[:, involved], axis=1)  # NaN or infinite, if any of them is
    known = np.linalg.norm(to_zero[involved] @ estimate.spread[:, involved], axis=1)
    stderr[:, 0] = np.where(np.isfinite(unknown), known, np.nan)
    return replace(estimate, weights=weights, stderr=stderr)


def _rows(design: Design, *estimates: Estimate) -> list[list[str]]:
    rows, terms = [HEADER], ["intercept", *design.terms]
    for k, j in np.ndindex(estimates[0].weights.shape):
        name = f"{design.classes[k + 1]}: {terms[j]}" if design.classes else terms[j]
        rows.append([name, *(cell for estimate in estimates for cell in _cells(estimate, k, j))])
    return rows


def _cells(estimate: Estimate, k: int, j: int) -> tuple[str, str]:
    weight, stderr = estimate.weights[k, j], estimate.stderr[k, j]
    if np.isinf(stderr):
        return "unbounded", ""
    if np.isnan(stderr):
        return "not determined" if estimate.separated else f"{significant(weight)} ± unknown", ""
    reach = estimate.stderrs_for_95 * stderr
    interval = f"{significant(weight - reach)} to {significant(weight + reach)}"
    return f"{significant(weight)} ± {significant(stderr, 2)}", interval


def clearest(mle: Estimate) -> Positions:
    """Which weights to plot: those that stand out most from their errors."""
    weights, stderr = mle.weights, mle.stderr
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where(np.isinf(stderr), 1e9 + np.abs(weights), np.abs(weights) / stderr)
    ratios = np.nan_to_num(ratios)
    ratios[:, 0] = -1  # intercepts have no prior
    return np.sort(np.argsort(-ratios.ravel(), kind="stable")[: min(MOST_ROWS, ratios[:, 1:].size)])


def plot_weights(ax: Panel, design: Design, mle: Estimate, map_: Estimate) -> None:
    chosen = clearest(mle)
    bars = {
        style: (e.weights.flat[chosen], e.stderrs_for_95 * e.stderr.flat[chosen])
        for style, e in [("mle", mle), ("map", map_)]
    }
    ends = [np.abs(x) + np.nan_to_num(reach, posinf=np.inf) for x, reach in bars.values()]
    # With no MLE to set the scale, the axis would otherwise shrink along with the MAP.
    edge = ceiling(np.max(ends, where=np.isfinite(ends), initial=10 * mle.separated) or 1)
    spare, total = max(0, 4 - len(chosen)) / 2, mle.weights[:, 1:].size
    some = f"{len(chosen)} of {total} weights" if total > len(chosen) else "Weights"
    ax.set(xlim=(-edge, edge), ylim=(len(chosen) - 0.45 + spare, -0.45 - spare), yticks=())
    ax.set(xlabel=_unit(design), title=f"{some}, 95% bars")
    _name_rows(ax, design, chosen)
    for style, (x, reach) in bars.items():
        y, runs_away = np.arange(len(chosen)) + OFFSETS[style], np.isinf(reach)
        start = np.where(runs_away, 0, x - reach)
        end = np.where(runs_away, np.sign(x) * edge, x + reach)
        ax.strokes(np.transpose([[start, end], [y, y]], (2, 1, 0)), style=style, linestyle="-")
        ax.dot(x[~runs_away], y[~runs_away], style=style, markersize=7.5 if style == "mle" else 5.5)
        for side, marker in [(-1, "<"), (1, ">")]:
            going = runs_away & (np.sign(x) == side)
            ax.dot(end[going], y[going], style=style, marker=marker, clip_on=False)


def _unit(design: Design) -> str:
    if design.model == "linear":
        return f"change in {shortened(design.target.name, 1.4)}"
    if design.model == "logistic":
        return f"log-odds of {shortened(design.classes[1], 1.3)}"
    return f"log-odds against {shortened(design.classes[0], 0.95)}"


def _name_rows(ax: Panel, design: Design, chosen: Positions) -> None:
    across = ax.get_yaxis_transform()
    ax.axvline(0, color=FAINT, linewidth=1.5, zorder=0)
    for row, position in enumerate(chosen.tolist()):
        k, j = divmod(position, len(design.terms) + 1)
        name = design.terms[j - 1]
        if design.model == "softmax":
            name = f"{shortened(design.classes[k + 1], 0.8, 9)}: {name}"
        name = shortened(name, ax.inches[0], 9)
        ax.text(0.02, row - 0.04, name, transform=across, fontsize=9, va="bottom")
        if row:
            ax.axhline(row - 0.48, color=FAINT, linewidth=0.6, zorder=0)
