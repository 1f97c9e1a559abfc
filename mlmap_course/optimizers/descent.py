"""Gradient descent for logistic regression, along our gradient or the student's."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mlmap_core import Checkbox, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_core.models.optimizers import GradientDescent, Path
from mlmap_course.shared.batched_descent import Descents
from mlmap_course.shared.data_panel import draw_points
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.losses import frame_steps, loss_curve
from mlmap_course.shared.nearby_maps import NearbyMaps
from mlmap_course.shared.step_sizes import safe_prior_scale, safe_step, sharpest_curvature
from mlmap_course.shared.supplied import Sample
from mlmap_course.shared.two_class_problem import Problem, users_sample
from mlmap_course.shared.weight_space import trail
from mlmap_course.shared.wording import count, fixed, significant

from . import runs
from .runs import LAST, Best, RunScene, estimate_of, objective_of, prior_of, rises
from .student_gradient import Run, StudentGradient

STEPS = 100
LATE = 25  # the last steps, which show how a run ends
CLOSE = 0.01  # a loss this near the least has arrived


@explorer(data=["X", "y", "gradient"])
def descent(
    X: Any = None,
    y: Any = None,
    *,
    gradient: Callable[..., Any] | None = None,
    learning_rate: float = 1,
    start: tuple[float, float] = (-1.5, 2.0),
    prior: bool = False,
    prior_scale: float = 1,
    standardize: bool = True,
    data: str = "two features",
    seed: int = 0,
    step: int = 0,
) -> Scene:
    """Animate w ← w − η∇J/n: the boundary, the path on the contours of J, and the loss.

    `gradient(w, X, y)` is your own ∇J, without the prior's term; its X has the ones column first.
    `X` has one column, and the weights are (b, w); or two, and they are (w₁, w₂) with b held at 0,
    so that the boundary passes through the mean of the data.
    """
    return Descent(users_sample(X, y, (1, 2)), gradient)


class Descent(RunScene):
    learning_rate = Slider("step size η", 0.01, 100, log=True, limits=(1e-12, 1e4))
    data = runs.DATA
    standardize = Checkbox("Standardize the features")
    prior, prior_scale = runs.PRIOR, runs.PRIOR_SCALE

    presets = {
        "A good step": {"step": LAST},
        "Too small a step": {"learning_rate": 0.05, "step": LAST},
        "Too large a step": {"learning_rate": 20, "step": LAST},
        "Unscaled features": {"standardize": False, "step": LAST},
        "A gentle prior": {"prior": True, "step": LAST},
        "A narrow prior": {"prior": True, "prior_scale": 0.1, "step": LAST},
        "Penguins": {"data": "penguins", "step": LAST},
        "Penguins, unscaled": {
            "data": "penguins",
            "standardize": False,
            "learning_rate": 0.3,
            "step": LAST,
        },
    }

    def __init__(self, own: Sample | None, gradient: Callable[..., Any] | None) -> None:
        super().__init__(own)
        self.student = None if gradient is None else StudentGradient(gradient)

    @cached
    def problem(self, p: Params) -> Problem:
        return self.make_problem(p, standardize=p.standardize)

    @cached
    def descents(self, p: Params, standardize: bool) -> Descents:
        objective = objective_of(self.make_problem(p, standardize=standardize))
        return Descents(objective, np.array(p.start), STEPS)

    @cached
    def maps(self, p: Params) -> NearbyMaps:
        return NearbyMaps(objective_of(self.problem(p)))

    @cached
    def best(self, p: Params) -> Best:
        if not p.prior:
            return Best.of(self.objective(p))
        weights = self.maps(p).weights(p.prior_scale)[None]
        path = Path(weights, self.objective(p).losses(weights), "converged")
        return Best(path, float(path.losses[-1]), separated=False)

    @cached
    def run(self, p: Params) -> Run:
        if self.student:
            optimizer = GradientDescent(p.learning_rate, max_steps=STEPS, start=p.start)
            return self.student.run(self.problem(p), self.objective(p), optimizer)
        return Run(self.descents(p, p.standardize).path(self.settings(p)))

    def steps(self, p: Params) -> list[int]:
        return frame_steps(len(self.run(p).path.losses) - 1, frames=48)

    def plot(self, p: Params, figure: Sheet) -> None:
        problem, path, best = self.problem(p), self.run(p).path, self.best(p)
        data, weights, losses = self.three_panels(p, figure, path.weights[p.step])
        draw_points(data, problem)
        trail(weights, path.weights[: p.step + 1], linewidth=0.8)
        # Guessing costs log 2 a point, so this height holds ordinary runs and stays still.
        usual, peak = 2.0 * len(problem.y), min(path.losses.max(), 4 * path.losses[0])
        top = usual if peak <= usual else ceiling(peak)
        losses.set(xlim=(0, STEPS), ylim=(0, top), xlabel="step", title="Loss J by step")
        if not best.separated:
            losses.axhline(best.least, style=estimate_of(p), label=estimate_of(p).upper())
        loss_curve(losses, path.losses, p.step, linewidth=1.2)

    def numbers(self, p: Params) -> dict[str, str]:
        run, best = self.run(p), self.best(p)
        names = ("b", "w") if self.problem(p).features == 1 else ("w₁", "w₂")
        numbers = {
            **{name: fixed(w, 2) for name, w in zip(names, run.path.weights[p.step], strict=True)},
            "J": fixed(run.path.losses[p.step]),
            "least J": "never reached" if best.separated else fixed(best.least),
        }
        if not best.separated:
            numbers["near the minimum, stable for η below"] = significant(self.stable_below(p))
        return numbers | ({"your code printed": f"{run.printed} …"} if run.printed else {})

    def describe(self, p: Params) -> str:
        if fault := self.run(p).fault:
            return fault
        return ("Your gradient is right. " if self.student else "") + self._outcome(p)

    @cached
    def _outcome(self, p: Params) -> str:
        path, best = self.run(p).path, self.best(p)
        if best.separated:
            return "The classes are separated, so J has no minimum to reach. Switch the prior on."
        gaps = path.losses - best.least
        if self.cannot_settle(p, path):
            if gaps[-LATE:].max() < CLOSE:
                return (
                    f"This run ends with J within {CLOSE} of its least value. But η is above the "
                    "limit, so the weights never quite settle on the minimum."
                )
            return f"This run never settles. {self._why_unstable(p)}"
        arrival = np.flatnonzero(np.append(True, gaps >= CLOSE))[-1]
        bounces = rises(path.losses[-LATE:]) and path.stop_reason != "converged"
        if gaps[-1] < CLOSE and (not bounces or arrival <= len(gaps) - LATE):
            how = "overshoots, but arrives" if rises(path.losses) else "goes downhill"
            after = count(int(arrival), "step")
            return f"This run {how}: after {after} J is within {CLOSE} of its least value."
        left = f"After {count(len(gaps) - 1, 'step')} J is {significant(gaps[-1])} too high."
        if bounces:
            return (
                "This run is still bouncing at its end. η is below the limit for the minimum "
                f"itself, but these steps cross a place where J curves more sharply. {left}"
            )
        if zigzags(path.weights):
            return f"This run ends in a zigzag: J falls, but each step overshoots. {left}"
        if not p.standardize and self._standardizing_helps(p, gaps[-1]):
            return (
                "This run crawls along the narrow valley that unscaled features make. "
                f"{left} Standardize them, and the same η gets at least ten times as close."
            )
        return f"This run is still going downhill at its end, too slowly to arrive. {left}"

    def _why_unstable(self, p: Params) -> str:
        """A cause is named only if, without it, this η could not overshoot from any start."""
        n, tau = len(self.problem(p).y), p.prior_scale if p.prior else math.inf
        curvature = self._sharpest(p, p.standardize)
        lower = f"No step overshoots if you lower η to {short(safe_step(n, curvature, tau))}"
        wider = safe_prior_scale(n, curvature, p.learning_rate)
        if p.prior and wider <= runs.PRIOR_SCALE.high:
            return (
                "The prior adds 1/τ² to the curvature, so this η is too large. "
                f"{lower}, or widen the prior to τ = {short(wider)}."
            )
        if not p.standardize and p.learning_rate <= safe_step(n, self._sharpest(p, True), tau):
            return (
                "Unscaled features make J too steep for this η. "
                f"{lower}, or standardize the features."
            )
        return f"The step is too large: near the minimum it jumps back and forth. {lower}."

    @cached
    def _sharpest(self, p: Params, standardize: bool) -> float:
        return sharpest_curvature(objective_of(self.make_problem(p, standardize=standardize)).X)

    def _standardizing_helps(self, p: Params, gap: float) -> bool:
        """Tries it. Only a run that crawls on unscaled features pays for this second run."""
        least = self._least_when_standardized(p)
        losses = self.descents(p, True).path(self.settings(p)).losses
        return bool(losses[-1] - least < gap / 10) and not rises(losses[-LATE:])

    @cached
    def _least_when_standardized(self, p: Params) -> float:
        return Best.of(objective_of(self.make_problem(p, standardize=True), prior_of(p))).least


def zigzags(weights: Array) -> bool:
    """Does the last step turn back on the one before?"""
    moves = np.diff(weights[-3:], axis=0)
    return len(moves) == 2 and bool(moves[0] @ moves[1] < 0)
