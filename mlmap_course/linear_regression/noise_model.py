"""One stray point, and the line that is most likely under Gaussian and under Laplace noise."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_core.models.linear import least_squares
from mlmap_core.models.objective import with_ones
from mlmap_course.shared import regression_toys as toys
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.limits import padded
from mlmap_course.shared.supplied import Sample, supplied
from mlmap_course.shared.wording import fixed, significant

from .laplace_noise import least_absolute_line

REACH = 10.0  # how far the outlier can go, in units of σ
RESIDUALS = np.linspace(-REACH - 2, REACH + 2, 137)
GAUSSIAN: dict[str, Any] = {"style": "mle", "linewidth": 2, "zorder": 2.5}
# Both lines are MLEs, so this is the MLE's colour, darker.
LAPLACE: dict[str, Any] = {"style": "mle", "color": "#6b2a00", "linestyle": "-"}


@explorer(data=["X", "y"])
def noise_model(
    X: Any = None,
    y: Any = None,
    *,
    offset: float = 3,
    position: float = 0.95,
    n: int = 8,
    seed: int = 0,
) -> Scene:
    """Drag an outlier, and compare the MLE of a line under Gaussian and under Laplace noise.

    The outlier is added to the data, or to your own `X` (one column) and `y`. It lies `offset`
    times σ above the others' least-squares line, at `position` from 0 (left) to 1 (right).
    """
    return NoiseModel(supplied(X, y, features=1))


def least_squares_line(x: Array, y: Array) -> Array:
    return least_squares(with_ones(x), y)


def height(w: Array, x: Any) -> Any:
    return w[0] + w[1] * x


class NoiseModel(Scene):
    offset = Slider("outlier up", -REACH, REACH, 0.1)
    position = Slider("along x", 0, 1, 0.01)
    n: Slider | None = Slider("points n", 4, 60, 1)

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
            self.n = None
            self.presets = {name: s for name, s in self.presets.items() if "n" not in s}

    def buttons(self) -> dict[str, Any]:
        return {} if self.own else {"New sample": next_seed}

    @cached
    def others(self, p: Params) -> tuple[Array, Array, Array]:
        """x and y without the outlier, and their least-squares line."""
        sample = self.own or toys.line(p.n, p.seed)
        return sample.X[:, 0], sample.y, least_squares_line(sample.X[:, 0], sample.y)

    def outlier(self, p: Params) -> tuple[float, float]:
        x = self.ends[0] + p.position * np.ptp(self.ends)
        return x, height(self.others(p)[2], x) + p.offset * self.sd

    @cached
    def fits(self, p: Params) -> tuple[Array, Array]:
        x, y = map(np.append, self.others(p)[:2], self.outlier(p))
        return least_squares_line(x, y), least_absolute_line(x, y)

    def residuals(self, p: Params) -> Array:
        """The outlier's, from each of the two lines, in units of σ."""
        x, y = self.outlier(p)
        return np.array([y - height(w, x) for w in self.fits(p)]) / self.sd

    def plot(self, p: Params, figure: Sheet) -> None:
        ax, costs = figure.panels(1.6, 1, left=0.85 if self.own else 0.62, top=0.36)
        edges, room = np.array(padded(self.ends, 0.04)), REACH * self.sd
        ax.set(xlim=edges, ylim=(self.heights.min() - room, self.heights.max() + room))
        names = (self.own.feature_names[0], self.own.target_name) if self.own else ("x", "y")
        ax.set(xlabel=names[0], ylabel=names[1])
        (x, y, without), (gaussian, laplace) = self.others(p), self.fits(p)
        ax.plot(edges, height(gaussian, edges), label="MLE, Gaussian noise", **GAUSSIAN)
        ax.plot(edges, height(laplace, edges), label="MLE, Laplace noise", **LAPLACE)
        key = "least squares without the outlier"
        ax.plot(edges, height(without, edges), style="truth", zorder=1.5, label=key)
        ax.plot(x, y, style="data", zorder=3, markersize=2.5 if self.own else 4)

        def move(x: float, y: float) -> Changes:
            position = (x - self.ends[0]) / np.ptp(self.ends)
            return {"position": position, "offset": (y - height(without, x)) / self.sd}

        stray_x, stray_y = self.outlier(p)
        ax.dot(stray_x, np.clip(stray_y, *ax.ylim))
        ax.handle("outlier", stray_x, stray_y, move)

        costs.set(xlim=RESIDUALS[[0, -1]], xlabel="the outlier's residual r, in σ")
        costs.set(ylim=(0, 50), ylabel="its cost in −ℓ")
        costs.plot(RESIDUALS, RESIDUALS**2 / 2, **GAUSSIAN)
        costs.plot(RESIDUALS, np.abs(RESIDUALS), **LAPLACE)
        # A dot that would leave the panel waits where its curve does.
        r = np.clip(self.residuals(p), [-10, -12], [10, 12])
        costs.dot(r, [r[0] ** 2 / 2, abs(r[1])], markersize=7, clip_on=False)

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
            return "The large point is the outlier. Drag it far up or down, and watch both lines."
        if laplace < 1e-6:
            return (
                "Here the other points cannot hold even the Laplace line: it follows the outlier."
            )
        return (
            f"Under Gaussian noise the outlier costs r²/2 = {fixed(gaussian**2 / 2, 1)}, and pulls "
            f"harder the further it goes. Under Laplace noise it costs |r| = {fixed(laplace, 1)}, "
            "and its pull is the same at any distance."
        )
