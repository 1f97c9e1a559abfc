"""Fit a decision boundary by hand, against the MLE."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import GREY
from mlmap_core.explore.drawing.view import Range
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.fitting.classifier_fit import Fit, fit
from mlmap_core.models import logistic
from mlmap_core.models.checks import Array
from mlmap_course.shared.data_panel import (
    LEFT,
    WIDE_LEFT,
    draw_model,
    draw_points,
    frame_data,
    frame_weights,
    level_line,
)
from mlmap_course.shared.moved_points import Moved, checked_moves, point_handles
from mlmap_course.shared.supplied import Sample
from mlmap_course.shared.two_class_problem import Problem, users_sample
from mlmap_course.shared.two_classes import two_features
from mlmap_course.shared.weight_space import landscape, loss_contours
from mlmap_course.shared.wording import fixed, significant

POINTS = 24
LIMITS = (-1000, 1000)
ARROW_LENGTH, PULL_LENGTH = 0.36, 0.7  # standard deviations for a weight, or a residual, of 1


@explorer(data=["X", "y"])
def logistic_boundary(
    X: Any = None,
    y: Any = None,
    *,
    w1: float = -1,
    w2: float = 2,
    b: float = 0.5,
    moved: Moved = (),
    seed: int = 0,
) -> Scene:
    """Drag a boundary, its weights or the points, and try to beat the loss of the MLE.

    `X` has two columns, and `y` two labels. The weights apply to standardized features.
    `moved` holds (row, x₁, x₂) for each point that has been dragged.
    """
    return LogisticBoundary(users_sample(X, y, (2,)))


def chosen(p: Params) -> Array:
    return np.array([p.b, p.w1, p.w2], dtype=float)


def right_answers(problem: Problem, w: Array) -> int:
    return int(np.sum((problem.X @ w > 0) == problem.y))


def net_pull(problem: Problem, w: Array) -> float:
    return math.hypot(*logistic.gradient(w, problem.X, problem.y))


class LogisticBoundary(Scene):
    w1 = Slider("weight w₁", -5, 5, 0.05, limits=LIMITS)
    w2 = Slider("weight w₂", -5, 5, 0.05, limits=LIMITS)
    b = Slider("intercept b", -5, 5, 0.05, limits=LIMITS)

    presets = {
        "A poor guess": {},
        "Timid": {"w1": 0.4, "w2": 0.3, "b": 0},
        "Overconfident": {"w1": 4, "w2": 3, "b": 0},
        "More accurate": {"w1": 1.75, "w2": 1.3, "b": 0.55},
        "Backwards": {"w1": -1.6, "w2": -1.2, "b": 0},
    }

    def __init__(self, own: Sample | None) -> None:
        self.own = own
        self.n = len(own.y) if own else POINTS
        if own:
            self.presets = {"Start": {}, "No weights": {"w1": 0, "w2": 0, "b": 0}}

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        resample = {"New sample": lambda p: {"seed": p.seed + 1, "moved": ()}}
        return {"Go to the MLE": self._go_to_mle, **({} if self.own else resample)}

    def disabled(self, p: Params) -> list[str]:
        return ["Go to the MLE"] if self.best(p).separated else []

    def _go_to_mle(self, p: Params) -> Changes:
        w = self.best(p).weights
        w = w * min(1, LIMITS[1] / (np.abs(w).max() or 1))
        decimals = 2 + len(str(self.n))  # enough for the pulls of n points to cancel
        return dict(zip(("b", "w1", "w2"), w.round(decimals).tolist(), strict=True))

    def translate(self, p: Params, changes: Changes) -> Changes:
        return {**changes, "moved": checked_moves(changes.get("moved", p.moved), self.n)}

    @cached
    def unmoved(self, p: Params) -> Problem:
        return Problem.of(self.own or two_features(POINTS, p.seed), standardize=True)

    @cached
    def problem(self, p: Params) -> Problem:
        return self.unmoved(p).with_moves(p.moved)

    @cached
    def best(self, p: Params) -> Fit:
        return fit(logistic.objective(self.problem(p).X, self.problem(p).y))

    @cached
    def corners(self, p: Params) -> Array:
        """The weights to keep in view: with the margin, the sliders' whole range, and the MLE."""
        best = fit(logistic.objective(self.unmoved(p).X, self.unmoved(p).y))
        return np.array([(-4.8, -4.8), (4.8, 4.8), 1.2 * best.weights[1:] * (not best.separated)])

    @cached
    def contours(self, p: Params, xlim: Range, ylim: Range) -> Array:
        X, y, b = self.problem(p).X, self.problem(p).y, p.b
        return loss_contours(
            lambda w: logistic.loss(np.insert(w, 0, b, axis=1), X, y), xlim, ylim, size=40
        )

    def plot(self, p: Params, figure: Sheet) -> None:
        data, weights = figure.panels(1.25, 1, left=WIDE_LEFT if self.own else LEFT)
        problem, best = self.problem(p), self.best(p)
        frame_data(data, self.unmoved(p).sample)
        draw_points(data, problem)
        self._plot_arrows(p, data)
        draw_model(data, problem, chosen(p), label="μ = 0.1, 0.9")
        if not best.separated:
            mle = level_line(data, problem.in_data_units(best.weights))
            data.plot(*mle.T, style="mle", label="MLE")
        point_handles(data, problem.points, p.moved)

        across, up = map(problem.weight_label, ("w₁", "w₂"))
        frame_weights(weights, self.corners(p), across, up, "Loss J, at your b")
        lines = self.contours(p, weights.xlim, weights.ylim)
        optimum, key = (None, None) if best.separated else (best.weights[1:], "MLE")
        landscape(weights, lines, optimum, label=key)
        weights.dot(p.w1, p.w2, markersize=7, zorder=6, label="your w")
        weights.handle("the weights", p.w1, p.w2, ("w1", "w2"))

    def _plot_arrows(self, p: Params, ax: Panel) -> None:
        """The arrow w, each point's pull, and a handle on the boundary."""
        problem, w, length = self.problem(p), chosen(p)[1:], math.hypot(p.w1, p.w2)
        centre, scale, across = problem.centre, problem.scale, w / (length or 1)

        def turn(x: float, y: float) -> Changes:
            w1, w2 = ((x, y) - centre) / scale / ARROW_LENGTH
            return {"w1": w1, "w2": w2}

        def slide(x: float, y: float) -> Changes:
            return {"b": -w @ (((x, y) - centre) / scale)}

        tip = centre + scale * ARROW_LENGTH * w
        ax.arrows(centre, tip)
        ax.handle("the arrow w", tip[0], tip[1], turn)
        ax.plot([], [], style="current", label="your w")
        # A point of class 1 gains when the boundary moves against w, and one of class 0 with it.
        residuals = problem.y - logistic.sigmoid(problem.X @ chosen(p))
        pulls = -PULL_LENGTH * scale * np.outer(residuals, across)
        ax.arrows(problem.points, problem.points + pulls, width=1.2, color=GREY, zorder=2.5)
        ax.plot([], [], color=GREY, linewidth=1.2, label="pulls")
        if length:
            to_one_side = 1.3 * np.array([across[1], -across[0]])
            x, y = centre + scale * (to_one_side - p.b / length * across)
            ax.dot(x, y, marker="s", markersize=7, zorder=4)
            ax.handle("the boundary", x, y, slide)

    def numbers(self, p: Params) -> dict[str, str]:
        problem, best, w = self.problem(p), self.best(p), chosen(p)
        yours, its = (f"{right_answers(problem, v)} of {self.n}" for v in (w, best.weights))
        return {
            "your J": fixed(float(logistic.loss(w, problem.X, problem.y))),
            "MLE's J": "no MLE" if best.separated else fixed(-best.log_likelihood),
            "you get right": yours,
            "MLE gets right": "no MLE" if best.separated else its,
            "net pull ‖∇J‖": fixed(net_pull(problem, w), 2),
        }

    def describe(self, p: Params) -> str:
        problem, best, w = self.problem(p), self.best(p), chosen(p)
        if best.separated:
            return (
                "A line can now separate the classes, so there is no MLE: for such a line, "
                "doubling w and b always lowers J."
            )
        gap = float(logistic.loss(w, problem.X, problem.y)) + best.log_likelihood
        if gap < 5e-4 and net_pull(problem, w) < 0.005:
            return "You are at the MLE. The points still pull, but their pulls cancel: ∇J = 0."
        start = f"Your loss is {fixed(gap) if gap > 0.001 else significant(gap, 1)} above the MLE's"
        if not w[1:].any():
            return f"{start}. With w = 0 every point gets the same μ, and there is no boundary."
        if right_answers(problem, w) > right_answers(problem, best.weights):
            return (
                f"{start}, although you get more points right. The MLE makes the labels most "
                "probable; it does not count mistakes."
            )
        return (
            f"{start}, which has b = {fixed(best.weights[0], 2)}. Each grey arrow is a residual "
            "y − μ pulling on the boundary: the more surprising the label, the harder it pulls."
        )
