"""Gradient descent on the cross-entropy, with the decision regions at every step."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mlmap_core import Choice, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.drawing.view import Range
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_core.models.optimizers import Path
from mlmap_course.shared.batched_descent import BatchedScene, Descents
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.classes import class_points
from mlmap_course.shared.limits import ceiling, padded
from mlmap_course.shared.losses import frame_steps, loss_curve
from mlmap_course.shared.shaded_regions import borders, shade_keys, shaded_regions, winning_polygons
from mlmap_course.shared.supplied import Sample, supplied
from mlmap_course.shared.wording import fixed, plain, significant

from .descent_data import SAMPLES, Standardized
from .training import PRIOR, PRIOR_SCALE, accuracy, overshoots, prior_of

STEPS = 300  # few enough to run again on every move of a slider
MOST_CLASSES = 5
LEGEND_LETTERS, KEY_LETTERS = 84, 7  # widths: the legend beside the optimum's entry, and a marker


@explorer(data=["X", "y"])
def softmax_descent(
    X: Any = None,
    y: Any = None,
    *,
    data: str = "penguins",
    learning_rate: float = 0.5,
    prior: bool = False,
    prior_scale: float = 1,
    seed: int = 0,
    step: int = 0,
) -> Scene:
    """Animate the decision regions of softmax regression during gradient descent.

    Give your own `X` (two columns) and `y` (2 to 5 classes), or choose `data`: "penguins",
    "2 classes" to "5 classes", or "separable". The features are standardized, and the learning
    rate and the Gaussian prior apply to the standardized ones. `seed` picks the starting weights.
    """
    return SoftmaxDescent(supplied(X, y, features=2, classes=(2, MOST_CLASSES)))


class Optimum(NamedTuple):
    name: str  # "MLE" or "MAP"
    weights: Array
    loss: float
    stable_below: float  # with a larger η, descent moves away from the optimum when near it


class SoftmaxDescent(BatchedScene):
    learning_rate = Slider("step size η", 0.1, 300, log=True, limits=(0.001, 1000))
    data: Choice | None = Choice("data", list(SAMPLES))
    prior, prior_scale = PRIOR, PRIOR_SCALE

    presets = {
        "Penguins": {},
        "A larger step": {"learning_rate": 20},
        "With a prior": {"learning_rate": 6, "prior": True},
        "Step too large": {"learning_rate": 40, "prior": True},
        "Two classes": {"data": "2 classes"},
        "Five classes": {"data": "5 classes", "learning_rate": 1},
        "Separable, no MLE": {"data": "separable", "learning_rate": 10},
        "Separable, with a prior": {"data": "separable", "learning_rate": 10, "prior": True},
    }

    def __init__(self, own: Sample | None) -> None:
        self.own = own
        if own:
            self.data = None
            self.presets = {
                "No prior": {},
                "A larger step": self.presets["A larger step"],
                "With a prior": self.presets["With a prior"],
            }

    def translate(self, p: Params, changes: Changes) -> Changes:
        if self.own and changes.get("data", "penguins") != "penguins":
            raise ValueError("Give either X and y, or data, but not both.")
        return changes

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New start": next_seed}

    @cached
    def standardized(self, p: Params) -> Standardized:
        return Standardized(self.own or SAMPLES[p.data]())

    @cached
    def descents(self, p: Params) -> Descents:
        data = self.standardized(p)
        return Descents(data.objective(None), data.start(p.seed), STEPS)

    @cached
    def path(self, p: Params) -> Path:
        return self.descents(p).path(self.settings(p))

    @cached
    def optimum(self, p: Params) -> Optimum | None:
        """As Newton's method finds it, or None if there is none."""
        data = self.standardized(p)
        if not p.prior and data.mle.separated:
            return None
        objective = data.objective(prior_of(p))
        W = data.maps.weights(p.prior_scale) if p.prior else data.mle.path.weights[-1]
        curvature = np.linalg.eigvalsh(objective.hessian(W))[-1] / objective.n
        return Optimum("MAP" if p.prior else "MLE", W, float(objective.loss(W)), 2 / curvature)

    @cached
    def best_borders(self, p: Params, xlim: Range, ylim: Range) -> Array:
        optimum = self.optimum(p)
        assert optimum
        W = self.standardized(p).in_data_units(optimum.weights)
        return borders(W, winning_polygons(W, xlim, ylim))

    def steps(self, p: Params) -> list[int]:
        return frame_steps(len(self.path(p).losses) - 1)

    def plot(self, p: Params, figure: Sheet) -> None:
        plane, losses = figure.panels(1.9, 1, left=0.72, right=0.2)
        data, path = self.standardized(p), self.path(p)
        self._plot_data(plane, data)
        shaded_regions(plane, data.in_data_units(path.weights[p.step]))

        # These limits depend on the data alone, so no slider moves them.
        floor = 10 ** math.floor(math.log10(max(data.mle.path.losses[-1] / 1.25, 0.01)))
        losses.set(xlim=(-STEPS / 50, STEPS), xticks=range(0, STEPS + 1, 100), xlabel="step")
        losses.set(ylim=(floor, ceiling(12 * len(data.X))), yscale="log")
        losses.set(ylabel="loss J (log scale)", title="Loss J by step")
        if optimum := self.optimum(p):
            style, lines = optimum.name.lower(), self.best_borders(p, plane.xlim, plane.ylim)
            plane.plot(*lines.T, style=style, linewidth=0.9)
            losses.axhline(optimum.loss, style=style, label=optimum.name)
        losses.plot(np.arange(len(path.losses)), path.losses, style="current", alpha=0.18)
        loss_curve(losses, path.losses, p.step)

    def _plot_data(self, ax: Panel, data: Standardized) -> None:
        sample, rows = data.sample, data.drawn_rows
        ax.set(xlim=padded(sample.X[:, 0], 0.06), xlabel=sample.feature_names[0])
        ax.set(ylim=padded(sample.X[:, 1], 0.06), ylabel=sample.feature_names[1])
        ax.set(title="The predicted class")
        room = LEGEND_LETTERS - KEY_LETTERS * len(sample.class_names)
        names = legend_names(sample.class_names, room)
        class_points(ax, sample.X[rows], sample.y[rows], names, markersize=4.5)
        if len("".join(names)) + 2 * (len("90% sure") + KEY_LETTERS) <= room:
            shade_keys(ax)

    def numbers(self, p: Params) -> dict[str, str]:
        data, path, optimum = self.standardized(p), self.path(p), self.optimum(p)
        W = path.weights[p.step]
        return {
            "loss J": fixed(path.losses[p.step], 2),
            f"J at {'MAP' if p.prior else 'MLE'}": fixed(optimum.loss, 2) if optimum else "none",
            "accuracy": f"{accuracy(W[None], data.X, data.sample.y)[0]:.1%}",
            "size ‖W‖": fixed(float(np.linalg.norm(W[:, 1:])), 1),
        }

    def describe(self, p: Params) -> str:
        data = self.standardized(p)
        n, drawn = len(data.X), len(data.drawn_rows)
        thinned = f" All {n:,} points are fitted; {drawn:,} are drawn." if drawn < n else ""
        return self._verdict(p) + thinned

    def _verdict(self, p: Params) -> str:
        path, optimum = self.path(p), self.optimum(p)
        if optimum is None:
            more = overshoots(path) or "Switch the prior on, and it has one."
            return f"No MLE exists: a class is separated, so J has no lowest point. {more}"
        safe = self.standardized(p).safe_rate(prior_of(p))
        if p.learning_rate > optimum.stable_below and path.stop_reason != "converged":
            return (
                f"The step is too large: settling on the {optimum.name} needs η below "
                f"{significant(optimum.stable_below)}. No step overshoots if you lower η to "
                f"{short(safe)}."
            )
        gap = round(path.losses[p.step], 2) - round(optimum.loss, 2)
        if gap < 0.005:
            return f"To two decimals, J has reached its lowest value, that of the {optimum.name}."
        now = f"J is {fixed(gap, 2)} above its value at the {optimum.name}."
        if p.step == 0:
            now = f"The weights start at random, and {now}"
        if rises := overshoots(path):
            return f"{now} {rises}"
        if p.step < STEPS or path.losses[-1] >= path.losses[-2]:
            return f"{now} No step raises J."
        has_room = 2 * p.learning_rate <= safe
        return f"{now} It is still falling.{' Try a larger η.' if has_room else ''}"


def legend_names(names: tuple[str, ...], room: int) -> list[str]:
    """Names that fit in `room` letters, cut in the middle since they often differ at the end."""
    lines = [plain(name, 1000) for name in names]
    half = room if len("".join(lines)) <= room else (room // len(names) - 1) // 2
    return [s if len(s) <= 2 * half + 1 else f"{s[:half]}…{s[-half:]}" for s in lines]
