"""Two people with opposite priors watch the same tosses."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from mlmap_core import Choice, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import BLUE, SKY
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.bernoulli import Beta
from mlmap_core.models.checks import Array
from mlmap_course.shared import densities
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.losses import frame_steps
from mlmap_course.shared.wording import count, fixed

ORDERS = ("as tossed", "reversed", "heads first", "tails first")
PEOPLE = {"person A": (BLUE, "-"), "person B": (SKY, (0, (5, 1)))}  # colours and line styles
MOST_INTERVALS = 125  # along a band. Each takes a search, and more would not show.


@explorer
def coin_stream(
    alpha: float = 2,
    beta: float = 10,
    mu: float = 0.7,
    *,
    n: int = 100,
    order: str = "as tossed",
    seed: int = 3,
    step: int = 0,
) -> Scene:
    """Animate A's prior Beta(α, β) and B's prior Beta(β, α) as both watch the same n tosses."""
    return CoinStream()


class CoinStream(Scene):
    alpha = Slider("A's prior α", 0.5, 30, 0.5, limits=(0.1, 1000))
    beta = Slider("A's prior β", 0.5, 30, 0.5, limits=(0.1, 1000))
    mu = Slider("true μ", 0, 1, 0.01)
    n = Slider("tosses n", 10, 500, 10, limits=(1, 2000))
    order = Choice("order", ORDERS)

    presets = {
        "Opposite priors": {},
        "Open minds": {"alpha": 1, "beta": 2},
        "Stubborn priors": {"alpha": 10, "beta": 90},
        "Stubborn, with 1,000 tosses": {"alpha": 10, "beta": 90, "n": 1000},
        "All the tails first": {"order": "tails first"},
    }
    step_name = "toss"

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New sample": next_seed}

    @cached
    def steps(self, p: Params) -> list[int]:
        return frame_steps(p.n)

    @cached
    def tosses(self, p: Params) -> NDArray[np.bool_]:
        tossed = np.random.default_rng(p.seed).random(p.n) < p.mu
        tails_first = np.sort(tossed)
        arrangements = [tossed, tossed[::-1], tails_first[::-1], tails_first]
        return arrangements[ORDERS.index(p.order)]

    @cached
    def priors(self, p: Params) -> list[Beta]:
        return [Beta(p.alpha, p.beta), Beta(p.beta, p.alpha)]

    @cached
    def posteriors(self, p: Params, seen: int) -> list[Beta]:
        heads = int(self.tosses(p)[:seen].sum())
        return [prior.update(heads, seen - heads) for prior in self.priors(p)]

    @cached
    def track(self, p: Params, prior: Beta) -> tuple[Array, Array]:
        """The mean after 0, 1, ..., n tosses, and rows of (tosses, low, high) for the band."""
        seen, heads = np.arange(p.n + 1), np.r_[0, np.cumsum(self.tosses(p))]
        alphas, betas = prior.alpha + heads, prior.beta + seen - heads
        some = seen[:: math.ceil(p.n / MOST_INTERVALS), None]
        ends = betaincinv(alphas[some], betas[some], [0.025, 0.975])
        return alphas / (alphas + betas), np.hstack([some, ends])

    def plot(self, p: Params, figure: Sheet) -> None:
        now, history = figure.panels(1, 1)
        self._beliefs(p, now)
        self._history(p, history)

    def _beliefs(self, p: Params, ax: Panel) -> None:
        priors, posteriors = self.priors(p), self.posteriors(p, p.step)
        # Room for the last posterior, so that the axis moves only if one on the way is taller.
        top = densities.top_for(*priors, *posteriors, *self.posteriors(p, p.n))
        ax.set(xlim=(0, 1), ylim=(0, top), xlabel=densities.MU_LABEL, ylabel="density")
        ax.set(title="What each believes now")
        for prior in priors:
            mu, heights = densities.curve(prior, 0, 1)
            heights = np.minimum(heights, 2 * top)
            ax.plot(mu, heights, style="prior", linewidth=1.5, zorder=1.5, label="priors")
        for (name, (color, dashes)), posterior in zip(PEOPLE.items(), posteriors, strict=True):
            look = {"color": color, "linestyle": dashes, "label": name}
            densities.draw(ax, posterior, "posterior", fill=0.16, **look)
        ax.axvline(p.mu, style="truth", label="true μ")

    def _history(self, p: Params, ax: Panel) -> None:
        last = ceiling(p.n)
        ax.set(xlim=(-0.03 * last, 1.03 * last), xticks="whole", xlabel="tosses seen")
        ax.set(ylim=(-0.08, 1.08), yticks=np.linspace(0, 1, 6), ylabel="μ")
        ax.set(title="Posterior mean and 95% interval")
        people = zip(PEOPLE.values(), self.priors(p), self.posteriors(p, p.step), strict=True)
        for (color, dashes), prior, posterior in people:
            means, band = self.track(p, prior)
            interval = posterior.interval()
            band = np.vstack([band[band[:, 0] < p.step], (p.step, *interval)])
            ax.fill_between(*band.T, color=color, alpha=0.2)
            seen = np.arange(p.step + 1)
            ax.plot(seen, means[seen], color=color, linestyle=dashes, linewidth=1.8)
            ax.plot([p.step] * 2, interval, style="current", color=color, zorder=5)
            ax.dot(p.step, posterior.mean, color=color, markersize=6.5)
        ax.axhline(p.mu, style="truth")
        # Grey, because the colour of tails would pass for person B's.
        for side, name, marker, height in [(1, "heads", "^", 1.04), (0, "tails", "o", -0.04)]:
            when = 1 + np.flatnonzero(self.tosses(p)[: p.step] == side)
            ax.plot(when, height, style="data", marker=marker, markeredgewidth=0, label=name)

    def numbers(self, p: Params) -> dict[str, str]:
        a, b = self.posteriors(p, p.step)
        return {
            "A's mean": fixed(a.mean),
            "B's mean": fixed(b.mean),
            "gap": fixed(abs(a.mean - b.mean)),
            "MLE": densities.estimate_text(self.tosses(p)[: p.step].mean() if p.step else None),
        }

    def describe(self, p: Params) -> str:
        heads = int(self.tosses(p)[: p.step].sum())
        seen = f"After {count(heads, 'head')} and {count(p.step - heads, 'tail')}"
        a, b = (
            f"{densities.name(belief)}, with 95% of it from "
            + densities.interval_text(*belief.interval(), 2)
            for belief in self.posteriors(p, p.step)
        )
        return f"{seen if p.step else 'Before any toss'}, A holds {a}. B holds {b}."
