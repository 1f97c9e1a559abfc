"""Fit a bell to some numbers by hand, and see where it stands on the log-likelihood."""

from __future__ import annotations

from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...datasets import regression_toys as toys
from ...datasets.supplied import supplied
from ...drawing.axes import legend
from ...drawing.curves import Density, curve
from ...drawing.text import fixed, significant
from ...models.checks import Array
from ...models.gaussian import log_density
from ...widgets.controls import slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, cached, next_seed
from ..linked import LinkedScene, Surface, Window
from .guessing import Dial, Guess, GuessingScene
from .strokes import uprights

MOST_STEMS = 100


def gaussian_fit(
    X: Any = None, *, mean: Guess = None, sd: Guess = None, n: int = 8, seed: int = 0
) -> Explorer:
    """Move and stretch a Gaussian to make a sample, or your own column `X`, as likely as you can.

    `mean` and `sd` are numbers or "mle". Left out, they start at a poor guess.
    """
    return Explorer(GaussianFit(X), gaussian_fit, mean=mean, sd=sd, n=n, seed=seed)


class GaussianFit(GuessingScene, LinkedScene):
    widths = (1.5, 1)
    dot_label = "mean and standard deviation"

    def __init__(self, X: Any) -> None:
        self.own = None if X is None else supplied(X, X, features=1)
        centre, spread = toys.BELL_MEAN, toys.BELL_SD
        self.x_range = (centre - 4 * spread, centre + 4 * spread)
        if self.own:
            x = self.own.X
            centre, spread = float(x.mean()), float(x.std())
            self.x_range = (
                min(centre - 4 * spread, x.min() - spread / 4),
                max(centre + 4 * spread, x.max() + spread / 4),
            )
            self._data_arguments = {"X": "X"}
        self.spread = spread
        self.dials = {
            "mean": Dial("μ", "mean μ", centre - 2 * spread, centre + 2 * spread, centre - spread),
            "sd": Dial("σ", "sd σ", spread / 15, 3 * spread, 4 / 3 * spread, positive=True),
        }
        best = {"mean": "mle", "sd": "mle"}
        self.presets = {
            "Too narrow": {"mean": "mle", "sd": float(f"{spread / 3:.2g}")},
            "Too wide": {"mean": "mle", "sd": float(f"{spread * 2.5:.2g}")},
            "The MLE": best,
        }
        if not self.own:
            self.presets |= {"Many points": {**best, "n": 100}, "One point": {**best, "n": 1}}

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return super().controls() | ({} if self.own else {"n": slider("points n", 1, 100, 1)})

    def buttons(self) -> dict[str, Any]:
        return {} if self.own else {"New sample": next_seed}

    @cached("n", "seed")
    def data(self, p: Params) -> Array:
        return self.own.X[:, 0] if self.own else toys.bell(p.n, p.seed)

    def mle(self, p: Params) -> dict[str, float]:
        return {"mean": float(self.data(p).mean()), "sd": float(self.data(p).std())}

    def view(self, p: Params) -> tuple[Window, Window]:
        name = self.own.feature_names[0] if self.own else "x"
        mean, sd = self.dials.values()
        return (
            Window(self.x_range, (0, 1.25 / self.spread), name, "density", "The data"),
            Window((mean.low, mean.high), (0, sd.high), "mean μ", "sd σ", "Contours of ℓ"),
        )

    @cached("n", "seed")
    def surface(self, p: Params) -> Surface:
        centre, spread = self.mle(p).values()

        def loss_per_point(grid: Array) -> Array:
            mean, sd = grid[:, 0], np.maximum(grid[:, 1], 1e-3 * self.spread)
            return np.log(sd) + (spread**2 + (centre - mean) ** 2) / (2 * sd**2)

        least = np.log(spread or self.spread / 10) + 0.5
        levels = least + np.array([0.03, 0.12, 0.27, 0.5, 0.8, 1.4, 2.5, 5])
        optimum = np.array([centre, spread]) if spread else None
        return Surface(loss_per_point, optimum, levels=levels.tolist())

    def weights(self, p: Params) -> Array:
        return np.array(list(self.values(p).values()))

    def move_dot(self, p: Params, across: float, up: float) -> Changes:
        return {"μ": across, "σ": up}

    def setup(self, figure: Figure) -> None:
        super().setup(figure)
        ax = self.data_ax
        self.truth = curve(ax, "truth", animated=False)
        if not self.own:
            self.truth.set_data(*self._bell(toys.BELL_MEAN, toys.BELL_SD))
        self.best, self.bell = curve(ax, "mle"), Density(ax, "current", 0.05)
        self.factors = curve(ax, "likelihood", linestyle="-", linewidth=1.1)
        self.points = curve(ax, "data", clip_on=False, markersize=5, zorder=4)
        self.grips = curve(ax, "current", linestyle="none", marker="o", markersize=5, zorder=5)
        keys = {"data": self.points, "your Gaussian": self.bell.line}
        keys |= {"factors of the likelihood": self.factors}
        truth = {} if self.own else {"truth": self.truth}
        legend(figure, {**keys, "MLE": (self.best, self.optima["mle"]), **truth})

    def _bell(self, mean: float, sd: float) -> tuple[Array, Array]:
        x = np.r_[self.x_range[0], mean + sd * np.linspace(-4.5, 4.5, 91), self.x_range[1]]
        x.sort()
        return x, np.exp(log_density(x, mean, sd))

    def _grips(self, p: Params) -> tuple[Array, Array]:
        """The bell's peak and its right shoulder, kept in view."""
        mean, sd = self.weights(p)
        x = np.array([mean, mean + sd])
        return x, np.minimum(np.exp(log_density(x, mean, sd)), 1.22 / self.spread)

    def draw(self, p: Params) -> None:
        super().draw(p)
        x, (mean, sd), best = self.data(p), self.weights(p), self.mle(p)
        self.points.set_data(x, np.zeros_like(x))
        self.bell.set_data(*self._bell(mean, sd))
        some = np.sort(x)[:: -(-len(x) // MOST_STEMS)]
        self.factors.set_data(*uprights(some, 0, np.exp(log_density(some, mean, sd))))
        self.best.set_data(self._bell(**best) if best["sd"] else np.empty((2, 0)))
        self.grips.set_data(*self._grips(p))

    def handles(self, p: Params) -> list[Handle]:
        (mean, shoulder), heights = self._grips(p)
        ax = self.data_ax
        return [
            Handle("mean", ax, mean, heights[0], lambda x, _: {"μ": x}, along="x"),
            Handle("width", ax, shoulder, heights[1], lambda x, _: {"σ": x - mean}, along="x"),
            *super().handles(p),
        ]

    def numbers(self, p: Params) -> dict[str, str]:
        x, best = self.data(p), self.mle(p)
        yours = {"your ℓ": fixed(log_density(x, *self.weights(p)).sum(), 2)}
        if not best["sd"]:
            return yours | {"MLE": "does not exist"}
        return yours | {
            "largest ℓ": fixed(log_density(x, **best).sum(), 2),
            "MLE of μ": significant(best["mean"]),
            "MLE of σ": significant(best["sd"]),
        }

    def describe(self, p: Params) -> str:
        (mean, sd), (centre, spread) = self.weights(p), self.mle(p).values()
        if not spread:
            return (
                "With one point there is no MLE: centre the bell on it, and the likelihood grows "
                "without limit as σ shrinks."
            )
        opening = "The likelihood is the product of the heights of the stems."
        if abs(mean - centre) > 0.1 * spread:
            side = "left" if mean < centre else "right"
            return f"{opening} Your bell sits too far to the {side}."
        if sd < 0.92 * spread:
            return f"{opening} Your bell is too narrow: the outer points get almost no height."
        if sd > 1.08 * spread:
            return f"{opening} Your bell is too wide: its area is 1, so it is low everywhere."
        return f"{opening} It peaks here, at the sample's own mean and standard deviation."
