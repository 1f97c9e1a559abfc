"""How the MLE varies from one sample to the next."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlog1py, xlogy

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.risk import heads_probabilities
from mlmap_course.shared.wording import count, fixed

CLASSES, SHOWN = 1000, 6
MOST_BINS = 100


@explorer
def sampling_distribution(n: int = 10, mu: float = 0.6, *, seed: int = 0) -> Scene:
    """Let 1,000 classes each toss the same coin n times, and collect their MLEs."""
    return SamplingDistribution()


class SamplingDistribution(Scene):
    n = Slider("tosses n", 1, 100, limits=(1, 5000))
    mu = Slider("true μ", 0, 1, 0.01)

    presets = {
        "4 tosses": {"n": 4},
        "10 tosses": {"n": 10},
        "40 tosses": {"n": 40},
        "1,000 tosses": {"n": 1000},
        "Heads are rare": {"n": 20, "mu": 0.05},
    }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New sample": next_seed}

    @cached
    def heads(self, p: Params) -> NDArray[np.intp]:
        """Each class's heads. A class keeps its luck as the sliders move, so nothing flickers."""
        luck = np.random.default_rng(p.seed).random(CLASSES)
        return np.searchsorted(np.cumsum(heads_probabilities(p.n, p.mu)[:-1]), luck)

    def plot(self, p: Params, figure: Sheet) -> None:
        some, every = figure.panels(2, 3)
        self._some_classes(p, some)
        self._histogram(p, every)

    def _some_classes(self, p: Params, ax: Panel) -> None:
        rows, heads = np.arange(1, SHOWN + 1), self.heads(p)[:SHOWN, None]
        ax.set(xlim=(-0.03, 1.03), ylim=(SHOWN + 0.3, 0), yticks=rows)
        ax.set(xlabel="μ", ylabel="class", title=f"{SHOWN} of the classes")
        near_peak = heads / p.n + np.linspace(-2, 2, 41) / math.sqrt(p.n)
        everywhere = np.tile(np.linspace(0, 1, 21), (SHOWN, 1))
        mu = np.sort(np.hstack([near_peak, everywhere]).clip(0, 1))  # a row for each class
        values = xlogy(heads, mu) + xlog1py(p.n - heads, -mu)
        heights = rows[:, None] - 0.75 * np.exp(values - values.max(axis=1, keepdims=True))
        look = {"linewidth": 1.2, "linestyle": "-", "label": "likelihood (scaled)"}
        ax.strokes(np.dstack([mu, heights]), style="likelihood", **look)
        ax.dot(heads.ravel() / p.n, rows - 0.75, style="mle", label="MLE")
        ax.axvline(p.mu, style="truth", zorder=3, label="true μ")

    def _histogram(self, p: Params, ax: Panel) -> None:
        # A bin holds a whole number of the possible estimates, or the bars would be ragged.
        size = math.ceil(p.n / MOST_BINS)
        possible = np.arange(p.n + 1)
        bins = (possible + size // 2) // size
        centres = np.bincount(bins, possible / p.n) / np.bincount(bins)
        counted = np.bincount(bins[self.heads(p)], minlength=len(centres))
        expected = CLASSES * np.bincount(bins, heads_probabilities(p.n, p.mu))
        top = 1.05 * ceiling(max(counted.max(), expected.max()) / 1.03, least=200)
        ax.set(xlim=(-0.05, 1.05), ylim=(0, top), xticks=np.linspace(0, 1, 6))
        ax.set(xlabel="MLE of μ", ylabel="number of classes", title=f"All {CLASSES:,} classes")
        crowded, shown = len(centres) > 30, expected > 0.5
        width = min((1 if crowded else 0.8) * size / p.n, 0.07)
        filled = counted > 0
        ax.bars(centres[filled], counted[filled], width, style="mle", alpha=0.55, label="counted")
        look = {"markersize": 1.5 if crowded else 3, "zorder": 4, "label": "expected"}
        ax.plot(centres[shown], expected[shown], style="data", **look)
        ax.axvline(p.mu, style="truth", zorder=3)

    def numbers(self, p: Params) -> dict[str, str]:
        estimates = self.heads(p) / p.n
        return {
            "mean of the MLEs": fixed(estimates.mean()),
            "their standard deviation": fixed(estimates.std()),
            "√(μ(1 − μ)/n)": fixed(math.sqrt(p.mu * (1 - p.mu) / p.n)),
        }

    def describe(self, p: Params) -> str:
        heads = self.heads(p)
        fewest, most = np.sort(heads)[[CLASSES // 40, -1 - CLASSES // 40]]
        # Rounded outwards, so that the range as printed still holds 95% of the classes.
        low, high = math.floor(100 * fewest / p.n) / 100, math.ceil(100 * most / p.n) / 100
        extreme = np.count_nonzero((heads == 0) | (heads == p.n))
        alarm = "Every class saw both sides."
        if extreme:
            alarm = f"In {extreme:,} of the classes one side never came up, so their MLE is 0 or 1."
        return (
            f"After {count(p.n, 'toss', 'tosses')} of a coin with μ = {short(p.mu)}, at least "
            f"95% of the classes report an MLE from {fixed(low, 2)} to {fixed(high, 2)}. {alarm}"
        )
