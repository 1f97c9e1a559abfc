"""Gradient descent, SGD, Newton's method and IRLS, from one start."""

from __future__ import annotations

import math
from itertools import islice
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...drawing.axes import label, log_scale
from ...drawing.curves import curve
from ...drawing.losses import frame_steps
from ...drawing.style import GREY, INK, PURPLE
from ...drawing.text import count, significant
from ...estimators.fitting import Fit, fit
from ...models.checks import Array
from ...models.logistic import point_weights
from ...models.objective import Objective
from ...models.optimizers import IRLS, SGD, GradientDescent, Newton, minimize
from ...models.paths import Path
from ...widgets.controls import checkbox, choice, log_slider, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import cached
from ..linked import Surface, Window
from .problem import Problem, users_sample
from .runs import LAST, RunScene, lowest, objective_of, optimum

LENGTH = 40  # steps, or passes
MOST_SGD_STEPS = 2000
FLOOR = 1e-6  # a loss this near the least has arrived
SIZES = 5  # of marker, for the weights that IRLS gives the points
DATA = ("data", "seed")
# Newton and IRLS share a colour, because they are one method.
LOOKS: dict[str, dict[str, Any]] = {
    "descent": {"color": INK, "linewidth": 1.4, "zorder": 4.6},
    "SGD": {"color": GREY, "linewidth": 0.8, "zorder": 4.5},
    "Newton": {"color": PURPLE, "linewidth": 1.2, "marker": "s", "markersize": 3, "zorder": 4.7},
    "IRLS": {"color": PURPLE, "linewidth": 0.8, "linestyle": ":", "marker": "o"},
}
LOOKS["IRLS"] |= {"markersize": 8, "markerfacecolor": "none", "zorder": 4.7}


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
) -> Explorer:
    """Race four optimizers, counting `by` "steps" or "passes" over the data.

    The features are standardized. `X` has one column, and the weights are (b, w); or two, and
    they are (w₁, w₂) with b held at 0. Point sizes are the weights μ(1 − μ) of IRLS.
    """
    return Explorer(
        OptimizerRace(users_sample(X, y, (1, 2))),
        optimizer_race,
        learning_rate=learning_rate,
        batch_size=batch_size,
        by=by,
        damped=damped,
        start=start,
        data=data,
        seed=seed,
        step=step,
    )


class OptimizerRace(RunScene):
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

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "learning_rate": log_slider("step size η", 0.01, 100),
            "batch_size": slider("SGD batch", 1, 40, 1, limits=(1, 5000)),
            "by": choice("count by", ("steps", "passes")),
            **self.data_control(),
            "damped": checkbox("Damp Newton's steps"),
        }

    @cached(*DATA)
    def problem(self, p: Params) -> Problem:
        return self.make_problem(p, standardize=True)

    @cached(*DATA)
    def view(self, p: Params) -> tuple[Window, Window]:
        data, weights = self.windows(self.problem(p))
        return Window(data.x, data.y, data.x_label, data.y_label, "Sized by IRLS weight"), weights

    @cached(*DATA)
    def objective(self, p: Params) -> Objective:
        return objective_of(self.problem(p))

    @cached(*DATA)
    def best(self, p: Params) -> Fit:
        return fit(self.objective(p))

    @cached(*DATA)
    def surface(self, p: Params) -> Surface:
        return Surface(self.objective(p).loss, optimum(self.best(p)))

    def sgd_pace(self, p: Params) -> float:
        """The steps that SGD takes while the others take one."""
        return max(len(self.problem(p).y) / p.batch_size, 1) if p.by == "passes" else 1

    def steps(self, p: Params) -> list[int]:
        last = max(1, min(LENGTH, int(MOST_SGD_STEPS / self.sgd_pace(p))))
        return frame_steps(last, frames=24)

    @cached(*DATA, "start", "damped")
    def second_order(self, p: Params) -> dict[str, Path]:
        return {
            "Newton": minimize(
                self.objective(p), Newton(p.damped, max_steps=LENGTH, start=p.start)
            ),
            "IRLS": minimize(self.objective(p), IRLS(max_steps=LENGTH, start=p.start)),
        }

    @cached(*DATA, "start", "learning_rate")
    def descent(self, p: Params) -> Path:
        descent = GradientDescent(p.learning_rate, max_steps=LENGTH, start=p.start)
        return minimize(self.objective(p), descent)

    @cached(*DATA, "start", "learning_rate", "batch_size", "by")
    def sgd(self, p: Params) -> Path:
        steps = math.ceil(self.steps(p)[-1] * self.sgd_pace(p))
        objective, start = self.objective(p), np.array(p.start)
        iterates = SGD(p.learning_rate, batch_size=p.batch_size)._steps(objective, start)
        weights = np.array([start, *islice(iterates, steps)])
        # `minimize` finds J step by step, which costs as much as SGD's many steps themselves.
        losses = [objective.loss(weights[k : k + 100]) for k in range(0, steps + 1, 100)]
        return Path(weights, np.concatenate(losses), "max_steps")

    @cached()
    def runs(self, p: Params) -> dict[str, Path]:
        return {"descent": self.descent(p), "SGD": self.sgd(p), **self.second_order(p)}

    def so_far(self, p: Params, name: str) -> tuple[Array, Array, Array]:
        """One runner's clock, weights and distance in J from the least, up to now."""
        path, pace = self.runs(p)[name], self.sgd_pace(p) if name == "SGD" else 1
        taken = slice(int(p.step * pace + 1e-9) + 1)
        gaps = path.losses[taken] - lowest(self.best(p))
        return np.arange(len(gaps)) / pace, path.weights[taken], gaps

    def path(self, p: Params) -> Array:
        return self.so_far(p, "IRLS")[1]

    def setup(self, figure: Figure) -> None:
        super().setup(figure)
        (self.loss_ax,) = self.more_axes
        log_scale(self.loss_ax, self.loss_ax.yaxis)
        self.loss_ax.set(xlim=(-1, LENGTH), ylim=(FLOOR, 1e4))
        self.trails = {n: curve(self.weights_ax, "current", **look) for n, look in LOOKS.items()}
        self.gaps = {n: curve(self.loss_ax, "current", **look) for n, look in LOOKS.items()}
        # Area is in proportion to the weight. A few sizes draw much faster than a scatter.
        widths = 9 * np.sqrt(np.maximum(np.arange(SIZES) / (SIZES - 1), 0.06))
        self.sized = {
            (k, size): curve(self.data_ax, f"class {k}", markersize=width, zorder=3)
            for k in (0, 1)
            for size, width in enumerate(widths)
        }

    def draw(self, p: Params) -> None:
        super().draw(p)
        if self.changed("by", p.by):
            clock = "steps" if p.by == "steps" else "passes over the data"
            label(self.loss_ax, clock, "", "J above its least")
        for name in LOOKS:
            times, weights, gaps = self.so_far(p, name)
            self.trails[name].set_data(*np.clip(weights, -1e5, 1e5).T)
            self.gaps[name].set_data(times, np.clip(gaps, FLOOR / 1e4, 1e8))
        problem, w = self.problem(p), self.weights(p)
        self.show_fit(problem, w, {**self.trails, "MLE": self.optima["mle"]})
        sizes = np.rint(4 * point_weights(w, self.objective(p).X) * (SIZES - 1))
        for (k, size), line in self.sized.items():
            points = problem.points[(problem.y == k) & (sizes == size)]
            line.set_data(*points.T)
            line.set_visible(len(points) > 0)
        for replaced in (self.trail, self.dot, *self.panel.points.lines):
            replaced.set_visible(False)

    def numbers(self, p: Params) -> dict[str, str]:
        gaps = {name: self.so_far(p, name)[2][-1] for name in LOOKS}
        passing = "SGD" if p.batch_size < len(self.problem(p).y) else ""  # it never stays
        return {
            name: "arrived" if gap < FLOOR and name != passing else f"{significant(gap)} to go"
            for name, gap in gaps.items()
        }

    def describe(self, p: Params) -> str:
        if self.best(p).separated:
            return "The classes are separated, so this race has no finish: J has no minimum."
        runs, least = self.runs(p), lowest(self.best(p))
        return f"{newton_outcome(runs, least, p.damped)} {self._descent_outcome(p, least)}"

    def _descent_outcome(self, p: Params, least: float) -> str:
        descent, sgd = self.descent(p), self.sgd(p)
        if descent.stop_reason == "diverged":
            return "The step size is too large for descent, which bounces."
        if p.batch_size >= len(self.problem(p).y):
            return "With every point in its batch, SGD is gradient descent."
        gaps = sgd.losses - least
        *_, earlier, late = (float(part.mean()) for part in np.array_split(gaps, min(4, len(gaps))))
        if late < 0.7 * earlier:
            return "SGD is still on its way down, one batch at a time."
        if gaps[0] / 10 < late < 2 * (descent.losses[-1] - least):
            return "The step size is so small that descent and SGD both crawl."
        return (
            f"SGD stalls on its noise floor, about {significant(late, 2)} too high. "
            "A smaller η or a larger batch lowers the floor."
        )


def newton_outcome(runs: dict[str, Path], least: float, damped: bool) -> str:
    newton, irls = (np.flatnonzero(runs[n].losses - least < FLOOR) for n in ("Newton", "IRLS"))
    if len(irls) == 0 and damped and len(newton):
        return f"IRLS, undamped, diverges. Damped Newton arrives in {count(newton[0], 'step')}."
    if len(newton) == 0 or len(irls) == 0:
        return "Newton and IRLS diverge: where J is nearly straight, a full step overshoots."
    if newton[0] == irls[0]:
        return f"Newton and IRLS arrive together, in {count(newton[0], 'step')}."
    return f"Newton arrives in {count(newton[0], 'step')}, and IRLS, undamped, in {irls[0]}."
