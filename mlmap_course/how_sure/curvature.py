"""A coin's log-likelihood, the parabola with the same curvature, and three intervals."""

from __future__ import annotations

import math

import numpy as np

from mlmap_core import Checkbox, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import GREY, STYLES
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_course.shared.wording import count, fixed

from .intervals import FALL, KINDS, interval, log_likelihood, stderr

FLOOR = -5
IMPOSSIBLE = {"color": GREY, "alpha": 0.12, "label": "impossible"}


@explorer
def curvature(n: int = 10, share: float = 0.6, zoom: bool = False) -> Scene:
    """Compare ℓ with its parabola, and three 95% intervals, for a `share` of heads in n tosses."""
    return Curvature()


def heads_of(p: Params) -> int:
    return round(p.share * p.n)


def share_step(_: Scene, p: Params) -> float:
    """With fewer than ten tosses, a notch is one head."""
    return max(0.1, 1 / p.n)


class Curvature(Scene):
    n = Slider("tosses n", 10, 1000, 10, limits=(1, 100_000))
    share = Slider("share of heads", 0, 1, share_step)
    zoom = Checkbox("zoom in on the peak")

    presets = {
        "6 heads in 10": {},
        "600 heads in 1,000": {"n": 1000},
        "1 head in 10": {"share": 0.1},
        "100 heads in 1,000": {"n": 1000, "share": 0.1, "zoom": True},
        "Four heads in four": {"n": 4, "share": 1},
    }

    def derived(self, p: Params) -> Changes:
        """The slider shows the share that a whole number of heads really makes."""
        return {"share": heads_of(p) / p.n}

    @cached
    def _intervals(self, p: Params) -> dict[str, Array]:
        return {kind: interval(kind, heads_of(p), p.n) for kind in KINDS}

    def plot(self, p: Params, figure: Sheet) -> None:
        heads, ends = heads_of(p), np.array([*self._intervals(p).values()])
        mle, width = heads / p.n, float(np.ptp(ends))
        near = ends.min() - width / 2, ends.max() + width / 2
        curves, bars = figure.panels(3, 2, gap=0.4, right=0.3)
        for ax in (curves, bars):
            ax.set(xlim=near if p.zoom else (-0.25, 1.25), xlabel="μ, the probability of heads")
            ax.set(xticks=None if p.zoom else (0, 0.5, 1))
            for impossible in ((min(ax.xlim[0], 0), 0), (1, max(ax.xlim[1], 1))):
                ax.fill_between(impossible, FLOOR, 1, **IMPOSSIBLE)

        curves.set(ylim=(FLOOR, 0.5), ylabel="ℓ, from its peak", title="The peak")
        mu = np.unique(np.clip(np.r_[np.linspace(*near, 121), mle, 1e-9, 1 - 1e-9], 0, 1))
        mu = np.union1d(mu, np.linspace(0, 1, 41))
        height = log_likelihood(mu, heads, p.n) - log_likelihood(mle, heads, p.n)
        curves.axhline(-FALL, color=GREY, linewidth=0.8, label="1.92 below the peak")
        z = np.linspace(-3.3, 3.3, 45 if 0 < heads < p.n else 0)
        curves.plot(mle + z * stderr(heads, p.n), -(z**2) / 2, style="current", label="parabola")
        curves.plot(mu, np.maximum(height, 4 * FLOOR), style="likelihood", label="ℓ")
        for kind in ("standard error", "likelihood"):
            crossings = [end for end in self._intervals(p)[kind] if abs(end - mle) > 1e-6]
            look = {"color": STYLES[KINDS[kind]]["color"], "markersize": 6}
            curves.dot(crossings, [-FALL] * len(crossings), **look)
        curves.dot(mle, 0, style="mle", label="MLE", drag=None if p.zoom else "share")
        self._plot_intervals(p, bars)
        figure.legend("ℓ", "parabola", "MLE")

    def _plot_intervals(self, p: Params, ax: Panel) -> None:
        ax.set(ylim=(-2.6, 0.8), yticks=(), title="Three 95% intervals")
        for row, (kind, ends) in enumerate(self._intervals(p).items()):
            look = {"color": STYLES[KINDS[kind]]["color"], "linewidth": 3, "markersize": 6}
            ax.plot(ends, [-row, -row], marker="o", **look)
            middle = np.interp(ends.mean(), ax.xlim, (0, 1)).clip(0.27, 0.73)
            ax.text(middle, 0.2 - row, kind, ha="center", transform=ax.get_yaxis_transform())

    def numbers(self, p: Params) -> dict[str, str]:
        decimals = 3 if p.n <= 1000 else 4
        return {
            f"{kind} interval": " to ".join(fixed(end, decimals) for end in ends)
            for kind, ends in self._intervals(p).items()
        }

    def describe(self, p: Params) -> str:
        heads, intervals = heads_of(p), self._intervals(p)
        data = f"With {count(heads, 'head')} in {count(p.n, 'toss', 'tosses')}"
        if heads in (0, p.n):
            return (
                f"{data} the maximum is on the boundary, so there is no peak to fit a parabola to. "
                "The formula gives a standard error of 0, and an interval with no width."
            )
        error, (low, high) = float(stderr(heads, p.n)), intervals["standard error"]
        gap = np.abs(intervals["likelihood"] - (low, high)).max()
        said = (
            f"{data} the curvature is {fixed(error**-2, 1)}, so the standard error is "
            f"{fixed(error, 2 - math.floor(math.log10(error)))}. At the grey line, the parabola "
            f"misses ℓ by up to {fixed(gap / error, 2)} standard errors."
        )
        if low < 0 or high > 1:
            said += " The standard error interval includes impossible values of μ."
        return said
