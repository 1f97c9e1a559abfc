"""Gradient descent, SGD, Newton's method and IRLS, from one start."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from mlmap_core import Checkbox, Choice, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import GREY, INK, PURPLE
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_core.models.logistic import point_weights
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import IRLS, Newton, Path, minimize
from mlmap_course.shared.batched_descent import Descents, StochasticDescents
from mlmap_course.shared.classes import class_points
from mlmap_course.shared.data_panel import class_names
from mlmap_course.shared.looks import HOLLOW
from mlmap_course.shared.losses import frame_steps
from mlmap_course.shared.two_class_problem import users_sample
from mlmap_course.shared.wording import count, significant

from .runs import DATA, LAST, RunScene, rises

LENGTH = 40  # steps, or passes
MOST_SGD_STEPS = 2000
FLOOR = 1e-6  # a loss this near the least has arrived
# Newton and IRLS share a colour, because they are one method.
LOOKS: dict[str, dict[str, Any]] = {
    "descent": {"color": INK, "linewidth": 1.4, "zorder": 4.6},
    "SGD": {"color": GREY, "linewidth": 0.8, "zorder": 4.5},
    "Newton": {"color": PURPLE, "linewidth": 1.2, "marker": "s", "markersize": 3, "zorder": 4.7},
    "IRLS": {"color": PURPLE, "linewidth": 0.8, "linestyle": ":", "marker": "o"},
}
LOOKS["IRLS"] |= {"markersize": 8, "markerfacecolor": "none", "zorder": 4.7}


@explorer(data=["X", "y"])
def optimizer_race(
    X: Any = None,
    y: Any = None,
    *,
    learning_rate: float = 1,
    batch_size: int = 4,
    by: str = "steps",
    damped: bool = True,
    start: tuple[float, float] = (-0.8, 1.2),
    data: str = "two features",
    seed: int = 0,
    step: int = 0,
) -> Scene:
    """Race four optimizers, counting `by` "steps" or "passes" over the data.

    The features are standardized. `X` has one column, and the weights are (b, w); or two, and
    they are (w₁, w₂) with b held at 0. Point sizes are the weights μ(1 − μ) of IRLS.
    """
    return OptimizerRace(users_sample(X, y, (1, 2)))


class OptimizerRace(RunScene):
    learning_rate = Slider("step size η", 0.01, 100, log=True)
    batch_size = Slider("SGD batch", 1, 40, 1, limits=(1, 5000))
    by = Choice("count by", ("steps", "passes"))
    data = DATA
    damped = Checkbox("Damp Newton's steps")

    presets = {
        "By steps": {"step": LAST},
        "By passes": {"by": "passes", "learning_rate": 0.2, "step": LAST},
        "SGD's noise floor": {"by": "passes", "learning_rate": 2, "step": LAST},
        "Newton from 2.17": {
            "data": "two coins",
            "start": (0, 2.17),
            "damped": False,
            "step": LAST,
        },
        "Newton from 2.18": {
            "data": "two coins",
            "start": (0, 2.18),
            "damped": False,
            "step": LAST,
        },
        "Damped from 2.18": {"data": "two coins", "start": (0, 2.18), "step": LAST},
        "Penguins": {"data": "penguins", "step": LAST},
    }

    def sgd_pace(self, p: Params) -> float:
        """The steps that SGD takes while the others take one."""
        return max(len(self.problem(p).y) / p.batch_size, 1) if p.by == "passes" else 1

    def steps(self, p: Params) -> list[int]:
        last = max(1, min(LENGTH, int(MOST_SGD_STEPS / self.sgd_pace(p))))
        return frame_steps(last, frames=24)

    def step_label(self, p: Params) -> str:
        return f"{'pass' if p.by == 'passes' else 'step'} {p.step} of {self.steps(p)[-1]}"

    @cached
    def second_order(self, p: Params) -> dict[str, Path]:
        objective, least = self.objective(p), self.best(p).least
        newton = minimize(objective, Newton(p.damped, max_steps=LENGTH, start=p.start))
        irls = minimize(objective, IRLS(max_steps=LENGTH, start=p.start))
        return {
            "Newton": newton if p.damped else until_lost(newton, objective, least),
            "IRLS": until_lost(irls, objective, least),
        }

    @cached
    def descents(self, p: Params) -> Descents:
        return Descents(self.objective(p), np.array(p.start), LENGTH)

    @cached
    def sgd_runs(self, p: Params) -> Descents:
        steps = math.ceil(self.steps(p)[-1] * self.sgd_pace(p))
        return StochasticDescents(self.objective(p), np.array(p.start), steps, p.batch_size)

    @cached
    def descent(self, p: Params) -> Path:
        return self.descents(p).path(self.settings(p))

    @cached
    def sgd(self, p: Params) -> Path:
        return self.sgd_runs(p).path(self.settings(p))

    def runs(self, p: Params) -> dict[str, Path]:
        return {"descent": self.descent(p), "SGD": self.sgd(p), **self.second_order(p)}

    @cached
    def so_far(self, p: Params) -> dict[str, tuple[Array, Array, Array]]:
        """Each runner's clock, weights and distance in J from the least, up to now."""
        least, progress = self.best(p).least, {}
        for name, path in self.runs(p).items():
            pace = self.sgd_pace(p) if name == "SGD" else 1
            taken = slice(int(p.step * pace + 1e-9) + 1)
            gaps = path.losses[taken] - least
            progress[name] = np.arange(len(gaps)) / pace, path.weights[taken], gaps
        return progress

    def plot(self, p: Params, figure: Sheet) -> None:
        problem, so_far = self.problem(p), self.so_far(p)
        w = so_far["IRLS"][1][-1]
        data, weights, losses = self.three_panels(p, figure, w)
        data.set(title="Sized by IRLS weight")
        class_points(data, problem.points[:0], problem.y[:0], class_names(problem.sample))  # keys
        areas = 9**2 * np.maximum(4 * point_weights(w, self.objective(p).X), 0.06)
        for k in (0, 1):
            across, up = problem.points[problem.y == k].T
            data.scatter(across, up, areas[problem.y == k], style=f"class {k}", zorder=3)

        weights.dot(*p.start, markersize=6, **HOLLOW)
        clock = "steps" if p.by == "steps" else "passes over the data"
        losses.set(xlim=(-1, LENGTH), xlabel=clock, title="J above its least")
        losses.set(ylim=(FLOOR, 1e4), yscale="log")
        for name, look in LOOKS.items():
            times, path, gaps = so_far[name]
            weights.plot(*np.clip(path, -1e5, 1e5).T, label=name, **look)
            losses.plot(times, np.clip(gaps, FLOOR / 1e4, 1e8), **look)

    def numbers(self, p: Params) -> dict[str, str]:
        best, gaps = self.best(p), {name: run[2][-1] for name, run in self.so_far(p).items()}
        if best.separated:
            return {name: f"J = {significant(gap + best.least)}" for name, gap in gaps.items()}
        passing = "SGD" if p.batch_size < len(self.problem(p).y) else ""  # it never stays
        numbers = {
            name: "arrived" if gap < FLOOR and name != passing else f"{significant(gap)} to go"
            for name, gap in gaps.items()
        }
        for name, path in self.second_order(p).items():
            if path.stop_reason == "diverged" and p.step >= len(path.losses):
                numbers[name] = "flew off"
        return numbers

    @cached
    def describe(self, p: Params) -> str:
        if self.best(p).separated:
            return "The classes are separated, so this race has no finish: J has no minimum."
        outcomes = self._newton_outcome(p), self._descent_outcome(p), self._sgd_outcome(p)
        return " ".join(filter(None, outcomes))

    def _newton_outcome(self, p: Params) -> str:
        newton, irls = (ending(run, self.best(p).least) for run in self.second_order(p).values())
        if newton == irls == "diverges":
            return "Newton and IRLS diverge: where J is nearly straight, a full step overshoots."
        if newton == irls and newton.startswith("arrives"):
            return f"Newton and IRLS arrive together,{newton.removeprefix('arrives')}."
        return f"IRLS, undamped, {irls}. {'Damped ' if p.damped else ''}Newton {newton}."

    def _descent_outcome(self, p: Params) -> str:
        path = self.descent(p)
        first, last = path.losses[[0, -1]] - self.best(p).least
        if self.cannot_settle(p, path):
            return "This η is too large for descent to settle."
        if last > FLOOR and rises(path.losses[-10:]):
            return "Descent is still bouncing at the end."
        # With standardized features, no step up to 2 can overshoot.
        if p.learning_rate < 1 and last > max(first / 10, FLOOR):
            return "Descent crawls, and a larger η would speed it up."
        return ""

    def _sgd_outcome(self, p: Params) -> str:
        if p.batch_size >= len(self.problem(p).y):
            return "With every point in its batch, SGD is gradient descent."
        shown = int(self.steps(p)[-1] * self.sgd_pace(p) + 1e-9)
        gaps = self.sgd(p).losses[: shown + 1] - self.best(p).least
        early, late = np.array_split(gaps, 2)
        average = f"over the second half its J averages {significant(late.mean(), 2)} too high"
        if late.mean() > gaps[0]:
            first, last = significant(gaps[0]), significant(gaps[-1])
            return f"SGD jumps about: it starts {first} too high and ends {last}, and {average}."
        # A run that has already been well below this level is held up by noise, not by slowness.
        if early.min() < late.mean() / 2 and not self.cannot_settle(p, self.descent(p)):
            return (
                f"SGD wanders on its noise floor: {average}. A smaller η lowers the floor, but "
                "takes longer to reach it."
            )
        return f"SGD starts {significant(early[0], 2)} too high, and {average}."


def until_lost(path: Path, objective: Objective, least: float) -> Path:
    """A run of full steps, up to where J is straight to within rounding in some direction.

    The next step divides by that curvature. It is huge, and rounding decides where it lands.
    """
    usual = np.linalg.eigvalsh(objective.hessian(np.zeros(2)))
    too_flat = 1e-8 * usual[0] - 1e-14 * usual[1]  # below zero if the two features are one
    for step in np.flatnonzero(path.losses > least + 1):
        if np.linalg.eigvalsh(objective.hessian(path.weights[step]))[0] < too_flat:
            return Path(path.weights[: step + 1], path.losses[: step + 1], "diverged")
    return path


def ending(path: Path, least: float) -> str:
    gaps = path.losses - least
    if gaps.min() < FLOOR:
        return f"arrives in {count(int(np.argmax(gaps < FLOOR)), 'step')}"
    return "diverges" if path.stop_reason == "diverged" else f"has not arrived after {LENGTH} steps"
