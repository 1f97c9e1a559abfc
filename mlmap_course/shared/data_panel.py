"""The points of two classes, and a logistic model drawn over them."""

from __future__ import annotations

import numpy as np

from mlmap_core.explore.drawing.panel import GAP, Panel
from mlmap_core.explore.drawing.style import GREY
from mlmap_core.models.checks import Array
from mlmap_core.models.logistic import logit, sigmoid
from mlmap_course.shared.limits import padded
from mlmap_course.shared.wording import plain

from .classes import class_points, regions
from .supplied import Sample
from .two_class_problem import Problem

LEFT, WIDE_LEFT = 0.62, 0.95  # inches of margin; the wider is for ticks in a user's own units
SIDES = logit([0.1, 0.9])


def frame_data(ax: Panel, sample: Sample, title: str = "Data") -> None:
    """Limits and labels. Two features have equally long standard deviations."""
    names = sample.feature_names
    ax.set(title=title, xlabel=names[0])
    if len(names) == 1:
        chance = f"μ = P({plain(sample.class_names[1], 16)})"
        ax.set(xlim=padded(sample.X), ylim=(-0.08, 1.08), ylabel=chance)
    else:
        across, up = sample.X.T
        ax.set(xlim=padded(across, 0.06), ylim=padded(up, 0.06), ylabel=names[1])
        ax.set(aspect=across.std() / up.std())


def draw_points(ax: Panel, problem: Problem) -> None:
    class_points(ax, problem.points, problem.y, class_names(problem.sample))


def class_names(sample: Sample) -> list[str]:
    return [plain(name, 14) for name in sample.class_names]


def draw_model(ax: Panel, problem: Problem, w: Array, label: str | None = None) -> None:
    """The two regions; and the sigmoid or, with two features, the lines where μ is 0.1 and 0.9.

    `w` holds the intercept first, in the problem's units.
    """
    w = w.round(10)  # rounding error in a weight of zero is no boundary
    raw = np.append(problem.in_data_units(w), [0] * (2 - problem.features))
    regions(ax, np.stack([np.zeros(3), raw]))
    if problem.features == 1:
        x = np.linspace(*ax.xlim, 240)
        ax.plot(x, sigmoid(raw[0] + raw[1] * x), style="current", label=label)
    else:
        low, high = (level_line(ax, raw, score) for score in SIDES)
        sides = np.vstack([low, GAP, high])
        ax.plot(*sides.T, color=GREY, linewidth=0.7, linestyle=(0, (2, 2)), label=label)


def level_line(ax: Panel, w: Array, score: float = 0) -> Array:
    """Two points, beyond the view, on the line where b + w₁x₁ + w₂x₂ equals `score`."""
    low, high = np.transpose([ax.xlim, ax.ylim])
    middle, size = (low + high) / 2, high - low
    slopes = w[1:] * size  # per width and height of the view
    shortfall, steepness = score - w[0] - w[1:] @ middle, np.hypot(*slopes)
    if abs(shortfall) >= steepness:
        return GAP
    across = slopes / steepness
    along = np.array([-across[1], across[0]])
    return middle + size * (shortfall / steepness * across + np.outer([-1, 1], along))


def frame_weights(ax: Panel, corners: Array, xlabel: str, ylabel: str, title: str) -> None:
    """Equal scales around these weights, so that descent crosses the contours at right angles."""
    xlim, ylim = (padded(values, 0.06) for values in corners.T)
    ax.set(xlim=xlim, ylim=ylim, aspect="equal", xlabel=xlabel, ylabel=ylabel, title=title)
