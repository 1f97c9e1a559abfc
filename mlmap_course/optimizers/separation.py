"""Separated classes send the weights to infinity, and a prior brings them back."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mlmap_core import Checkbox, Choice, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import GREY
from mlmap_core.explore.drawing.view import Range
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.fitting.classifier_fit import fit
from mlmap_core.models import logistic
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import Newton, Path, minimize
from mlmap_course.shared import two_classes
from mlmap_course.shared.data_panel import draw_points
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.moved_points import Moved, checked_moves, point_handles
from mlmap_course.shared.supplied import Sample
from mlmap_course.shared.two_class_problem import Problem, users_sample
from mlmap_course.shared.weight_space import loss_grid, trail
from mlmap_course.shared.wording import fixed, significant

from .runs import GRID, PRIOR, PRIOR_SCALE, Best, RunScene, prior_of
from .stray_runs import stray_runs

STEPS = 12
APART = 1.4  # a place for the stray point that separates the classes
STRAY = Slider("stray point", -2.8, 2.8, 0.05)
NOTCHES = np.arange(-56, 57) / 20  # of that slider
RINGS = np.array([0.01, 0.1, 0.4, 1.5, 4, 10, 25, 60])  # J above its least, for 11 points


@explorer(data=["X", "y"])
def separation(
    X: Any = None,
    y: Any = None,
    *,
    stray: float = -1.9,
    prior: bool = False,
    prior_scale: float = 2,
    prior_on_intercept: bool = False,
    data: str = "one stray point",
    start: tuple[float, float] = (0.0, 0.0),
    moved: Moved = (),
    step: int = STEPS,
) -> Scene:
    """Drag a point until the classes separate, watch Newton's method run away, then add a prior.

    `X` has one column, which is standardized, and `y` two labels.
    """
    return Separation(users_sample(X, y, (1,)))


class Separation(RunScene):
    stray: Slider | None = STRAY
    data = Choice("data", ("one stray point", "four heads", "iris"))
    prior_scale, prior = PRIOR_SCALE, PRIOR
    prior_on_intercept = Checkbox("and on b", only_if="prior")

    presets = {
        "No prior": {},
        "With a prior": {"prior": True},
        "Separated": {"data": "one stray point", "stray": APART},
        "Separated, with a prior": {"data": "one stray point", "stray": APART, "prior": True},
        "Four heads": {"data": "four heads"},
        "Four heads, prior on w": {"data": "four heads", "prior": True},
        "Four heads, prior on b too": {
            "data": "four heads",
            "prior": True,
            "prior_on_intercept": True,
        },
        "Iris setosa": {"data": "iris"},
    }

    def __init__(self, own: Sample | None) -> None:
        super().__init__(own)
        if own:
            self.stray = None

    def has_stray(self, p: Params) -> bool:
        return not self.own and p.data == "one stray point"

    def disabled(self, p: Params) -> list[str]:
        return [] if self.own or self.has_stray(p) else ["stray"]

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {}

    def translate(self, p: Params, changes: Changes) -> Changes:
        same_data = changes.get("data", p.data) == p.data
        moved = changes.get("moved", p.moved if same_data else ())
        n = len(self.in_view(p | changes)[0].y)
        return {**super().translate(p, changes), "moved": checked_moves(moved, n)}

    def unmoved(self, p: Params, stray: float) -> Problem:
        if self.own or p.data == "iris":
            return Problem.of(self.own or two_classes.setosa(), standardize=True)
        sample = two_classes.one_stray(stray) if self.has_stray(p) else two_classes.four_heads()
        return Problem.of(sample, standardize=False)

    @cached
    def problem(self, p: Params) -> Problem:
        return self.unmoved(p, p.stray).with_moves(p.moved)

    @cached
    def in_view(self, p: Params) -> tuple[Sample, Array]:
        """Room for Newton's path, with no prior and the stray point out of the way."""
        problem = self.unmoved(p, APART)
        escape = fit(logistic.objective(problem.X, problem.y)).path.weights[: STEPS + 1]
        return problem.sample, np.vstack([escape, (-2, -2), (2, 2)])

    @cached
    def objective(self, p: Params) -> Objective:
        return objective_of(self.problem(p), p)

    @cached
    def runs_by_stray(self, p: Params) -> dict[float, Path]:
        return stray_runs(objective_of(self.unmoved(p, APART), p), NOTCHES)

    @cached
    def best(self, p: Params) -> Best:
        problem, run = self.problem(p), None
        # While it is the prior that moves, the runs for the other places would go unused.
        if self.has_stray(p) and not p.moved and (not p.prior or self.expected[0] == "stray"):
            run = self.runs_by_stray(p).get(p.stray)
        if not p.prior and has_gap(problem.X[:, 1], problem.y):
            # A whole fit would take thirty steps to find what the gap shows: J falls towards 0.
            run = run or minimize(self.objective(p), Newton(max_steps=STEPS))
            return Best(run, 0, separated=True)
        if run and run.stop_reason == "converged":
            return Best(run, float(run.losses[-1]), separated=False)
        return Best.of(self.objective(p))

    @cached
    def other_losses(self, p: Params, xlim: Range, ylim: Range) -> tuple[Array, Array]:
        """J is a sum over the points, and the stray point's slider changes only the last term."""
        problem = self.unmoved(p, APART).with_moves(p.moved)
        others = logistic.objective(problem.X[:-1], problem.y[:-1])
        return loss_grid(others.loss, xlim, ylim, GRID)

    @cached
    def data_losses(self, p: Params, xlim: Range, ylim: Range) -> tuple[Array, Array]:
        (grid, others), problem = self.other_losses(p, xlim, ylim), self.problem(p)
        return grid, others + logistic.loss(grid, problem.X[-1:], problem.y[-1:])

    def levels(self, p: Params) -> list[float]:
        return (self.best(p).least + RINGS * len(self.problem(p).y) / 11).tolist()

    @cached
    def path(self, p: Params) -> Array:
        """The weights at every step. A run that has converged stays where it is."""
        path = self.best(p).path  # the fit itself starts from zero
        if any(p.start):
            path = minimize(self.objective(p), Newton(max_steps=STEPS, start=p.start))
        return path.weights.take(range(STEPS + 1), axis=0, mode="clip")

    def steps(self, p: Params) -> range:
        return range(STEPS + 1)

    def plot(self, p: Params, figure: Sheet) -> None:
        problem, path = self.problem(p), self.path(p)[: p.step + 1]
        data, weights, sizes = self.three_panels(p, figure, path[-1])
        draw_points(data, problem)
        others = problem.points
        if self.has_stray(p):
            others, (x, y) = others[:-1], others[-1]
            data.handle("the stray point", x, y, "stray")
        point_handles(data, others, p.moved, along="x")
        trail(weights, path)
        top = ceiling(float(np.abs(self.in_view(p)[1]).max()), least=5)
        sizes.set(xlim=(0, STEPS + 0.5), ylim=(-0.03 * top, top), xticks="whole")
        sizes.set(xlabel="Newton step", title="Size of the weights")
        steps, (b, w) = range(len(path)), np.abs(path.T)
        sizes.plot(steps, w, style="current", marker=".", zorder=3, label="|w|")
        sizes.plot(steps, b, style="current", marker=".", color=GREY, linestyle="--", label="|b|")

    def numbers(self, p: Params) -> dict[str, str]:
        now, best, problem = self.path(p)[p.step], self.best(p), self.problem(p)
        likelihood = math.exp(-logistic.loss(now, problem.X, problem.y))
        estimate = "b = {}, w = {}".format(*(fixed(weight, 2) for weight in best.weights))
        return {
            "b": fixed(now[0], 2),
            "w": fixed(now[1], 2),
            "likelihood": significant(likelihood, 6 if likelihood > 0.99 else 3),
            "MAP" if p.prior else "MLE": "does not exist" if best.separated else estimate,
        }

    def describe(self, p: Params) -> str:
        best, all_heads = self.best(p), self.problem(p).y.all()
        if all_heads and best.separated and p.prior:
            return "The prior holds w, but it is b that runs away. Put the prior on b too."
        if all_heads and best.separated:
            return (
                "Every label is heads, so the likelihood rises as μ nears 1, which takes an "
                "infinite intercept. Once μ is near 1, each step adds about 1 to b."
            )
        if best.separated:
            return (
                "The classes are separated. A steeper sigmoid always fits better, so w runs away "
                "and there is no MLE. It is four heads in four tosses again. Switch the prior on."
            )
        settled = np.allclose(self.path(p)[-1], best.weights, rtol=0, atol=0.005)
        ending = "and the steps settle on it" if settled else f"but {STEPS} steps do not reach it"
        if p.prior:
            return (
                "The prior adds a term to J that grows with the weights, and at some point it "
                f"outweighs any gain in fit. J has a minimum, the MAP, {ending}."
            )
        return (
            "The classes overlap, so too steep a sigmoid would call some label nearly impossible. "
            f"That holds w back. There is an MLE, {ending}."
        )


def objective_of(problem: Problem, p: Params) -> Objective:
    # With no column set apart as the intercept, the prior covers b like any other weight.
    free = not p.prior_on_intercept
    return logistic.objective(problem.X, problem.y, prior_of(p), intercept=free)


def has_gap(x: Array, y: Array) -> bool:
    """Is there clear room between the two classes, both of which have points?"""
    zeros, ones = x[y == 0], x[y == 1]
    if not (zeros.size and ones.size):
        return False
    return bool(max(ones.min() - zeros.max(), zeros.min() - ones.max()) > 1e-3 * np.ptp(x))
