"""A regression line cut at 0.5 against a sigmoid, when one point lies far out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlmap_core import Checkbox, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import FAINT, PURPLE
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.fitting.classifier_fit import fit
from mlmap_core.models import linear, logistic
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import with_ones
from mlmap_course.shared.classes import class_points
from mlmap_course.shared.data_panel import class_names
from mlmap_course.shared.limits import padded
from mlmap_course.shared.supplied import Sample
from mlmap_course.shared.two_class_problem import users_sample
from mlmap_course.shared.two_classes import exam
from mlmap_course.shared.wording import fixed, significant

FARTHEST = 12
RINGED = {"markerfacecolor": "none", "markeredgecolor": PURPLE, "markeredgewidth": 1.2}


@explorer(data=["X", "y"])
def threshold_vs_sigmoid(
    X: Any = None, y: Any = None, *, distance: float = 1.8, wrong_label: bool = False
) -> Scene:
    """Drag one point far out, and compare a line cut at 0.5 with logistic regression.

    The point is added to the data, `distance` standard deviations from their mean, on the side
    of class 1. `X` has one column, and `y` two labels.
    """
    return ThresholdVsSigmoid(users_sample(X, y, (1,)) or exam())


@dataclass(frozen=True, eq=False)
class Fits:
    """Both models as scores that are positive where they predict class 1."""

    points: Array  # (n + 1, 2), the outlier last
    line: Array  # intercept less 0.5, and slope
    sigmoid: Array
    separated: bool

    def mistakes(self, w: Array) -> Any:
        x, y = self.points.T
        return (w[0] + w[1] * x > 0) != (y == 1)


def crossing(w: Array) -> float:
    return float(-w[0] / w[1]) if w[1] else np.nan


class ThresholdVsSigmoid(Scene):
    distance = Slider("outlier, s.d.", 0, FARTHEST, 0.1)
    wrong_label = Checkbox("Give it the wrong label")

    presets = {
        "Close by": {"distance": 1.8},
        "Far and right": {"distance": FARTHEST},
        "Far and wrong": {"distance": FARTHEST, "wrong_label": True},
    }

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        x, y = sample.X[:, 0], sample.y
        self.mean = x.mean()
        self.stride = x.std() if x[y == 1].mean() >= self.mean else -x.std()
        self.without_outlier = fit(logistic.objective(with_ones(x), y)).weights

    @cached
    def fits(self, p: Params) -> Fits:
        x = np.append(self.sample.X, self.mean + p.distance * self.stride)
        y = np.append(self.sample.y, 0.0 if p.wrong_label else 1.0)
        X = with_ones(x)
        best = fit(logistic.objective(X, y))
        line = linear.least_squares(X, y) - [0.5, 0]
        return Fits(np.column_stack([x, y]), line, best.weights, best.separated)

    def plot(self, p: Params, figure: Sheet) -> None:
        fits, reach = self.fits(p), np.append(self.sample.X, self.mean + FARTHEST * self.stride)
        ax = figure.panel(xlim=padded(reach, 0.03), ylim=(-0.25, 1.35), yticks=[0, 0.5, 1])
        ax.set(xlabel=self.sample.feature_names[0], ylabel="label, and prediction")
        ax.axhline(0.5, color=FAINT, linewidth=2)
        class_points(ax, fits.points, fits.points[:, 1], class_names(self.sample), markersize=6.5)
        ends, x = np.array(ax.xlim), np.linspace(*ax.xlim, 400)
        ax.plot(ends, with_ones(ends) @ fits.line + 0.5, style="mean", linewidth=2, label="line")
        mu = logistic.sigmoid(with_ones(x) @ fits.sigmoid)
        ax.plot(x, mu, style="mle", linewidth=2, label="sigmoid")
        for w, style, size in [(fits.sigmoid, "mle", 10), (fits.line, "mean", 6)]:
            ax.axvline(crossing(w), style=style, linestyle="-", linewidth=0.8)
            ax.dot(crossing(w), 0.5, style=style, markersize=size, zorder=2.5)
        missed = fits.points[fits.mistakes(fits.line)]
        ax.dot(*missed.T, markersize=12, label="the line's mistakes", **RINGED)
        outlier, label = fits.points[-1]
        ax.handle("the outlier", outlier, label, self._move_outlier, along="x")

    def _move_outlier(self, x: float, _: float) -> Changes:
        return {"distance": float((x - self.mean) / self.stride)}

    def numbers(self, p: Params) -> dict[str, str]:
        fits = self.fits(p)
        numbers = {"outlier at": significant(fits.points[-1, 0])}
        for name, w in [("line", fits.line), ("sigmoid", fits.sigmoid)]:
            numbers[f"{name} cuts at"] = significant(crossing(w))
            numbers[f"{name}'s mistakes"] = f"{fits.mistakes(w).sum()}"
        return numbers

    def describe(self, p: Params) -> str:
        fits = self.fits(p)
        outlier = with_ones(fits.points[-1:, 0])[0]
        if fits.separated:
            return (
                "The classes do not overlap, so the sigmoid has no MLE: steeper is always better."
            )
        if p.wrong_label and outlier @ self.without_outlier > 0:
            return (
                "The outlier has the label of the other side, and now it pulls on both fits. "
                "The sigmoid ignores far points only when they agree with it."
            )
        height, mu = outlier @ fits.line + 0.5, logistic.sigmoid(outlier @ fits.sigmoid)
        start = f"At the outlier the line predicts {fixed(height, 2)} and the sigmoid {mu:.2f}."
        if height > 1.15 and mu > 0.95:
            return (
                f"{start} Squared error punishes the line for going past 1, so the line tilts to "
                "meet a point that it already had right. The sigmoid has almost nothing to gain."
            )
        invitation = " Drag the outlier away." if p.distance < FARTHEST else ""
        return f"{start} Each changes its answer where it crosses 0.5.{invitation}"
