"""The points of two classes, and a logistic model drawn over them."""

from __future__ import annotations

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ...datasets.supplied import Sample
from ...drawing.classes import ClassPoints, Regions
from ...drawing.curves import curve
from ...drawing.style import GREY
from ...drawing.text import plain
from ...models.checks import Array
from ...models.logistic import logit, sigmoid
from ..linked import Range, Window, padded
from .problem import Problem

PROBABILITY_LIMITS = (-0.08, 1.08)
WIDE_LEFT = 0.95  # inches of margin, for tick labels in a user's own units
GAP = np.full((1, 2), np.nan)


class DataPanel:
    """With one feature the model is its sigmoid; with two, the lines where μ is 0.1 and 0.9."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.regions = Regions(ax, 2)
        self.sigmoid = curve(ax, "current", zorder=2)
        self.sides = curve(ax, "current", color=GREY, linewidth=0.7, linestyle=(0, (2, 2)))
        self.points = ClassPoints(ax, 2)
        self._shown: Problem | None = None

    def show(self, problem: Problem, w: Array) -> None:
        """`w` holds the intercept first, in the problem's units."""
        w = w.round(10)  # rounding error in a weight of zero is no boundary
        raw = np.append(problem.in_data_units(w), [0] * (2 - problem.features))
        self.regions.set_weights(np.stack([np.zeros(3), raw]))
        if problem is not self._shown:  # new data makes matplotlib rebuild its paths
            self.points.set_data(problem.points, problem.sample.y)
            self._shown = problem
        self.sigmoid.set_visible(problem.features == 1)
        self.sides.set_visible(problem.features == 2)
        if problem.features == 1:
            x = np.linspace(*self.ax.get_xbound(), 240)
            self.sigmoid.set_data(x, sigmoid(raw[0] + raw[1] * x))
        else:
            low, high = (level_line(self.ax, raw, z) for z in logit([0.1, 0.9]))
            self.sides.set_data(*np.vstack([low, GAP, high]).T)


def class_keys(points: ClassPoints, sample: Sample, longest: int = 14) -> dict[str, Artist]:
    """Entries for the legend. A user's names may be alike once cut, or like another entry."""
    first, second = (plain(name, longest) for name in sample.class_names)
    return {f"{first} ": points.lines[0], f"{second}  ": points.lines[1]}


def level_line(ax: Axes, w: Array, score: float = 0) -> Array:
    """Two points, beyond the view, on the line where b + w₁x₁ + w₂x₂ equals `score`."""
    bounds = np.array([ax.get_xbound(), ax.get_ybound()])
    middle, size = bounds.mean(axis=1), np.ptp(bounds, axis=1)
    slopes = w[1:] * size  # per width and height of the view
    shortfall, steepness = score - w[0] - w[1:] @ middle, np.hypot(*slopes)
    if abs(shortfall) >= steepness:
        return GAP
    across = slopes / steepness
    along = np.array([-across[1], across[0]])
    return middle + size * (shortfall / steepness * across + np.outer([-1, 1], along))


def aspect(ax: Axes) -> float:
    """The panel's width over its height."""
    return float(ax.bbox.width / ax.bbox.height)


def undistorted(points: Array, ratio: float, unit: Array | float = 1.0) -> tuple[Range, Range]:
    """Limits around the points, at which a `unit` is as long across as up: right angles stay so."""
    low, high = points.min(axis=0), points.max(axis=0)
    shape = np.array([ratio, 1]) * unit
    half = 0.56 * np.max((high - low) / shape) * shape
    middle = (low + high) / 2
    # Rounded, so that the last bits of `ratio`, which vary with the resolution, do not matter.
    x0, x1, y0, y1 = (
        float(middle[k] + side * float(f"{half[k]:.4g}")) for k in (0, 1) for side in (-1, 1)
    )
    return (x0, x1), (y0, y1)


def data_window(ax: Axes, problem: Problem, title: str) -> Window:
    sample = problem.sample
    if problem.features == 1:
        name, one = plain(sample.feature_names[0], 24), plain(sample.class_names[1], 16)
        return Window(padded(sample.X), PROBABILITY_LIMITS, name, f"μ = P({one})", title)
    x, y = undistorted(sample.X, aspect(ax), sample.X.std(axis=0))
    across, up = (plain(name, 24) for name in sample.feature_names)
    return Window(x, y, across, up, title)
