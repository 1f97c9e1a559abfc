"""How the MLE varies from one sample to the next."""

from __future__ import annotations

import math
from collections.abc import Callable

import ipywidgets
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ...drawing.axes import ceiling, label, legend, panels
from ...drawing.curves import curve, dot
from ...drawing.style import VERMILION
from ...drawing.text import count, fixed, short
from ...models.bernoulli import log_likelihood
from ...models.risk import heads_probabilities
from ...widgets.controls import slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Scene, cached, next_seed
from .bars import Bars

CLASSES, SHOWN = 1000, 6
MOST_BINS = 100


def sampling_distribution(n: int = 10, mu: float = 0.6, *, seed: int = 0) -> Explorer:
    """Let 1,000 classes each toss the same coin n times, and collect their MLEs."""
    return Explorer(SamplingDistribution(), sampling_distribution, n=n, mu=mu, seed=seed)


def standard_error(p: Params) -> float:
    return math.sqrt(p.mu * (1 - p.mu) / p.n)


class SamplingDistribution(Scene):
    presets = {
        "4 tosses": {"n": 4},
        "10 tosses": {"n": 10},
        "40 tosses": {"n": 40},
        "1,000 tosses": {"n": 1000},
        "Heads are rare": {"n": 20, "mu": 0.05},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "n": slider("tosses n", 1, 100, 1, limits=(1, 5000)),
            "mu": slider("true μ", 0, 1, 0.01),
        }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New sample": next_seed}

    @cached()
    def heads(self, p: Params) -> NDArray[np.intp]:
        """Each class's heads. A class keeps its luck as the sliders move, so nothing flickers."""
        luck = np.random.default_rng(p.seed).random(CLASSES)
        return np.searchsorted(np.cumsum(heads_probabilities(p.n, p.mu)[:-1]), luck)

    def setup(self, figure: Figure) -> None:
        left, self.ax = panels(figure, (2, 3), top=0.6)
        label(left, "μ", "class", f"{SHOWN} of the classes")
        label(self.ax, "MLE of μ", "number of classes", f"All {CLASSES:,} classes")
        left.set(xlim=(-0.03, 1.03), ylim=(SHOWN + 0.3, 0), yticks=range(1, SHOWN + 1))
        self.ax.set(xlim=(-0.05, 1.05), xticks=np.linspace(0, 1, 6))
        self.likelihoods = curve(left, "likelihood", linewidth=1.2, linestyle="-")
        self.estimates = dot(left, "mle")
        self.bars = Bars(self.ax, VERMILION, alpha=0.55)
        self.expected = curve(self.ax, "data", markersize=3, zorder=4)
        self.truths = [curve(ax, "truth", zorder=3) for ax in (left, self.ax)]
        legend(
            figure,
            {"likelihood (scaled)": self.likelihoods, "MLE": self.estimates}
            | {"true μ": self.truths[0], "counted": self.bars.patch, "expected": self.expected},
        )

    def draw(self, p: Params) -> None:
        heads = self.heads(p)
        self._draw_classes(heads[:SHOWN], p.n)
        # A bin holds a whole number of the possible estimates, or the bars would be ragged.
        size = math.ceil(p.n / MOST_BINS)
        possible = np.arange(p.n + 1)
        bins = (possible + size // 2) // size
        centres = np.bincount(bins, possible / p.n) / np.bincount(bins)
        counted = np.bincount(bins[heads], minlength=len(centres))
        expected = CLASSES * np.bincount(bins, heads_probabilities(p.n, p.mu))
        top = 1.05 * ceiling(max(counted.max(), expected.max()) / 1.03, least=200)
        if self.changed("top", top):
            self.ax.set_ylim(0, top)
        crowded = len(centres) > 30
        self.bars.set_data(centres, counted, min((1 if crowded else 0.8) * size / p.n, 0.07))
        self.expected.set_markersize(1.5 if crowded else 3)
        self.expected.set_data(centres[expected > 0.5], expected[expected > 0.5])
        for line, ends in zip(self.truths, [(0, SHOWN + 1), (0, top)], strict=True):
            line.set_data([p.mu] * 2, ends)

    def _draw_classes(self, heads: NDArray[np.intp], n: int) -> None:
        xs, ys = [], []
        for row, k in enumerate(heads, start=1):
            near_peak = k / n + np.linspace(-2, 2, 41) / math.sqrt(n)
            mu = np.unique(np.clip(np.r_[near_peak, np.linspace(0, 1, 21)], 0, 1))
            values = log_likelihood(mu, k, n - k)
            xs += [*mu, np.nan]  # a gap between one class's curve and the next
            ys += [*(row - 0.75 * np.exp(values - values.max())), np.nan]
        self.likelihoods.set_data(xs, ys)
        self.estimates.set_data(heads / n, np.arange(1, SHOWN + 1) - 0.75)

    def numbers(self, p: Params) -> dict[str, str]:
        estimates = self.heads(p) / p.n
        return {
            "mean of the MLEs": fixed(estimates.mean()),
            "their standard deviation": fixed(estimates.std()),
            "√(μ(1 − μ)/n)": fixed(standard_error(p)),
        }

    def describe(self, p: Params) -> str:
        heads = self.heads(p)
        low, high = np.quantile(heads / p.n, [0.025, 0.975], method="nearest")
        extreme = int(np.isin(heads, [0, p.n]).sum())
        alarm = "Every class saw both sides."
        if extreme:
            alarm = f"In {extreme:,} of the classes one side never came up, so their MLE is 0 or 1."
        return (
            f"After {count(p.n, 'toss', 'tosses')} of a coin with μ = {short(p.mu)}, at least "
            f"95% of the classes report an MLE from {fixed(low, 2)} to {fixed(high, 2)}. {alarm}"
        )
