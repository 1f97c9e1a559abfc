"""A regression line cut at 0.5 against a sigmoid, when one point lies far out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...datasets.supplied import Sample
from ...datasets.two_classes import exam
from ...drawing.axes import label, legend, panels
from ...drawing.classes import ClassPoints
from ...drawing.curves import curve, dot
from ...drawing.style import FAINT
from ...drawing.text import significant
from ...estimators.fitting import fit
from ...models import linear, logistic
from ...models.checks import Array
from ...models.objective import with_ones
from ...widgets.controls import checkbox, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, Scene, cached
from ..linked import padded
from .data_panel import class_keys
from .problem import users_sample

FARTHEST = 12


def threshold_vs_sigmoid(
    X: Any = None, y: Any = None, *, distance: float = 1.8, wrong_label: bool = False
) -> Explorer:
    """Drag one point far out, and compare a line cut at 0.5 with logistic regression.

    The point is added to the data, `distance` standard deviations from their mean, on the side
    of class 1. `X` has one column, and `y` two labels.
    """
    scene = ThresholdVsSigmoid(users_sample(X, y, (1,)))
    return Explorer(scene, threshold_vs_sigmoid, distance=distance, wrong_label=wrong_label)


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
    presets = {
        "Close by": {"distance": 1.8},
        "Far and right": {"distance": FARTHEST},
        "Far and wrong": {"distance": FARTHEST, "wrong_label": True},
    }

    def __init__(self, own: Sample | None) -> None:
        self.sample = own or exam()
        self._data_arguments = {"X": "X", "y": "y"} if own else {}
        x, y = self.sample.X[:, 0], self.sample.y
        self.mean = x.mean()
        self.stride = x.std() if x[y == 1].mean() >= self.mean else -x.std()

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "distance": slider("outlier, s.d.", 0, FARTHEST, 0.1),
            "wrong_label": checkbox("Give it the wrong label"),
        }

    @cached()
    def fits(self, p: Params) -> Fits:
        x = np.append(self.sample.X, self.mean + p.distance * self.stride)
        y = np.append(self.sample.y, 0.0 if p.wrong_label else 1.0)
        X = with_ones(x)
        best = fit(logistic.objective(X, y))
        line = linear.least_squares(X, y) - [0.5, 0]
        return Fits(np.column_stack([x, y]), line, best.weights, best.separated)

    def setup(self, figure: Figure) -> None:
        (ax,) = (self.ax,) = panels(figure)
        reach = np.append(self.sample.X, self.mean + FARTHEST * self.stride)
        ax.set(xlim=padded(reach, 0.03), ylim=(-0.25, 1.35), yticks=[0, 0.5, 1])
        label(ax, self.sample.feature_names[0], "label, and prediction")
        ax.axhline(0.5, color=FAINT, linewidth=2)
        self.line = curve(ax, "mean", linewidth=2)
        self.sigmoid = curve(ax, "mle", linewidth=2)
        self.cuts = [
            dot(ax, role, linestyle="-", linewidth=0.8, markevery=[1], zorder=2.5, markersize=size)
            for role, size in [("mle", 10), ("mean", 6)]
        ]
        self.points = ClassPoints(ax, 2, markersize=6.5)
        self.missed = dot(ax, "mean", marker="o", markersize=12, mfc="none", markeredgewidth=1.2)
        self.missed.set_markeredgecolor(self.line.get_color())
        models = {"line": self.line, "sigmoid": self.sigmoid, "the line's mistakes": self.missed}
        legend(figure, {**class_keys(self.points, self.sample), **models})

    def draw(self, p: Params) -> None:
        fits = self.fits(p)
        x = np.linspace(*self.ax.get_xbound(), 400)
        self.line.set_data(x[[0, -1]], with_ones(x[[0, -1]]) @ fits.line + 0.5)
        self.sigmoid.set_data(x, logistic.sigmoid(with_ones(x) @ fits.sigmoid))
        for cut, w in zip(self.cuts, (fits.sigmoid, fits.line), strict=True):
            cut.set_data([crossing(w)] * 3, [-0.25, 0.5, 1.35])
        self.points.set_data(fits.points, fits.points[:, 1].astype(int))
        self.missed.set_data(*fits.points[fits.mistakes(fits.line)].T)

    def handles(self, p: Params) -> list[Handle]:
        def move(x: float, _: float) -> Changes:
            return {"distance": float((x - self.mean) / self.stride)}

        x, y = self.fits(p).points[-1]
        return [Handle("the outlier", self.ax, x, y, move, along="x")]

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
        if p.wrong_label:
            return (
                "The outlier has the label of the other side, and now it pulls on both fits. "
                "The sigmoid ignores far points only when they agree with it."
            )
        height, mu = outlier @ fits.line + 0.5, logistic.sigmoid(outlier @ fits.sigmoid)
        start = f"At the outlier the line predicts {height:z.2f} and the sigmoid {mu:.2f}."
        if height > 1.15:
            return (
                f"{start} Squared error punishes the line for going past 1, so the line tilts to "
                "meet a point that it already had right. The sigmoid has almost nothing to gain."
            )
        return f"{start} Each changes its answer where it crosses 0.5. Drag the outlier away."
