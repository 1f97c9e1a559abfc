"""Fit a bell to some numbers by hand, and see where it stands on the log-likelihood."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.view import Range
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_core.models.gaussian import log_density
from mlmap_course.shared import regression_toys as toys
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.supplied import Sample, supplied
from mlmap_course.shared.weight_space import landscape, loss_contours
from mlmap_course.shared.wording import fixed, significant

from .guessing import Dial, Guess, GuessingScene

MOST_STEMS = 100
DROPS = np.array([0.03, 0.12, 0.27, 0.5, 0.8, 1.4, 2.5, 5])  # of ℓ/n, at each contour


@explorer(data=["X"])
def gaussian_fit(
    X: Any = None, *, mean: Guess = None, sd: Guess = None, n: int = 8, seed: int = 0
) -> Scene:
    """Move and stretch a Gaussian to make a sample, or your own column `X`, as likely as you can.

    `mean` and `sd` are numbers or "mle". Left out, they start at a poor guess.
    """
    return GaussianFit(None if X is None else supplied(X, X, features=1))


class GaussianFit(GuessingScene):
    def __init__(self, own: Sample | None) -> None:
        centre, spread = toys.BELL_MEAN, toys.BELL_SD
        if own:
            centre, spread = float(own.X.mean()), float(own.X.std())
        low, high = centre - 4 * spread, centre + 4 * spread
        if own:
            low, high = min(low, own.X.min() - spread / 4), max(high, own.X.max() + spread / 4)
        self.own, self.spread, self.x_range = own, spread, (low, high)
        super().__init__(
            mean=Dial("μ", "mean μ", centre - 2 * spread, centre + 2 * spread, centre - spread),
            sd=Dial("σ", "sd σ", spread / 15, 3 * spread, 4 / 3 * spread, positive=True),
        )
        best = {"mean": "mle", "sd": "mle"}
        self.presets = {
            "Too narrow": {"mean": "mle", "sd": float(f"{spread / 3:.2g}")},
            "Too wide": {"mean": "mle", "sd": float(f"{spread * 2.5:.2g}")},
            "The MLE": best,
        }
        if not own:
            self.n = Slider("points n", 1, 100, 1)
            self.presets |= {"Many points": {**best, "n": 100}, "One point": {**best, "n": 1}}

    def buttons(self) -> dict[str, Any]:
        return {} if self.own else {"New sample": next_seed}

    @cached
    def data(self, p: Params) -> Array:
        return self.own.X[:, 0] if self.own else toys.bell(p.n, p.seed)

    @cached
    def mle(self, p: Params) -> dict[str, float]:
        return {"mean": float(self.data(p).mean()), "sd": float(self.data(p).std())}

    def plot(self, p: Params, figure: Sheet) -> None:
        data, surface = figure.panels(1.5, 1)
        self._plot_bell(p, data)
        across, up = self.dials.values()
        surface.set(xlim=(across.low, across.high), ylim=(0, up.high))
        surface.set(xlabel="mean μ", ylabel="sd σ", title="Contours of ℓ")
        yours, best = self.values(p), self.mle(p)
        optimum = np.array([best["mean"], best["sd"]]) if best["sd"] else None
        landscape(surface, self._contours(p, surface.xlim, surface.ylim), optimum)
        surface.dot(yours.mean, yours.sd, markersize=7, zorder=6)
        surface.handle("mean and standard deviation", yours.mean, yours.sd, ("μ", "σ"))
        figure.legend("data", "your Gaussian", "factors of the likelihood", "MLE")

    def _plot_bell(self, p: Params, ax: Panel) -> None:
        x, (mean, sd), best = self.data(p), self.values(p).values(), self.mle(p)
        ax.set(xlim=self.x_range, xlabel=self.own.feature_names[0] if self.own else "x")
        ax.set(ylim=(0, 1.25 / self.spread), ylabel="density", title="The data")
        if not self.own:
            ax.plot(*self._bell(toys.BELL_MEAN, toys.BELL_SD), style="truth", label="truth")
        ax.plot(*self._bell(**best) if best["sd"] else ([], []), style="mle", label="MLE")
        ax.density(*self._bell(mean, sd), "current", fill=0.05, label="your Gaussian")
        some = np.sort(x)[:: -(-len(x) // MOST_STEMS)]
        look = {"style": "likelihood", "linestyle": "-", "linewidth": 1.1}
        heights = np.exp(log_density(some, mean, sd))
        ax.vlines(some, 0, heights, label="factors of the likelihood", **look)
        ax.plot(x, 0 * x, style="data", markersize=5, zorder=4, clip_on=False, label="data")

        handles = np.array([mean, mean + sd])  # the peak and a shoulder, kept in view
        peak, shoulder = np.minimum(np.exp(log_density(handles, mean, sd)), 1.22 / self.spread)
        ax.dot(handles, [peak, shoulder], markersize=6)
        ax.handle("mean", mean, peak, "μ")
        ax.handle("width", mean + sd, shoulder, lambda x, _: {"σ": x - mean}, along="x")

    def _bell(self, mean: float, sd: float) -> tuple[Array, Array]:
        x = np.r_[self.x_range[0], mean + sd * np.linspace(-4.5, 4.5, 91), self.x_range[1]]
        x.sort()
        return x, np.exp(log_density(x, mean, sd))

    @cached
    def _contours(self, p: Params, xlim: Range, ylim: Range) -> Array:
        centre, spread = self.mle(p).values()

        def loss_per_point(grid: Array) -> Array:
            mean, sd = grid[:, 0], np.maximum(grid[:, 1], 1e-3 * self.spread)
            return np.log(sd) + (spread**2 + (centre - mean) ** 2) / (2 * sd**2)

        least = np.log(spread or self.spread / 10) + 0.5
        return loss_contours(loss_per_point, xlim, ylim, (least + DROPS).tolist())

    def numbers(self, p: Params) -> dict[str, str]:
        x, best = self.data(p), self.mle(p)
        yours = {"your ℓ": fixed(log_density(x, **self.values(p)).sum(), 2)}
        if not best["sd"]:
            return yours | {"MLE": "does not exist"}
        return yours | {
            "largest ℓ": fixed(log_density(x, **best).sum(), 2),
            "MLE of μ": significant(best["mean"]),
            "MLE of σ": significant(best["sd"]),
        }

    def describe(self, p: Params) -> str:
        (mean, sd), (centre, spread) = self.values(p).values(), self.mle(p).values()
        if not spread:
            return (
                "With one point there is no MLE: centre the bell on it, and the likelihood grows "
                "without limit as σ shrinks."
            )
        n = len(self.data(p))
        factors = "heights of the stems" if n <= MOST_STEMS else "bell's heights at all the points"
        opening = f"The likelihood is the product of the {factors}."
        if self._score(p, centre, spread) - self._score(p, mean, sd) < 0.005:
            return f"{opening} It peaks here, at the sample's own mean and standard deviation."
        return f"{opening} {self._advice(p)}"

    def _score(self, p: Params, mean: float, sd: float) -> float:
        return float(log_density(self.data(p), mean, sd).sum()) if sd > 0 else -np.inf

    def _advice(self, p: Params) -> str:
        """Of the sliders' steps that lead towards the peak, the one that raises ℓ the most."""
        (mean, sd), (centre, spread) = self.values(p).values(), self.mle(p).values()
        across, up = (dial.step for dial in self.dials.values())
        if mean < centre:
            moves = {"sits too far to the left": (mean + across, sd)}
        else:
            moves = {"sits too far to the right": (mean - across, sd)}
        if sd < spread:
            moves["is too narrow: the outer points get too little height"] = mean, sd + up
        else:
            moves["is too wide: its area is 1, so it is too low in the middle"] = mean, sd - up
        fault = max(moves, key=lambda fault: self._score(p, *moves[fault]))
        if self._score(p, *moves[fault]) > self._score(p, mean, sd):
            return f"Your bell {fault}."
        return "You are within a slider's step of its peak. The preset The MLE goes exactly there."
