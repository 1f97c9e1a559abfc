"""A line with a bell at each point, linked to a dot on the contours of the log-likelihood."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from mlmap_core import Scene, cached, explorer
from mlmap_core.explore.drawing.panel import Panel, parted
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models import linear
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import with_ones
from mlmap_course.shared import regression_toys as toys
from mlmap_course.shared.limits import padded
from mlmap_course.shared.moved_points import Moved, after_moves, checked_moves, point_handles
from mlmap_course.shared.supplied import Sample, supplied
from mlmap_course.shared.weight_space import landscape, loss_contours
from mlmap_course.shared.wording import fixed, significant

from .guessing import Dial, Guess, GuessingScene

BELLS = 8  # which is also the number of toy points
MOST_BELLS = 12  # with more points than this, only some get one
Z = np.linspace(-3, 3, 31)


@explorer(data=["X", "y"])
def regression_line(
    X: Any = None,
    y: Any = None,
    *,
    slope: Guess = None,
    intercept: Guess = None,
    noise_sd: Guess = None,
    moved: Moved = (),
    seed: int = 0,
) -> Scene:
    """Drag a line through the data, or through your own `X` (one column) and `y`, and watch ℓ.

    `slope`, `intercept` and `noise_sd` are numbers or "mle". Left out, they start at a poor guess.
    If your x lie to one side of zero, `intercept` is the line's height near their mean.
    """
    return RegressionLine(supplied(X, y, features=1))


def toy_sample(seed: int) -> Sample:
    """Off centre, so that slope and intercept are coupled and the contours tilt."""
    sample = toys.line(BELLS, seed + 24)  # the first has no point under a handle
    return replace(sample, X=sample.X + 2.5)


class RegressionLine(GuessingScene):
    def __init__(self, own: Sample | None) -> None:
        self.own, self.origin = own, 0.0
        x_range, y_range, names = (-2.8, 8.5), (-6.5, 8.0), ("x", "y")
        slopes, heights, level, noise = (-0.7, 2.3), (-5.0, 4.0), 1.0, 1.0
        if own:
            x, y = own.X[:, 0], own.y
            if not x.min() <= 0 <= x.max():  # or the contours would be too thin to see
                self.origin = round(float(x.mean()), 1 - int(np.floor(np.log10(np.ptp(x)))))
            x_range, y_range = padded(x, 0.12), padded(y, 0.25)
            names = own.feature_names[0], own.target_name
            design = with_ones(x - self.origin)
            b, w = linear.least_squares(design, y)
            level, spread = float(y.mean()), float(y.std()) or 1.0
            slopes = (w - 1.5 * spread / x.std(), w + 1.5 * spread / x.std())
            heights = (min(b, level) - 1.5 * spread, max(b, level) + 1.5 * spread)
            noise = max(float(np.std(y - design @ [b, w])), spread / 20)
        height = f"height at {short(self.origin)}" if self.origin else "intercept b"
        super().__init__(
            slope=Dial("w", "slope w", *slopes, 0.0),
            intercept=Dial("b", "height" if self.origin else height, *heights, level),
            noise_sd=Dial("σ", "noise σ", noise / 5, 4 * noise, 1.5 * noise, positive=True),
        )
        self.data_view = {"xlim": x_range, "ylim": y_range, "xlabel": names[0], "ylabel": names[1]}
        self.weight_view = {"xlim": slopes, "ylim": heights, "xlabel": "slope w", "ylabel": height}
        self.noise = noise
        best = {"slope": "mle", "intercept": "mle"}
        self.presets = {
            "Best line, σ too small": {**best, "noise_sd": float(f"{0.4 * noise:.2g}")},
            "Best line, σ too large": {**best, "noise_sd": float(f"{2.5 * noise:.2g}")},
            "The MLE": {**best, "noise_sd": "mle"},
        }

    def buttons(self) -> dict[str, Any]:
        return {} if self.own else {"New sample": lambda p: {"seed": p.seed + 1, "moved": ()}}

    def translate(self, p: Params, changes: Changes) -> Changes:
        changes = dict(super().translate(p, changes))
        if "moved" in changes:
            changes["moved"] = checked_moves(
                changes["moved"], len(self.own.y) if self.own else BELLS
            )
        return changes

    @cached
    def points(self, p: Params) -> Array:
        sample = self.own or toy_sample(p.seed)
        return after_moves(np.column_stack([sample.X, sample.y]), p.moved)

    def data(self, p: Params) -> tuple[Array, Array]:
        """X with its column of ones, and y."""
        x, y = self.points(p).T
        return with_ones(x - self.origin), y

    @cached
    def mle(self, p: Params) -> dict[str, float]:
        X, y = self.data(p)
        b, w = linear.least_squares(X, y)
        sd = float(np.std(y - X @ [b, w]))
        exact = sd <= 1e-12 * np.abs(y).max()
        return {"slope": float(w), "intercept": float(b), "noise_sd": 0 if exact else sd}

    def plot(self, p: Params, figure: Sheet) -> None:
        ax, surface = figure.panels(1.5, 1)
        ax.set(**self.data_view, title="The data")
        line, best, points, edges = self.values(p), self.mle(p), self.points(p), np.array(ax.xlim)
        size = 2.2 if len(points) > 60 else 4.5
        ax.plot(*points.T, style="data", markersize=size, zorder=4, label="data")
        ax.plot(edges, self._height(line, edges), style="current", zorder=2.5, label="your line")
        self._plot_bells(ax, line, points)
        ax.plot(edges, self._height(best, edges), style="mle", label="MLE")

        # One handle lifts the line, and one near the further edge turns it.
        run = 0.95 * max(edges[::-1] - self.origin, key=abs)
        near, far, b = self.origin, self.origin + run, line.intercept
        ax.dot([near, far], [b, self._height(line, far)], markersize=7)
        ax.handle("height of the line", near, b, (None, "b"))
        end = far, self._height(line, far)
        ax.handle("slope of the line", *end, lambda _, y: {"w": (y - b) / run}, along="y")
        point_handles(ax, points, p.moved)

        surface.set(**self.weight_view, title="Contours of ℓ")
        optimum = np.array([best["slope"], best["intercept"]])
        landscape(surface, self._contours(p, optimum.tolist(), line.noise_sd), optimum)
        surface.dot(line.slope, b, markersize=7, zorder=6)
        surface.handle("slope and intercept", line.slope, b, ("w", "b"))

    def _plot_bells(self, ax: Panel, line: Params, points: Array) -> None:
        if len(points) > MOST_BELLS:
            spots = np.linspace(points[:, 0].min(), points[:, 0].max(), BELLS)
            points = points[np.unique(np.abs(points[:, :1] - spots).argmin(axis=0))]
        x, y = points.T
        means, sd = self._height(line, x), line.noise_sd
        peak = 0.075 * np.ptp(ax.xlim) * self.noise / sd  # so that every bell has the same area
        outline = np.column_stack([peak * np.exp(-(Z**2) / 2), sd * Z])
        bells = parted(np.column_stack([x, means])[:, None] + outline)
        ax.fill(*bells.T, facecolor="#22222214", edgecolor="#8a8a8a", linewidth=0.6)
        tips = np.column_stack([x + peak * np.exp(-(((y - means) / sd) ** 2) / 2), y])
        look = {"style": "likelihood", "linestyle": "-", "lw": 2.2, "solid_capstyle": "butt"}
        bars = np.stack([points, tips], axis=1)
        ax.strokes(bars, zorder=3, label="factors of the likelihood", **look)

    @cached
    def _contours(self, p: Params, best: list[float], noise_sd: float) -> Array:
        X, y = self.data(p)
        curvature = linear.hessian(np.array(best), X[:, ::-1], y, noise_sd)

        def drop(grid: Array) -> Array:
            """How far ℓ is below its peak. It is exactly quadratic."""
            return 0.5 * np.sum((grid - best) @ curvature * (grid - best), axis=1)

        # Fixed drops, so that the rings spread as σ grows.
        levels = [len(y) * k**2 / 8 for k in range(1, 13)]
        across, up = ((dial.low, dial.high) for dial in list(self.dials.values())[:2])
        return loss_contours(drop, across, up, levels, size=64)

    def _height(self, line: Any, x: Any) -> Any:
        return line["intercept"] + line["slope"] * (x - self.origin)

    @cached
    def scores(self, p: Params) -> tuple[Array, Array]:
        """ℓ at the user's σ, and the RSS: each for the user's line and for the best one."""
        X, y = self.data(p)
        w = np.array([[line["intercept"], line["slope"]] for line in (self.values(p), self.mle(p))])
        return -linear.loss(w, X, y, self.values(p).noise_sd), np.sum((y - w @ X.T) ** 2, axis=1)

    def numbers(self, p: Params) -> dict[str, str]:
        likelihoods, rss = self.scores(p)
        return {
            "your ℓ": fixed(likelihoods[0], 2),
            "largest ℓ at this σ": fixed(likelihoods[1], 2),
            "your RSS": fixed(rss[0], 2) if rss[0] < 1e-12 else significant(rss[0]),
            "least RSS": fixed(rss[1], 2) if rss[1] < 1e-12 else significant(rss[1]),
        }

    def describe(self, p: Params) -> str:
        best, (likelihoods, rss) = self.mle(p), self.scores(p)
        if np.ptp(self.points(p)[:, 0]) == 0:
            return "All the points have the same x, so they cannot tell one slope from another."
        if not best["noise_sd"]:
            return "The points lie on one line. Along it ℓ grows without limit as σ shrinks to 0."
        if rss[0] > 1.02 * rss[1]:
            some = ", of which a few are drawn" if len(self.points(p)) > MOST_BELLS else ""
            return (
                "Each bell is centred on your line, and the likelihood is the product of the bars "
                f"from the points to their bells{some}. The best line would add "
                f"{fixed(likelihoods[1] - likelihoods[0], 2)} to ℓ."
            )
        return (
            f"The line with the largest ℓ has the least RSS, whatever σ is: w = "
            f"{significant(best['slope'])}, b = {significant(self._height(best, 0))}. "
            f"The MLE of σ is √(RSS/n) = {significant(best['noise_sd'])}."
        )
