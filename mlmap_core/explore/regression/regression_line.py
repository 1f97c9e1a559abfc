"""A line with a bell at each point, linked to a dot on the contours of the log-likelihood."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from ...datasets import regression_toys as toys
from ...datasets.supplied import Sample, supplied
from ...drawing.axes import legend
from ...drawing.curves import curve, dot
from ...drawing.text import fixed, short, significant
from ...models import linear
from ...models.checks import Array
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, cached
from ..linked import LinkedScene, Moved, Surface, Window, after_moves, checked_moves, padded
from .guessing import Dial, Guess, GuessingScene
from .strokes import strokes

BELLS = 8  # which is also the number of toy points
Z = np.linspace(-3, 3, 31)


def regression_line(
    X: Any = None,
    y: Any = None,
    *,
    slope: Guess = None,
    intercept: Guess = None,
    noise_sd: Guess = None,
    moved: Moved = (),
    seed: int = 0,
) -> Explorer:
    """Drag a line through the data, or through your own `X` (one column) and `y`, and watch ℓ.

    `slope`, `intercept` and `noise_sd` are numbers or "mle". Left out, they start at a poor guess.
    If your x lie to one side of zero, `intercept` is the line's height near their mean.
    """
    return Explorer(
        RegressionLine(supplied(X, y, features=1)),
        regression_line,
        slope=slope,
        intercept=intercept,
        noise_sd=noise_sd,
        moved=moved,
        seed=seed,
    )


def toy_sample(seed: int) -> Sample:
    """Off centre, so that slope and intercept are coupled and the contours tilt."""
    sample = toys.line(BELLS, seed + 24)  # the first has no point under a handle
    return replace(sample, X=sample.X + 2.5)


class RegressionLine(GuessingScene, LinkedScene):
    widths = (1.5, 1)
    grid_size = 64
    dot_label = "slope and intercept"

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
            design = np.column_stack([np.ones_like(x), x - self.origin])
            b, w = linear.least_squares(design, y)
            level, spread = float(y.mean()), float(y.std()) or 1.0
            slopes = (w - 1.5 * spread / x.std(), w + 1.5 * spread / x.std())
            heights = (min(b, level) - 1.5 * spread, max(b, level) + 1.5 * spread)
            noise = max(float(np.std(y - design @ [b, w])), spread / 20)
            self._data_arguments = {"X": "X", "y": "y"}
        height = f"height at {short(self.origin)}" if self.origin else "intercept b"
        self.dials = {
            "slope": Dial("w", "slope w", *slopes, 0.0),
            "intercept": Dial("b", "height" if self.origin else height, *heights, level),
            "noise_sd": Dial("σ", "noise σ", noise / 5, 4 * noise, 1.5 * noise, positive=True),
        }
        self.windows = (
            Window(x_range, y_range, *names, "The data"),
            Window(slopes, heights, "slope w", height, "Contours of ℓ"),
        )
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

    @cached("seed", "moved")
    def draggable_points(self, p: Params) -> Array:
        sample = self.own or toy_sample(p.seed)
        return after_moves(np.column_stack([sample.X, sample.y]), p.moved)

    def data(self, p: Params) -> tuple[Array, Array]:
        """X with its column of ones, and y."""
        x, y = self.draggable_points(p).T
        return np.column_stack([np.ones_like(x), x - self.origin]), y

    @cached("seed", "moved")
    def mle(self, p: Params) -> dict[str, float]:
        X, y = self.data(p)
        b, w = linear.least_squares(X, y)
        sd = float(np.std(y - X @ [b, w]))
        exact = sd <= 1e-12 * np.abs(y).max()
        return {"slope": float(w), "intercept": float(b), "noise_sd": 0 if exact else sd}

    def view(self, p: Params) -> tuple[Window, Window]:
        return self.windows

    @cached("seed", "moved", "noise_sd")
    def surface(self, p: Params) -> Surface:
        X, y = self.data(p)
        best = np.array([self.mle(p)["slope"], self.mle(p)["intercept"]])
        curvature = linear.hessian(best, X[:, ::-1], y, self.values(p).noise_sd)

        def drop(grid: Array) -> Array:
            """How far ℓ is below its peak. It is exactly quadratic."""
            return 0.5 * np.sum((grid - best) @ curvature * (grid - best), axis=1)

        # Fixed drops, so that the rings spread as σ grows.
        return Surface(drop, best, levels=[len(y) * k**2 / 8 for k in range(1, 13)])

    def weights(self, p: Params) -> Array:
        return np.array([self.values(p).slope, self.values(p).intercept])

    def move_dot(self, p: Params, across: float, up: float) -> Changes:
        return {"w": across, "b": up}

    def setup(self, figure: Figure) -> None:
        super().setup(figure)
        ax = self.data_ax
        self.bells = PolyCollection(
            [], facecolors="#22222214", edgecolors="#8a8a8a", linewidths=0.6, animated=True
        )
        ax.add_collection(self.bells)
        self.best, self.line = curve(ax, "mle"), curve(ax, "current")
        self.factors = curve(ax, "likelihood", linestyle="-", linewidth=2.2, zorder=3)
        self.factors.set_solid_capstyle("butt")
        many = self.own and len(self.own.y) > 60
        self.points = curve(ax, "data", markersize=2.2 if many else 4.5, zorder=4)
        self.grips = dot(ax, "current", markersize=7)
        keys = {"data": self.points, "your line": self.line}
        keys |= {"factors of the likelihood": self.factors}
        legend(figure, {**keys, "MLE": (self.best, self.optima["mle"])})

    def _height(self, line: Any, x: Any) -> Any:
        return line["intercept"] + line["slope"] * (x - self.origin)

    def _grips(self, p: Params) -> tuple[Array, Array]:
        """One to lift the line, and one near the further edge to turn it."""
        low, high = self.windows[0].x
        edge = high if high - self.origin >= self.origin - low else low
        x = np.array([self.origin, self.origin + 0.95 * (edge - self.origin)])
        return x, self._height(self.values(p), x)

    def draw(self, p: Params) -> None:
        super().draw(p)
        line, points, edges = self.values(p), self.draggable_points(p), np.array(self.windows[0].x)
        self.points.set_data(*points.T)
        self.line.set_data(edges, self._height(line, edges))
        self.best.set_data(edges, self._height(self.mle(p), edges))
        self.grips.set_data(*self._grips(p))

        if len(points) > 1.5 * BELLS:
            spots = np.linspace(points[:, 0].min(), points[:, 0].max(), BELLS)
            points = points[np.unique(np.abs(points[:, :1] - spots).argmin(axis=0))]
        x, y = points.T
        means, sd = self._height(line, x), line.noise_sd
        peak = 0.075 * np.ptp(edges) * self.noise / sd  # so that every bell has the same area
        outline = np.column_stack([peak * np.exp(-(Z**2) / 2), sd * Z])
        self.bells.set_verts(list(np.column_stack([x, means])[:, None] + outline))
        tips = np.column_stack([x + peak * np.exp(-(((y - means) / sd) ** 2) / 2), y])
        self.factors.set_data(*strokes(np.stack([points, tips], axis=1)))

    def handles(self, p: Params) -> list[Handle]:
        (near, far), (b, end) = self._grips(p)

        def turn(_: float, y: float) -> Changes:
            return {"w": (y - b) / (far - near)}

        return [
            Handle("height of the line", self.data_ax, near, b, lambda _, y: {"b": y}, along="y"),
            Handle("slope of the line", self.data_ax, far, end, turn, along="y"),
            *super().handles(p),
        ]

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
        if np.ptp(self.draggable_points(p)[:, 0]) == 0:
            return "All the points have the same x, so every slope fits equally well."
        if not best["noise_sd"]:
            return "The points lie on one line. Along it ℓ grows without limit as σ shrinks to 0."
        if rss[0] > 1.02 * rss[1]:
            return (
                "Each bell is centred on your line, and the likelihood is the product of the bars "
                f"from the points to their bells. The best line would add "
                f"{fixed(likelihoods[1] - likelihoods[0], 2)} to ℓ."
            )
        return (
            f"The line with the largest ℓ has the least RSS, whatever σ is: w = "
            f"{significant(best['slope'])}, b = {significant(self._height(best, 0))}. "
            f"The MLE of σ is √(RSS/n) = {significant(best['noise_sd'])}."
        )
