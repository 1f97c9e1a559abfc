"""Gradient descent on the cross-entropy, with the decision regions at every step."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...datasets.supplied import Sample, supplied
from ...drawing.axes import ceiling, label, legend, log_scale, panels
from ...drawing.classes import ClassPoints
from ...drawing.curves import curve
from ...drawing.losses import LossCurve, frame_steps
from ...drawing.style import STYLES
from ...drawing.text import fixed, plain
from ...models.checks import Array
from ...models.optimizers import Newton, minimize
from ...models.paths import Path
from ...models.priors import GaussianPrior
from ...widgets.controls import choice, log_slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Scene, cached, next_seed
from .descent_data import SAMPLES, Standardized
from .regions import ShadedRegions, borders, sure_keys, winning_polygons
from .training import TOO_LARGE, accuracy, descend, prior_controls, prior_of

STEPS = 300  # few enough to run again on every move of a slider
MOST_CLASSES = 5
LEGEND_LETTERS, KEY_LETTERS = 84, 7  # widths: the legend beside the optimum's entry, and a marker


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
) -> Explorer:
    """Animate the decision regions of softmax regression during gradient descent.

    Give your own `X` (two columns) and `y` (2 to 5 classes), or choose `data`: "penguins",
    "2 classes" to "5 classes", or "separable". The features are standardized, and the learning
    rate and the Gaussian prior apply to the standardized ones. `seed` picks the starting weights.
    """
    own = supplied(X, y, features=2, classes=(2, MOST_CLASSES))
    if own and data != "penguins":
        raise ValueError("Give either X and y, or data, but not both.")
    return Explorer(
        SoftmaxDescent(own),
        softmax_descent,
        **({} if own else {"data": data}),
        learning_rate=learning_rate,
        prior=prior,
        prior_scale=prior_scale,
        seed=seed,
        step=step,
    )


class SoftmaxDescent(Scene):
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
            self._data_arguments = {"X": "X", "y": "y"}
            self.presets = {
                "No prior": {},
                "A larger step": self.presets["A larger step"],
                "With a prior": self.presets["With a prior"],
            }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "learning_rate": log_slider("step size η", 0.1, 300, limits=(0.001, 1000)),
            **({} if self.own else {"data": choice("data", list(SAMPLES))}),
            **prior_controls(narrowest=0.1),
        }

    def disabled(self, p: Params) -> list[str]:
        return [] if p.prior else ["prior_scale"]

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New start": next_seed}

    def data(self, p: Params) -> Standardized:
        return self._data(Params({"data": p.get("data")}))

    @cached()
    def _data(self, p: Params) -> Standardized:
        return Standardized(self.own or SAMPLES[p.data]())

    @cached()
    def path(self, p: Params) -> Path:
        data = self.data(p)
        return descend(data.objective(prior_of(p)), data.start(p.seed), p.learning_rate, STEPS)

    def optimum(self, p: Params) -> Path | None:
        """Newton's way to the MLE or the MAP, or None if there is no optimum."""
        if p.prior:
            return self._map(Params({"data": p.get("data"), "prior_scale": p.prior_scale}))
        mle = self.data(p).mle
        return None if mle.separated else mle.path

    @cached()
    def _map(self, p: Params) -> Path:
        return minimize(self.data(p).objective(GaussianPrior(p.prior_scale)), Newton())

    def lowest_loss(self, p: Params) -> float | None:
        optimum = self.optimum(p)
        return float(optimum.losses[-1]) if optimum else None

    def steps(self, p: Params) -> list[int]:
        return frame_steps(len(self.path(p).losses) - 1)

    def setup(self, figure: Figure) -> None:
        self.figure = figure
        self.plane, self.losses = panels(figure, (1.9, 1), left=0.72, right=0.2)
        self.regions = ShadedRegions(self.plane)
        self.goal = curve(self.plane, "mle", zorder=2)
        self.points = ClassPoints(self.plane, MOST_CLASSES, markersize=4.5)
        log_scale(self.losses, self.losses.yaxis)
        label(self.losses, "step", "loss J (log scale)")
        self.losses.set(xlim=(-STEPS / 50, STEPS), xticks=range(0, STEPS + 1, 100))
        self.to_come = curve(self.losses, "current", alpha=0.18)
        self.curve = LossCurve(self.losses)

    def draw(self, p: Params) -> None:
        data, path, lowest = self.data(p), self.path(p), self.lowest_loss(p)
        if self.changed("data", p.get("data")):
            self._show_data(data)
        role = None if lowest is None else "map" if p.prior else "mle"
        if self.changed("legend", (p.get("data"), role)):
            self._show_legend(data.sample, role)
        self.goal.set_data(*self.goal_borders(p).T)
        self.regions.set_weights(data.in_data_units(path.weights[p.step]))
        self.to_come.set_data(np.arange(p.step, len(path.losses)), path.losses[p.step :])
        self.curve.set_data(path.losses, p.step, lowest)
        self.curve.head.set_visible(path.losses[p.step] >= self.losses.get_ybound()[0])

    @cached()
    def goal_borders(self, p: Params) -> Array:
        """The borders at the optimum. The axes must already show these data."""
        optimum = self.optimum(p)
        if optimum is None:
            return np.empty((0, 2))
        W = self.data(p).in_data_units(optimum.weights[-1])
        return borders(W, winning_polygons(W, self.plane))

    def _show_legend(self, sample: Sample, role: str | None) -> None:
        room = LEGEND_LETTERS - KEY_LETTERS * len(sample.class_names)
        names = legend_names(sample.class_names, room)
        keys: dict[str, Any] = dict(zip(names, self.points.lines, strict=False))
        tones = sure_keys()
        if len("".join([*sample.class_names, *tones])) + KEY_LETTERS * len(tones) <= room:
            keys |= tones
        if role:
            self.curve.best.set(**STYLES[role])
            self.goal.set(**{**STYLES[role], "linewidth": 0.9})
            keys[role.upper()] = self.curve.best
        legend(self.figure, keys)

    def _show_data(self, data: Standardized) -> None:
        sample, rows = data.sample, data.drawn_rows
        self.points.set_data(sample.X[rows], sample.y[rows])
        margin = 0.06 * np.ptp(sample.X, axis=0)
        low, high = sample.X.min(axis=0) - margin, sample.X.max(axis=0) + margin
        self.plane.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        label(self.plane, *sample.feature_names)
        # These limits depend on the data alone, so no slider moves them.
        floor = max(data.mle.path.losses[-1] / 1.25, 0.01)
        self.losses.set_ylim(10 ** math.floor(math.log10(floor)), ceiling(12 * len(sample.X)))

    def numbers(self, p: Params) -> dict[str, str]:
        data, path, lowest = self.data(p), self.path(p), self.lowest_loss(p)
        W = path.weights[p.step]
        return {
            "loss J": fixed(path.losses[p.step], 2),
            f"J at {'MAP' if p.prior else 'MLE'}": "none" if lowest is None else fixed(lowest, 2),
            "accuracy": f"{accuracy(W[None], data.X, data.sample.y)[0]:.1%}",
            "size ‖W‖": fixed(float(np.linalg.norm(W[:, 1:])), 1),
        }

    def describe(self, p: Params) -> str:
        data = self.data(p)
        n, drawn = len(data.X), len(data.drawn_rows)
        thinned = f" All {n:,} points are fitted; {drawn:,} are drawn." if drawn < n else ""
        return self._verdict(p) + thinned

    def _verdict(self, p: Params) -> str:
        path, lowest = self.path(p), self.lowest_loss(p)
        if lowest is None:
            advice = TOO_LARGE if path.stop_reason == "diverged" else "Switch the prior on."
            return f"No MLE exists: a class is separated, so the weights grow for ever. {advice}"
        if path.stop_reason == "diverged":
            return TOO_LARGE
        optimum = "MAP" if p.prior else "MLE"
        gap = round(path.losses[p.step], 2) - round(lowest, 2)
        if gap < 0.005:
            return f"J has reached its lowest value, so these are the regions of the {optimum}."
        if p.step == 0:
            now = "The weights start at random, so the regions do not match the points yet."
        else:
            now = f"J is {fixed(gap, 2)} above its value at the {optimum}."
        if (np.diff(path.losses) > 1e-6).any():
            return f"{now} The step is large enough to overshoot: J goes up at times."
        if p.step == STEPS:
            return f"{now} It is still falling, slowly. Try a larger η."
        return f"{now} Every step lowers J."


def legend_names(names: tuple[str, ...], room: int) -> list[str]:
    """Names that fit in `room` letters, cut in the middle since they often differ at the end."""
    lines = [plain(name, 1000) for name in names]
    half = room if len("".join(lines)) <= room else (room // len(names) - 1) // 2
    cut = [s if len(s) <= 2 * half + 1 else f"{s[:half]}…{s[-half:]}" for s in lines]
    # Zero-width spaces keep a name that looks like another entry from replacing it.
    return [name + "\N{ZERO WIDTH SPACE}" * (k + 1) for k, name in enumerate(cut)]
