"""Fit a decision boundary by hand, against the MLE."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...datasets.supplied import Sample
from ...datasets.two_classes import two_features
from ...drawing.axes import legend
from ...drawing.curves import curve
from ...drawing.style import GREY
from ...drawing.text import fixed
from ...estimators.fitting import Fit, fit
from ...models import logistic
from ...models.checks import Array
from ...widgets.controls import slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, cached
from ..linked import LinkedScene, Moved, Surface, Window, checked_moves
from .data_panel import (
    WIDE_LEFT,
    DataPanel,
    aspect,
    class_keys,
    data_window,
    level_line,
    undistorted,
)
from .problem import Problem, users_sample

POINTS = 24
LIMITS = (-1000, 1000)
ARROW_LENGTH, PULL_LENGTH = 0.36, 0.7  # standard deviations for a weight, or a residual, of 1


def logistic_boundary(
    X: Any = None,
    y: Any = None,
    *,
    w1: float = -1,
    w2: float = 2,
    b: float = 0.5,
    moved: Moved = (),
    seed: int = 0,
) -> Explorer:
    """Drag a boundary, its weights or the points, and try to beat the loss of the MLE.

    `X` has two columns, and `y` two labels. The weights apply to standardized features.
    `moved` holds (row, x₁, x₂) for each point that has been dragged.
    """
    scene = LogisticBoundary(users_sample(X, y, (2,)))
    return Explorer(scene, logistic_boundary, w1=w1, w2=w2, b=b, moved=moved, seed=seed)


def chosen(p: Params) -> Array:
    return np.array([p.b, p.w1, p.w2], dtype=float)


def arrows(tails: Array, vectors: Array, head: float) -> Array:
    """The corners of one broken line that draws them all. Short arrows get small heads."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    back = -vectors * head / np.maximum(lengths, 2 * head)
    side, tips, gaps = back[:, ::-1] * [-0.5, 0.5], tails + vectors, np.full_like(tails, np.nan)
    corners = [tails, tips, gaps, tips + back + side, tips, tips + back - side, gaps]
    return np.stack(corners, axis=1).reshape(-1, 2)


class LogisticBoundary(LinkedScene):
    widths = (1.25, 1)
    grid_size = 40
    presets = {
        "A poor guess": {},
        "Timid": {"w1": 0.4, "w2": 0.3, "b": 0},
        "Overconfident": {"w1": 4, "w2": 3, "b": 0},
        "More accurate": {"w1": 1.75, "w2": 1.3, "b": 0.55},
        "Backwards": {"w1": -1.6, "w2": -1.2, "b": 0},
    }

    def __init__(self, own: Sample | None) -> None:
        self.own = own
        if own:
            self.left = WIDE_LEFT
            self._data_arguments = {"X": "X", "y": "y"}
            self.presets = {"Start": {}, "No weights": {"w1": 0, "w2": 0, "b": 0}}

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        names = {"w1": "weight w₁", "w2": "weight w₂", "b": "intercept b"}
        return {key: slider(name, -5, 5, 0.05, limits=LIMITS) for key, name in names.items()}

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        def go_to_mle(p: Params) -> Changes:
            w = self.best(p).weights
            w = w * min(1, LIMITS[1] / (np.abs(w).max() or 1))
            return dict(zip(("b", "w1", "w2"), w.round(4).tolist(), strict=True))

        resample = {"New sample": lambda p: {"seed": p.seed + 1, "moved": ()}}
        return {"Go to the MLE": go_to_mle, **({} if self.own else resample)}

    def translate(self, p: Params, changes: Changes) -> Changes:
        n = len(self.own.y) if self.own else POINTS
        return {**changes, "moved": checked_moves(changes.get("moved", p.moved), n)}

    @cached("seed")
    def unmoved(self, p: Params) -> Problem:
        return Problem.of(self.own or two_features(POINTS, p.seed), standardize=True)

    @cached("seed", "moved")
    def problem(self, p: Params) -> Problem:
        return self.unmoved(p).with_moves(p.moved)

    @cached("seed", "moved")
    def best(self, p: Params) -> Fit:
        return fit(logistic.objective(self.problem(p).X, self.problem(p).y))

    @cached("seed")
    def view(self, p: Params) -> tuple[Window, Window]:
        problem = self.unmoved(p)
        best = fit(logistic.objective(problem.X, problem.y))
        optimum = (0, 0) if best.separated else 1.2 * best.weights[1:]
        corners = [(-4.8, -4.8), (4.8, 4.8), optimum]  # with the margin, the sliders' whole range
        x, y = undistorted(np.array(corners), aspect(self.weights_ax))
        across, up = map(problem.weight_label, ("w₁", "w₂"))
        weights = Window(x, y, across, up, "Loss J, at your b")
        return data_window(self.data_ax, problem, "Data"), weights

    @cached("seed", "moved", "b")
    def surface(self, p: Params) -> Surface:
        problem, best = self.problem(p), self.best(p)
        return Surface(
            lambda w: logistic.loss(np.insert(w, 0, p.b, axis=1), problem.X, problem.y),
            None if best.separated else best.weights[1:],
        )

    def weights(self, p: Params) -> Array:
        return chosen(p)[1:]

    def move_dot(self, p: Params, across: float, up: float) -> Changes:
        return {"w1": across, "w2": up}

    def draggable_points(self, p: Params) -> Array:
        return self.problem(p).points

    def setup(self, figure: Figure) -> None:
        super().setup(figure)
        self.panel = DataPanel(self.data_ax)
        self.pulls = curve(self.data_ax, "current", color=GREY, linewidth=1, zorder=2.5)
        self.mle_line = curve(self.data_ax, "mle")
        self.arrow = curve(self.data_ax, "current", zorder=4)
        self.grip = curve(self.data_ax, "current", marker="s", markersize=6, zorder=4)
        keys = class_keys(self.panel.points, self.own or two_features(POINTS, 0), 12)
        mle = self.mle_line, self.optima["mle"]
        yours, sides = (self.arrow, self.dot), self.panel.sides
        legend(
            figure,
            {**keys, "your w": yours, "pulls": self.pulls, "μ = 0.1, 0.9": sides, "MLE": mle},
        )

    def draw(self, p: Params) -> None:
        super().draw(p)
        problem, best, w = self.problem(p), self.best(p), chosen(p)
        self.panel.show(problem, w)
        self.mle_line.set_visible(not best.separated)
        self.mle_line.set_data(*level_line(self.data_ax, problem.in_data_units(best.weights)).T)
        # A point of class 1 gains when the boundary moves against w, and one of class 0 with it.
        residuals = problem.y - logistic.sigmoid(problem.X @ w)
        pulls = -PULL_LENGTH * np.outer(residuals, w[1:] / (np.hypot(*w[1:]) or 1))
        for line, corners in [
            (self.pulls, arrows(problem.X[:, 1:], pulls, 0.11)),
            (self.arrow, arrows(np.zeros((1, 2)), self._tip(p)[None], 0.22)),
            (self.grip, self._grip(p)[None]),
        ]:
            line.set_data(*(problem.centre + problem.scale * corners).T)

    def _tip(self, p: Params) -> Array:
        return ARROW_LENGTH * self.weights(p)

    def _grip(self, p: Params) -> Array:
        """A spot on the boundary, to one side of the arrow."""
        length = math.hypot(p.w1, p.w2) or math.nan
        return (-p.b / length * self.weights(p) + 1.3 * np.array([p.w2, -p.w1])) / length

    def handles(self, p: Params) -> list[Handle]:
        problem = self.problem(p)

        def handle(name: str, spot: Array, change: Callable[[Array], Changes]) -> Handle:
            def move(x: float, y: float) -> Changes:
                return change(([x, y] - problem.centre) / problem.scale)

            x, y = problem.centre + problem.scale * spot
            return Handle(name, self.data_ax, x, y, move)

        own = [handle("the arrow w", self._tip(p), lambda u: self.move_dot(p, *u / ARROW_LENGTH))]
        if p.w1 or p.w2:
            own.append(handle("the boundary", self._grip(p), lambda u: {"b": -u @ chosen(p)[1:]}))
        return [*own, *super().handles(p)]

    def numbers(self, p: Params) -> dict[str, str]:
        problem, best, w = self.problem(p), self.best(p), chosen(p)

        def right(w: Array) -> str:
            return f"{np.sum((problem.X @ w > 0) == problem.y)} of {len(problem.y)}"

        return {
            "your J": fixed(float(logistic.loss(w, problem.X, problem.y))),
            "MLE's J": "no MLE" if best.separated else fixed(-best.log_likelihood),
            "you get right": right(w),
            "MLE gets right": "no MLE" if best.separated else right(best.weights),
            "net pull ‖∇J‖": fixed(math.hypot(*logistic.gradient(w, problem.X, problem.y)), 2),
        }

    def describe(self, p: Params) -> str:
        problem, best, w = self.problem(p), self.best(p), chosen(p)
        if best.separated:
            return (
                "A line can now separate the classes, so there is no MLE: along such a line, a "
                "longer w always lowers J."
            )
        gap = float(logistic.loss(w, problem.X, problem.y)) + best.log_likelihood
        if gap < 5e-4:
            return "You are at the MLE. The points still pull, but their pulls cancel: ∇J = 0."
        start = f"Your loss is {fixed(gap)} above the MLE's"
        if not w[1:].any():
            return f"{start}. With w = 0 every point gets the same μ, and there is no boundary."
        yours, its = (np.sum((problem.X @ v > 0) == problem.y) for v in (w, best.weights))
        if yours > its:
            return (
                f"{start}, although you get more points right. The MLE makes the labels most "
                "probable; it does not count mistakes."
            )
        return (
            f"{start}, which has b = {fixed(best.weights[0], 2)}. Each grey arrow is a residual "
            "y − μ pulling on the boundary: the more surprising the label, the harder it pulls."
        )
