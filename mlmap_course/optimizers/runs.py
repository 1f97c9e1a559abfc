"""What the optimizer animations share: the data, the contours of J, and a start to drag."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlmap_core import Checkbox, Choice, Slider, cached
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.view import Range
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.fitting.classifier_fit import fit
from mlmap_core.models import logistic
from mlmap_core.models.checks import Array, finite
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import Path
from mlmap_core.models.priors import GaussianPrior
from mlmap_course.shared import two_classes
from mlmap_course.shared.batched_descent import BatchedScene
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.data_panel import LEFT, WIDE_LEFT, draw_model, frame_data, frame_weights
from mlmap_course.shared.supplied import Sample
from mlmap_course.shared.two_class_problem import Problem
from mlmap_course.shared.weight_space import height_contours, landscape, loss_grid

POINTS = 40
LAST = 10**9
GRID = 56  # weights along each axis of the contours
SAMPLES: Mapping[str, Callable[[int], Sample]] = {
    "two features": lambda seed: two_classes.two_features(POINTS, seed, spread=(1, 8)),
    "one feature": lambda seed: two_classes.one_feature(POINTS, seed),
    "penguins": lambda _: two_classes.penguin_sex(),
    "two coins": lambda _: two_classes.two_coins(),
}
RANDOM_SAMPLES = ("two features", "one feature")
DATA = Choice("data", tuple(SAMPLES))
PRIOR = Checkbox("Gaussian prior on w")
PRIOR_SCALE = Slider("prior τ", 0.1, 10, log=True, limits=(1e-3, 1e3), only_if="prior")


class Best(NamedTuple):
    """Where Newton's method leads."""

    path: Path
    least: float  # the least J, or with no optimum the level that J approaches
    separated: bool

    @classmethod
    def of(cls, objective: Objective) -> Best:
        fitted = fit(objective)
        return cls(fitted.path, float(fitted.path.losses[-1]), fitted.separated)

    @property
    def weights(self) -> Array:
        return self.path.weights[-1]


class RunScene(BatchedScene):
    """A run from the parameter `start`, on the user's data or those that `data` names.

    The contours are the whole of J, never a slice, so there are two weights: b and w for one
    feature; for two features w₁ and w₂, with the features centred and b held at 0.
    """

    data: Choice | None

    def __init__(self, own: Sample | None) -> None:
        self.own = own
        if own:
            self.data = None
            self.presets = {name: case for name, case in self.presets.items() if "data" not in case}

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {} if self.own else {"New sample": next_seed}

    def disabled(self, p: Params) -> list[str]:
        return [] if self.own or p.data in RANDOM_SAMPLES else ["New sample"]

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

    @cached
    def problem(self, p: Params) -> Problem:
        return self.make_problem(p, standardize=True)

    @cached
    def objective(self, p: Params) -> Objective:
        return objective_of(self.problem(p), prior_of(p))

    @cached
    def best(self, p: Params) -> Best:
        return Best.of(self.objective(p))

    @cached
    def curvature(self, p: Params) -> float:
        """The greatest, at the minimum."""
        return float(np.linalg.eigvalsh(self.objective(p).hessian(self.best(p).weights))[-1])

    def stable_below(self, p: Params) -> float:
        """Above 2n over the greatest curvature, each step near the minimum ends farther from it."""
        return 2 * len(self.problem(p).y) / self.curvature(p)

    def cannot_settle(self, p: Params, descent: Path) -> bool:
        """A run that lands exactly on the minimum stays there, whatever its η."""
        return p.learning_rate > self.stable_below(p) and descent.stop_reason != "converged"

    @cached
    def in_view(self, p: Params) -> tuple[Sample, Array]:
        """The points and the weights that set the limits of the panels."""
        best = fit(objective_of(self.problem(p)))
        far = best.weights * (6 / np.abs(best.weights).max() if best.separated else 1)
        return self.problem(p).sample, np.array([(-2.2, -2.2), (2.2, 2.2), far - 2, far + 2])

    @cached
    def data_losses(self, p: Params, xlim: Range, ylim: Range) -> tuple[Array, Array]:
        """The costly part of the contours, which no prior changes."""
        return loss_grid(objective_of(self.problem(p)).loss, xlim, ylim, GRID)

    def levels(self, p: Params) -> list[float] | None:
        """The values of J on the contours, or None for evenly spaced rings."""
        return None

    @cached
    def contours(self, p: Params, xlim: Range, ylim: Range) -> Array:
        grid, heights = self.data_losses(p, xlim, ylim)
        return height_contours(grid, heights + self.objective(p).prior_loss(grid), self.levels(p))

    def three_panels(self, p: Params, figure: Sheet, w: Array) -> list[Panel]:
        """The model at `w`, the contours of J with a ring on the start, and an empty panel."""
        problem, best, (sample, corners) = self.problem(p), self.best(p), self.in_view(p)
        left = WIDE_LEFT if self.own and problem.features == 2 else LEFT
        data, weights, third = figure.panels(1, 1, 0.85, left=left, gap=0.68)
        frame_data(data, sample)
        if problem.features == 1:
            draw_model(data, problem, w)
            frame_weights(weights, corners, "intercept b", problem.weight_label("w"), "Loss J")
        else:
            draw_model(data, problem, np.append(0, w))
            across, up = map(problem.weight_label, ("w₁", "w₂"))
            frame_weights(weights, corners, across, up, "Loss J, b held at 0")
        lines = self.contours(p, weights.xlim, weights.ylim)
        optimum = None if best.separated else best.weights
        size = 10 if has_prior(p) else 13  # large, to show behind a run that has arrived
        key = None if best.separated else estimate_of(p).upper()
        landscape(weights, lines, optimum, estimate_of(p), markersize=size, label=key)
        weights.handle("the start", p.start[0], p.start[1], move_start)
        return [data, weights, third]


def move_start(across: float, up: float) -> Changes:
    return {"start": (round(across, 3), round(up, 3))}


def objective_of(problem: Problem, prior: GaussianPrior | None = None) -> Objective:
    if problem.features == 1:
        return logistic.objective(problem.X, problem.y, prior)
    return logistic.objective(problem.X[:, 1:], problem.y, prior, intercept=False)


def has_prior(p: Params) -> bool:
    return "prior" in p and p.prior


def prior_of(p: Params) -> GaussianPrior | None:
    return GaussianPrior(p.prior_scale) if has_prior(p) else None


def estimate_of(p: Params) -> str:
    return "map" if has_prior(p) else "mle"


def rises(losses: Array) -> bool:
    """Does any step raise J by more than rounding error?"""
    return bool(np.any(np.diff(losses) > 1e-9 * losses[1:]))
