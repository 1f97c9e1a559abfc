"""Drag two Gaussian classes, and compare their boundary with logistic regression's."""

from __future__ import annotations

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mlmap_core import Checkbox, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import CLASS_COLORS, GREY
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.fitting.classifier_fit import Fit, fit
from mlmap_core.models import gaussian_classes as gaussians
from mlmap_core.models import logistic
from mlmap_core.models.checks import Array
from mlmap_core.models.naive_bayes import class_shares
from mlmap_core.models.objective import with_ones
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.classes import class_points, corners_of
from mlmap_course.shared.data_panel import level_line
from mlmap_course.shared.levels import level_lines, levels_above
from mlmap_course.shared.looks import tint
from mlmap_course.shared.wording import fixed

POINTS, FAR_POINTS, FAR_PLACE = 100, 15, (4.6, -2.2)
REACH = 10  # how far from the origin a mean may lie
ANGLES = np.linspace(0, 2 * np.pi, 49)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
Place = tuple[float, float]


@explorer
def gaussian_classes(
    *,
    mean0: Place = (-1.0, -0.5),
    mean1: Place = (1.0, 0.5),
    share: float = 0.5,
    correlation: float = 0,
    spread: float = 1,
    shared: bool = True,
    far: bool = False,
    seed: int = 0,
) -> Scene:
    """Fit a Gaussian to each of two classes, and logistic regression to the same 100 points.

    `share` of the points are of class 1, whose standard deviations are `spread` times class 0's.
    `shared` fits one covariance to both. `far` adds a distant group of points to class 1.
    """
    return GaussianClasses()


class Gaussians(NamedTuple):
    shares: Array
    means: Array
    covariances: Array

    def log_odds(self, points: Array) -> Array:
        return np.diff(gaussians.log_joint(points, *self), axis=1)[:, 0]


class GaussianClasses(Scene):
    share = Slider("share of class 1", 0.1, 0.9, 0.05)
    correlation = Slider("correlation", -0.9, 0.9, 0.05)
    spread = Slider("spread of class 1", 0.3, 2, 0.05)
    shared = Checkbox("fit one covariance")
    far = Checkbox("add a far group")

    presets = {
        "Round classes": {},
        "Tilted classes": {"correlation": -0.8, "mean0": (-0.8, 0.0), "mean1": (0.8, 0.0)},
        "A rare class": {"share": 0.1},
        "A far group": {"far": True},
        "One inside the other": {
            "mean0": (-0.6, 0.0),
            "mean1": (0.6, 0.0),
            "spread": 2,
            "shared": False,
        },
        "Far apart": {"mean0": (-3.0, -1.0), "mean1": (3.0, 1.0)},
    }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New sample": next_seed}

    def translate(self, p: Params, changes: Changes) -> Changes:
        means = {name: place(name, changes[name]) for name in ("mean0", "mean1") if name in changes}
        return {**changes, **means}

    @cached
    def noise(self, p: Params) -> Array:
        return np.random.default_rng([12, p.seed]).standard_normal((POINTS + FAR_POINTS, 2))

    @cached
    def data(self, p: Params) -> tuple[Array, Array]:
        """Each cloud is centred exactly on its handle."""
        zeros = POINTS - round(POINTS * p.share)
        first, second, extra = np.split(self.noise(p), [zeros, POINTS])
        tilt = np.array([[1, p.correlation], [0, math.sqrt(1 - p.correlation**2)]])
        clouds = [
            p.mean0 + (first - first.mean(axis=0)) @ tilt,
            p.mean1 + (second - second.mean(axis=0)) @ tilt * p.spread,
            *([FAR_PLACE + 0.3 * extra] if p.far else []),
        ]
        points = np.vstack(clouds)
        return points, (np.arange(len(points)) >= zeros).astype(float)

    @cached
    def generative(self, p: Params) -> Gaussians:
        X, y = self.data(p)
        Y = np.column_stack([1 - y, y])
        if p.shared:
            covariances = np.array([gaussians.shared_covariance(X, Y)] * 2)
        else:
            covariances = gaussians.class_covariances(X, Y)
        return Gaussians(class_shares(Y), gaussians.class_means(X, Y), covariances)

    @cached
    def regression(self, p: Params) -> Fit:
        X, y = self.data(p)
        return fit(logistic.objective(with_ones(X), y))

    def plot(self, p: Params, figure: Sheet) -> None:
        plane, section = figure.panels(1.6, 1)
        plane.set(xlim=(-5, 5.5), ylim=(-3.3, 3.3), aspect="equal", xlabel="x₁", ylabel="x₂")
        plane.set(title="The classes and the boundaries")
        model, regression = self.generative(p), self.regression(p)
        plot_regions(plane, model)
        class_points(plane, *self.data(p), ["y = 0", "y = 1"], markersize=4)
        roots = np.linalg.cholesky(model.covariances).transpose(0, 2, 1)
        plane.strokes(model.means[:, None] + 2 * CIRCLE @ roots, color=GREY, linewidth=1)
        if not regression.separated:
            line = level_line(plane, regression.weights.round(10))
            plane.plot(*line.T, style="mle", zorder=4, label="logistic regression")
        for k, mean in enumerate([p.mean0, p.mean1]):
            plane.dot(*mean, style=f"class {k}", marker="o", markersize=9)
            plane.handle(f"class {k}", mean[0], mean[1], mover(f"mean{k}"))
        self._plot_section(p, section)

    def _plot_section(self, p: Params, ax: Panel) -> None:
        """Both models' probabilities, on the straight line through the two handles."""
        ax.set(xlim=(-5, 5), ylim=(-0.04, 1.04), title="Through the two centres")
        ax.set(xlabel="distance from halfway", ylabel="P(y = 1 | x)")
        gap = np.subtract(p.mean1, p.mean0)
        direction = gap / np.hypot(*gap) if gap.any() else np.array([1.0, 0.0])
        distances = np.linspace(-5, 5, 161)
        points = p.mean0 + gap / 2 + np.outer(distances, direction)
        ax.plot(distances, logistic.sigmoid(self.generative(p).log_odds(points)), style="current")
        if not (regression := self.regression(p)).separated:
            chances = logistic.sigmoid(with_ones(points) @ regression.weights)
            ax.plot(distances, chances, style="mle")

    def numbers(self, p: Params) -> dict[str, str]:
        (shares, means, covariances), regression = self.generative(p), self.regression(p)
        of_zero, of_one = gaussians.linear_weights(shares, means, covariances[0])
        return {
            "Gaussians' b, w₁, w₂": listed(of_one - of_zero) if p.shared else "not linear",
            "logistic b, w₁, w₂": "no MLE" if regression.separated else listed(regression.weights),
        }

    def describe(self, p: Params) -> str:
        (X, _), regression = self.data(p), self.regression(p)
        if p.shared:
            form = "With one covariance, the Gaussians' log-odds are linear in x."
        else:
            form = "With a covariance for each class, the Gaussians' log-odds are quadratic in x."
        if regression.separated:
            return (
                f"{form} A line separates the classes, so logistic regression has no MLE. "
                "The Gaussians still have one."
            )
        by_gaussians = self.generative(p).log_odds(X) > 1e-9
        differ = np.sum(by_gaussians != (with_ones(X) @ regression.weights > 1e-9))
        return f"{form} The two models disagree about {differ} of the {len(X)} points."


def plot_regions(ax: Panel, model: Gaussians) -> None:
    x, y = np.linspace(*ax.xlim, 64), np.linspace(*ax.ylim, 40)
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    # Rounding error in log-odds of zero is no boundary.
    log_odds = model.log_odds(grid).reshape(len(y), len(x)).round(10)
    ax.fill(*corners_of(ax).T, color=tint(CLASS_COLORS[0], 0.15))
    ax.fill(*levels_above(x, y, log_odds, 0)[0].T, color=tint(CLASS_COLORS[1], 0.15))
    ax.plot(*level_lines(x, y, log_odds, 0).T, style="current", zorder=4, label="Gaussian classes")


def mover(name: str) -> Callable[[float, float], Changes]:
    return lambda x, y: {name: tuple(np.clip([x, y], -REACH, REACH).round(2).tolist())}


def place(name: str, value: Any) -> Place:
    match value.tolist() if isinstance(value, np.ndarray) else value:
        case (Real() as x, Real() as y) if abs(float(x)) <= REACH and abs(float(y)) <= REACH:
            return float(x), float(y)
    raise ValueError(f"{name} must be two numbers from −{REACH} to {REACH}, not {value!r}.")


def listed(weights: Array) -> str:
    return f"({', '.join(fixed(weight, 2) for weight in weights)})"
