"""Gradient descent for logistic regression, along our gradient or the student's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...datasets.supplied import Sample
from ...drawing.axes import ceiling, label
from ...drawing.losses import LossCurve, frame_steps
from ...drawing.style import STYLES
from ...drawing.text import count, fixed, significant
from ...estimators.fitting import Fit, fit
from ...models.checks import Array
from ...models.objective import Objective
from ...models.optimizers import GradientDescent, minimize
from ...widgets.controls import checkbox, log_slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import cached
from ..linked import Surface, Window
from .problem import Problem, users_sample
from .runs import LAST, RunScene, lowest, objective_of, optimum, prior_of
from .student_gradient import Run, StudentGradient

STEPS = 100
CLOSE = 0.01  # a loss this near the least has arrived
DATA = ("data", "seed", "standardize")
LOSS = (*DATA, "prior", "prior_scale")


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
) -> Explorer:
    """Animate w ← w − η∇J/n: the boundary, the path on the contours of J, and the loss.

    `gradient(w, X, y)` is your own ∇J, without the prior's term; its X has the ones column first.
    `X` has one column, and the weights are (b, w); or two, and they are (w₁, w₂) with b held at 0,
    so that the boundary passes through the mean of the data.
    """
    return Explorer(
        Descent(users_sample(X, y, (1, 2)), gradient),
        descent,
        learning_rate=learning_rate,
        start=start,
        prior=prior,
        prior_scale=prior_scale,
        standardize=standardize,
        data=data,
        seed=seed,
        step=step,
    )


class Descent(RunScene):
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
        if gradient is not None:
            name = getattr(gradient, "__name__", "")
            source = name if name.isidentifier() else "gradient"
            self._data_arguments = {**self._data_arguments, "gradient": source}

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "learning_rate": log_slider("step size η", 0.01, 100, limits=(1e-12, 1e4)),
            **self.data_control(),
            "standardize": checkbox("Standardize the features"),
            "prior": checkbox("Gaussian prior on w"),
            "prior_scale": log_slider("prior τ", 0.1, 10, limits=(1e-3, 1e3)),
        }

    def disabled(self, p: Params) -> tuple[str, ...]:
        return () if p.prior else ("prior_scale",)

    @cached(*DATA)
    def problem(self, p: Params) -> Problem:
        return self.make_problem(p, standardize=p.standardize)

    @cached(*DATA)
    def view(self, p: Params) -> tuple[Window, Window]:
        return self.windows(self.problem(p))

    @cached(*LOSS)
    def objective(self, p: Params) -> Objective:
        return objective_of(self.problem(p), prior_of(p))

    @cached(*LOSS)
    def best(self, p: Params) -> Fit:
        return fit(self.objective(p))

    @cached(*LOSS)
    def surface(self, p: Params) -> Surface:
        return Surface(self.objective(p).loss, optimum(self.best(p)), "map" if p.prior else "mle")

    @cached(*LOSS)
    def curvatures(self, p: Params) -> list[float]:
        """The least and the greatest, at the optimum."""
        return np.linalg.eigvalsh(self.objective(p).hessian(self.best(p).weights)).tolist()

    def stable_below(self, p: Params) -> float:
        """Above 2n over the greatest curvature, each step overshoots by more than the last."""
        return 2 * len(self.problem(p).y) / self.curvatures(p)[1]

    def badly_scaled(self, p: Params) -> bool:
        least, greatest = self.curvatures(p)
        return not p.standardize and greatest > 10 * least

    @cached()
    def run(self, p: Params) -> Run:
        optimizer = GradientDescent(p.learning_rate, max_steps=STEPS, start=p.start)
        if self.student:
            return self.student.run(self.problem(p), self.objective(p), optimizer)
        return Run(minimize(self.objective(p), optimizer))

    def steps(self, p: Params) -> list[int]:
        return frame_steps(len(self.run(p).path.losses) - 1, frames=48)

    def path(self, p: Params) -> Array:
        return self.run(p).path.weights[: p.step + 1]

    def setup(self, figure: Figure) -> None:
        super().setup(figure)
        (self.loss_ax,) = self.more_axes
        self.loss_ax.set_xlim(0, STEPS)
        label(self.loss_ax, "step", "", "Loss J by step")
        self.losses = LossCurve(self.loss_ax)
        self.losses.line.set_linewidth(1.2)
        self.trail.set_linewidth(0.8)

    def draw(self, p: Params) -> None:
        super().draw(p)
        losses, best, role = self.run(p).path.losses, self.best(p), self.surface(p).role
        # Guessing costs log 2 a point, so this height holds ordinary runs and stays still.
        usual, peak = 2.0 * len(self.problem(p).y), min(losses.max(), 4 * losses[0])
        top = usual if peak <= usual else ceiling(peak)
        if self.changed("top", top):
            self.loss_ax.set_ylim(0, top)
        self.losses.best.set(**STYLES[role])
        self.losses.set_data(losses, p.step, None if best.separated else lowest(best))
        goal = self.losses.best, self.optima[role]
        keys = {"start": self.start, "now": self.dot, role.upper(): goal}
        self.show_fit(self.problem(p), self.weights(p), keys)

    def numbers(self, p: Params) -> dict[str, str]:
        run, best = self.run(p), self.best(p)
        names = ("b", "w") if self.problem(p).features == 1 else ("w₁", "w₂")
        numbers = {
            **{name: fixed(w, 2) for name, w in zip(names, self.weights(p), strict=True)},
            "J": fixed(run.path.losses[p.step]),
            "least J": "never reached" if best.separated else fixed(lowest(best)),
        }
        if not best.separated:
            numbers["stable for η below"] = significant(self.stable_below(p))
        return numbers | ({"your code printed": f"{run.printed} …"} if run.printed else {})

    def describe(self, p: Params) -> str:
        if fault := self.run(p).fault:
            return fault
        return ("Your gradient is right. " if self.student else "") + self._outcome(p)

    def _outcome(self, p: Params) -> str:
        path, best = self.run(p).path, self.best(p)
        if best.separated:
            return "The classes are separated, so J has no minimum to reach. Switch the prior on."
        gaps = path.losses - lowest(best)
        if p.learning_rate > self.stable_below(p) and gaps.max() > 1e-9:
            return f"This run diverges. {self._why_unstable(p)}"
        if gaps[-1] < CLOSE:
            arrival = count(int(np.flatnonzero(np.append(True, gaps >= CLOSE))[-1]), "step")
            how = "overshoots, but settles" if np.any(np.diff(gaps) > CLOSE) else "goes downhill"
            return f"This run {how}: after {arrival} J is within {CLOSE} of its least value."
        left = f"After {count(len(gaps) - 1, 'step')} J is still {significant(gaps[-1])} too high."
        if path.stop_reason == "diverged":
            return f"This run keeps bouncing: where J bends most, the steps overshoot. {left}"
        if self.badly_scaled(p):
            return f"This run crawls along a narrow valley, made by the unscaled features. {left}"
        return f"This run goes downhill, but too slowly. {left}"

    def _why_unstable(self, p: Params) -> str:
        if p.prior and 1 / p.prior_scale**2 > self.curvatures(p)[1] / 2:
            return (
                "The narrow prior adds 1/τ² to the curvature, so this η is too large: each step "
                "jumps over the MAP. Lower η, or widen the prior."
            )
        if self.badly_scaled(p):
            return (
                "Unscaled features make J a narrow valley, and the steps bounce from wall to wall. "
                "A step small enough to settle is slow along it."
            )
        return (
            "The step is too large: it jumps over the minimum, back and forth, and never settles."
        )
