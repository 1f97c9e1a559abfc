"""Separated classes send the weights to infinity, and a prior brings them back."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...datasets import two_classes
from ...drawing.axes import ceiling, label
from ...drawing.curves import curve
from ...drawing.style import GREY
from ...drawing.text import fixed, significant
from ...estimators.fitting import Fit, fit
from ...models import logistic
from ...models.checks import Array
from ...models.objective import Objective
from ...models.optimizers import Newton, minimize
from ...widgets.controls import checkbox, log_slider, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, cached
from ..linked import Moved, Surface, Window, checked_moves
from .problem import Problem, users_sample
from .runs import RunScene, lowest, optimum, prior_of

STEPS = 12
LOSS = ("data", "stray", "moved", "prior", "prior_scale", "prior_on_intercept")
APART = 1.4  # a place for the stray point that separates the classes
RINGS = np.array([0.01, 0.1, 0.4, 1.5, 4, 10, 25, 60])  # J above its least, for 11 points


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
) -> Explorer:
    """Drag a point until the classes separate, watch Newton's method run away, then add a prior.

    `X` has one column, which is standardized, and `y` two labels.
    """
    return Explorer(
        Separation(users_sample(X, y, (1,))),
        separation,
        stray=stray,
        prior=prior,
        prior_scale=prior_scale,
        prior_on_intercept=prior_on_intercept,
        data=data,
        start=start,
        moved=moved,
        step=step,
    )


class Separation(RunScene):
    data_names = ("one stray point", "four heads", "iris")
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

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            **({} if self.own else {"stray": slider("stray point", -2.8, 2.8, 0.05)}),
            **self.data_control(),
            "prior_scale": log_slider("prior τ", 0.1, 10, limits=(1e-3, 1e3)),
            "prior": checkbox("Gaussian prior on w"),
            "prior_on_intercept": checkbox("and on b"),
        }

    def has_stray(self, p: Params) -> bool:
        return not self.own and p.data == "one stray point"

    def disabled(self, p: Params) -> list[str]:
        unused = [] if p.prior else ["prior_scale", "prior_on_intercept"]
        return unused + ([] if self.has_stray(p) else ["stray"])

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {}

    def translate(self, p: Params, changes: Changes) -> Changes:
        same_data = changes.get("data", p.data) == p.data
        moved = changes.get("moved", p.moved if same_data else ())
        n = len(self.unmoved(p | changes).y)
        return {**super().translate(p, changes), "moved": checked_moves(moved, n)}

    @cached("data", "stray")
    def unmoved(self, p: Params) -> Problem:
        if self.own or p.data == "iris":
            return Problem.of(self.own or two_classes.setosa(), standardize=True)
        sample = two_classes.one_stray(p.stray) if self.has_stray(p) else two_classes.four_heads()
        return Problem.of(sample, standardize=False)

    @cached("data", "stray", "moved")
    def problem(self, p: Params) -> Problem:
        return self.unmoved(p).with_moves(p.moved)

    @cached("data")
    def escape(self, p: Params) -> Array:
        """Newton's path with no prior and the stray point out of the way. It sets the limits."""
        problem = self.unmoved(p | {"stray": APART})
        return fit(logistic.objective(problem.X, problem.y)).path.weights[: STEPS + 1]

    @cached("data")
    def view(self, p: Params) -> tuple[Window, Window]:
        corners = np.vstack([self.escape(p), (-2, -2), (2, 2)])
        return self.windows_around(self.unmoved(p | {"stray": APART}), corners)

    @cached(*LOSS)
    def objective(self, p: Params) -> Objective:
        problem = self.problem(p)
        # With no column set apart as the intercept, the prior covers b like any other weight.
        free = not p.prior_on_intercept
        return logistic.objective(problem.X, problem.y, prior_of(p), intercept=free)

    @cached(*LOSS)
    def best(self, p: Params) -> Fit:
        return fit(self.objective(p))

    @cached()
    def iterates(self, p: Params) -> Array:
        if not any(p.start):
            return self.best(p).path.weights  # the fit itself starts from zero
        return minimize(self.objective(p), Newton(max_steps=STEPS, start=p.start)).weights

    @cached(*LOSS)
    def surface(self, p: Params) -> Surface:
        best, objective = self.best(p), self.objective(p)
        levels = lowest(best) + RINGS * len(objective.y) / 11
        return Surface(objective.loss, optimum(best), "map" if p.prior else "mle", levels.tolist())

    def steps(self, p: Params) -> range:
        return range(STEPS + 1)

    def path(self, p: Params) -> Array:
        """A run that has converged stays where it is."""
        weights = self.iterates(p)
        return weights[np.minimum(np.arange(p.step + 1), len(weights) - 1)]

    def draggable_points(self, p: Params) -> Array:
        return self.problem(p).points

    def point_direction(self, p: Params) -> Literal["x"]:
        return "x"

    def handles(self, p: Params) -> list[Handle]:
        handles = super().handles(p)
        if not self.has_stray(p):
            return handles
        *others, last = handles
        stray = replace(last, label="the stray point", move=lambda x, _: {"stray": x}, minor=False)
        return [stray, *others]

    def setup(self, figure: Figure) -> None:
        super().setup(figure)
        (self.size_ax,) = self.more_axes
        self.size_ax.set_xlim(0, STEPS + 0.5)
        label(self.size_ax, "Newton step", "", "Size of the weights")
        self.b_sizes = curve(self.size_ax, "current", color=GREY, linestyle="--", marker=".")
        self.w_sizes = curve(self.size_ax, "current", marker=".")

    def draw(self, p: Params) -> None:
        super().draw(p)
        top = ceiling(float(np.abs(self.escape(p)).max()), least=5)
        if self.changed("top", top):
            self.size_ax.set_ylim(-0.03 * top, top)
        for line, weight in zip((self.b_sizes, self.w_sizes), self.path(p).T, strict=True):
            line.set_data(np.arange(p.step + 1), np.abs(weight))
        role = self.surface(p).role
        sizes = {"|w|": self.w_sizes, "|b|": self.b_sizes}
        keys = {"start": self.start, **sizes, role.upper(): self.optima[role]}
        self.show_fit(self.problem(p), self.weights(p), keys)

    def numbers(self, p: Params) -> dict[str, str]:
        (b, w), best, problem = self.weights(p), self.best(p), self.problem(p)
        likelihood = math.exp(-logistic.loss(self.weights(p), problem.X, problem.y))
        estimate = "b = {}, w = {}".format(*(fixed(weight, 2) for weight in best.weights))
        return {
            "b": fixed(b, 2),
            "w": fixed(w, 2),
            "likelihood": significant(likelihood, 6 if likelihood > 0.99 else 3),
            "MAP" if p.prior else "MLE": "does not exist" if best.separated else estimate,
        }

    def describe(self, p: Params) -> str:
        runs_away, all_heads = self.best(p).separated, self.problem(p).y.all()
        if all_heads and runs_away and p.prior:
            return "The prior holds w, but it is b that runs away. Put the prior on b too."
        if all_heads and runs_away:
            return (
                "Every label is heads, so the likelihood rises as μ nears 1, which takes an "
                "infinite intercept. Each step adds about 1 to b, for ever."
            )
        if runs_away:
            return (
                "The classes are separated. A steeper sigmoid always fits better, so w runs away "
                "and there is no MLE. It is four heads in four tosses again. Switch the prior on."
            )
        if p.prior:
            return (
                "The prior charges for large weights, and at some point a bolder fit is not worth "
                "the price. J has a minimum, the MAP, and the steps settle on it."
            )
        return (
            "The classes overlap, so too steep a sigmoid would call some label nearly impossible. "
            "That holds w back, and the steps settle on the MLE."
        )
