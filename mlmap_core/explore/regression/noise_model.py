"""One stray point, and the line that is most likely under Gaussian and under Laplace noise."""

from __future__ import annotations

from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...datasets import regression_toys as toys
from ...datasets.supplied import Sample, supplied
from ...drawing.axes import label, legend, panels
from ...drawing.curves import curve, dot
from ...drawing.text import fixed, significant
from ...models.checks import Array
from ...models.laplace_noise import least_absolute_line
from ...models.linear import least_squares
from ...widgets.controls import slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, Scene, cached, next_seed

REACH = 10.0  # how far the outlier can go, in units of σ
# Both lines are MLEs, so this is the MLE's colour, darker.
LAPLACE: dict[str, Any] = {"color": "#6b2a00", "linestyle": "-"}


def noise_model(
    X: Any = None,
    y: Any = None,
    *,
    offset: float = 3,
    position: float = 0.95,
    n: int = 8,
    seed: int = 0,
) -> Explorer:
    """Drag an outlier, and compare the MLE of a line under Gaussian and under Laplace noise.

    The outlier is added to the data, or to your own `X` (one column) and `y`. It lies `offset`
    times σ above the others' least-squares line, at `position` from 0 (left) to 1 (right).
    """
    scene = NoiseModel(supplied(X, y, features=1))
    return Explorer(scene, noise_model, offset=offset, position=position, n=n, seed=seed)


def least_squares_line(x: Array, y: Array) -> Array:
    return least_squares(np.column_stack([np.ones_like(x), x]), y)


def height(w: Array, x: Any) -> Any:
    return w[0] + w[1] * x


class NoiseModel(Scene):
    presets = {
        "No outlier": {"offset": 0},
        "Far above": {"offset": 10},
        "Far below": {"offset": -10},
        "Above the middle": {"offset": 10, "position": 0.5},
        "Among many points": {"offset": 10, "n": 60},
    }

    def __init__(self, own: Sample | None) -> None:
        self.own, self.ends, self.sd = own, np.array([-5.0, 5.0]), 1.0
        self.heights = np.array([-4.0, 6.0])
        if own:
            x = own.X[:, 0]
            w = least_squares_line(x, own.y)
            self.ends = np.array([x.min(), x.max()])
            self.heights = np.r_[own.y, height(w, self.ends)]
            # Points on an exact line have no noise to measure the outlier by.
            self.sd = max(np.std(own.y - height(w, x)), np.ptp(own.y) / 100) if np.ptp(own.y) else 1
            self._data_arguments = {"X": "X", "y": "y"}
            self.presets = {name: s for name, s in self.presets.items() if "n" not in s}

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "offset": slider("outlier up", -REACH, REACH, 0.1),
            "position": slider("along x", 0, 1, 0.01),
        } | ({} if self.own else {"n": slider("points n", 4, 60, 1)})

    def buttons(self) -> dict[str, Any]:
        return {} if self.own else {"New sample": next_seed}

    @cached("n", "seed")
    def others(self, p: Params) -> tuple[Array, Array, Array]:
        """x and y without the outlier, and their least-squares line."""
        sample = self.own or toys.line(p.n, p.seed)
        return sample.X[:, 0], sample.y, least_squares_line(sample.X[:, 0], sample.y)

    def outlier(self, p: Params) -> tuple[float, float]:
        x = self.ends[0] + p.position * np.ptp(self.ends)
        return x, height(self.others(p)[2], x) + p.offset * self.sd

    @cached()
    def fits(self, p: Params) -> tuple[Array, Array]:
        x, y = map(np.append, self.others(p)[:2], self.outlier(p))
        return least_squares_line(x, y), least_absolute_line(x, y)

    def residuals(self, p: Params) -> Array:
        """The outlier's, from each of the two lines, in units of σ."""
        x, y = self.outlier(p)
        return np.array([y - height(w, x) for w in self.fits(p)]) / self.sd

    def setup(self, figure: Figure) -> None:
        self.ax, costs = panels(figure, (1.6, 1), left=0.85 if self.own else 0.62)
        self.edges = self.ends + np.ptp(self.ends) * np.array([-0.04, 0.04])
        room = REACH * self.sd
        self.ax.set(xlim=self.edges, ylim=(self.heights.min() - room, self.heights.max() + room))
        names = (self.own.feature_names[0], self.own.target_name) if self.own else ("x", "y")
        label(self.ax, *names)
        self.without = curve(self.ax, "truth")
        self.lines = [
            curve(self.ax, "mle", linewidth=2, zorder=2.5),
            curve(self.ax, "mle", **LAPLACE),
        ]
        self.points = curve(self.ax, "data", zorder=3, markersize=2.5 if self.own else 4)
        self.stray = dot(self.ax, "current")

        costs.set(xlim=(-REACH - 2, REACH + 2), ylim=(0, 50))
        label(costs, "the outlier's residual r, in σ", "its cost in −ℓ")
        r = np.linspace(-REACH - 2, REACH + 2, 137)
        curve(costs, "mle", animated=False, linewidth=2).set_data(r, r**2 / 2)
        curve(costs, "mle", animated=False, **LAPLACE).set_data(r, np.abs(r))
        self.costs = dot(costs, "current", clip_on=False, markersize=7)
        legend(
            figure,
            {"MLE, Gaussian noise": self.lines[0], "MLE, Laplace noise": self.lines[1]}
            | {"least squares without the outlier": self.without},
        )

    def draw(self, p: Params) -> None:
        x, y, without = self.others(p)
        self.points.set_data(x, y)
        for line, w in zip([self.without, *self.lines], [without, *self.fits(p)], strict=True):
            line.set_data(self.edges, height(w, self.edges))
        stray_x, stray_y = self.outlier(p)
        self.stray.set_data([stray_x], [np.clip(stray_y, *self.ax.get_ybound())])
        # A dot that would leave the panel waits where its curve does.
        gaussian, laplace = np.clip(self.residuals(p), [-10, -12], [10, 12])
        self.costs.set_data([gaussian, laplace], [gaussian**2 / 2, abs(laplace)])

    def handles(self, p: Params) -> list[Handle]:
        def move(x: float, y: float) -> Changes:
            position = (x - self.ends[0]) / np.ptp(self.ends)
            return {"position": position, "offset": (y - height(self.others(p)[2], x)) / self.sd}

        return [Handle("outlier", self.ax, *self.outlier(p), move)]

    def numbers(self, p: Params) -> dict[str, str]:
        gaussian, laplace = self.fits(p)
        return {
            "slope, Gaussian": significant(gaussian[1]),
            "slope, Laplace": significant(laplace[1]),
            "without the outlier": significant(self.others(p)[2][1]),
        }

    def describe(self, p: Params) -> str:
        gaussian, laplace = np.abs(self.residuals(p))
        if abs(p.offset) < 3.5:
            return "The black point is the outlier. Drag it far up or down, and watch both lines."
        if laplace < 1e-6:
            return "The outlier is so far out in x, among so few points, that both lines follow it."
        return (
            f"Under Gaussian noise the outlier costs r²/2 = {fixed(gaussian**2 / 2, 1)}, and pulls "
            f"harder the further it goes. Under Laplace noise it costs |r| = {fixed(laplace, 1)}, "
            "and its pull is the same at any distance."
        )
