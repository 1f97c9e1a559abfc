"""What the optimizer animations share: the data, the contours of J, and a start to drag."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...datasets import two_classes
from ...datasets.supplied import Sample
from ...drawing.axes import legend
from ...estimators.fitting import Fit, fit
from ...models import logistic
from ...models.checks import Array, finite
from ...models.objective import Objective
from ...models.priors import GaussianPrior
from ...widgets.controls import choice
from ...widgets.params import Params
from ...widgets.scene import Changes
from ..linked import LinkedScene, Window
from .data_panel import WIDE_LEFT, DataPanel, aspect, class_keys, data_window, undistorted
from .problem import Problem

POINTS = 40
LAST = 10**9
SAMPLES: Mapping[str, Callable[[int], Sample]] = {
    "two features": lambda seed: two_classes.two_features(POINTS, seed, spread=(1, 8)),
    "one feature": lambda seed: two_classes.one_feature(POINTS, seed),
    "penguins": lambda _: two_classes.penguin_sex(),
    "two coins": lambda _: two_classes.two_coins(),
}


class RunScene(LinkedScene):
    """A run from the parameter `start`, on the user's data or those that `data` names.

    The contours are the whole of J, never a slice, so there are two weights: b and w for one
    feature; for two features w₁ and w₂, with the features centred and b held at 0.
    """

    widths = (1, 1, 0.85)
    gap = 0.68
    grid_size = 56
    dot_label = "the start"
    data_names: tuple[str, ...] = tuple(SAMPLES)

    def __init__(self, own: Sample | None) -> None:
        self.own = own
        self._data_arguments = {"X": "X", "y": "y"} if own else {}
        if own and own.X.shape[1] == 2:
            self.left = WIDE_LEFT
        if own:
            self.presets = {name: case for name, case in self.presets.items() if "data" not in case}

    def data_control(self) -> dict[str, ipywidgets.ValueWidget]:
        return {} if self.own else {"data": choice("data", self.data_names)}

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        def resample(p: Params) -> Changes:
            is_random = p.data in ("two features", "one feature")
            return {"seed": p.seed + 1, "data": p.data if is_random else "two features"}

        return {} if self.own else {"New sample": resample}

    def translate(self, p: Params, changes: Changes) -> Changes:
        start = finite("start", changes.get("start", p.start), ndim=1)
        if len(start) != 2 or np.abs(start).max() > 1e6:
            raise ValueError(f"start must be two weights below a million, not {start.tolist()}.")
        return {**changes, "start": tuple(start.tolist())}

    def make_problem(self, p: Params, *, standardize: bool) -> Problem:
        problem = Problem.of(self.own or SAMPLES[p.data](p.seed), standardize=standardize)
        if problem.features == 2:
            return replace(problem, centre=problem.sample.X.mean(axis=0))
        return problem

    def windows(self, problem: Problem) -> tuple[Window, Window]:
        best = fit(objective_of(problem))
        far = best.weights * (6 / np.abs(best.weights).max() if best.separated else 1)
        corners = np.array([(-2.2, -2.2), (2.2, 2.2), far - 2, far + 2])
        return self.windows_around(problem, corners)

    def windows_around(self, problem: Problem, corners: Array) -> tuple[Window, Window]:
        x, y = undistorted(corners, aspect(self.weights_ax))
        if problem.features == 1:
            weights = Window(x, y, "intercept b", problem.weight_label("w"), "Loss J")
        else:
            across, up = map(problem.weight_label, ("w₁", "w₂"))
            weights = Window(x, y, across, up, "Loss J, b held at 0")
        return data_window(self.data_ax, problem, "Data"), weights

    def move_dot(self, p: Params, across: float, up: float) -> Changes:
        return {"start": (across, up)}

    def weights(self, p: Params) -> Array:
        path = self.path(p)
        assert path is not None
        return path[-1]

    def setup(self, figure: Figure) -> None:
        super().setup(figure)
        self.figure = figure
        self.optima["mle"].set_markersize(13)  # so that it shows behind a run that has arrived
        self.panel = DataPanel(self.data_ax)

    def show_fit(self, problem: Problem, w: Array, keys: Mapping[str, Any]) -> None:
        """Draw the data panel, and a legend of the classes and then `keys`."""
        self.panel.show(problem, w if problem.features == 1 else np.append(0, w))
        if self.changed("legend", (problem.sample.class_names, tuple(keys))):
            longest = 12 if len(keys) < 5 else 7
            legend(self.figure, {**class_keys(self.panel.points, problem.sample, longest), **keys})


def objective_of(problem: Problem, prior: GaussianPrior | None = None) -> Objective:
    if problem.features == 1:
        return logistic.objective(problem.X, problem.y, prior)
    return logistic.objective(problem.X[:, 1:], problem.y, prior, intercept=False)


def prior_of(p: Params) -> GaussianPrior | None:
    return GaussianPrior(p.prior_scale) if p.prior else None


def optimum(best: Fit) -> Array | None:
    return None if best.separated else best.weights


def lowest(best: Fit) -> float:
    """The least J, or with no optimum the level that J approaches."""
    return float(best.path.losses[-1])
