"""Two people with opposite priors watch the same tosses."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.special import betaincinv

from ...drawing.axes import ceiling, label, legend, panels
from ...drawing.curves import Density, curve, dot
from ...drawing.losses import frame_steps
from ...drawing.style import CLASS_MARKERS, SKY
from ...drawing.text import count, fixed
from ...models.bernoulli import Beta
from ...models.checks import Array
from ...widgets.controls import choice, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Scene, cached, next_seed
from . import densities
from .band import Band

ORDERS = ("as tossed", "reversed", "heads first", "tails first")


def coin_stream(
    alpha: float = 2,
    beta: float = 10,
    mu: float = 0.7,
    *,
    n: int = 100,
    order: str = "as tossed",
    seed: int = 3,
    step: int = 0,
) -> Explorer:
    """Animate A's prior Beta(α, β) and B's prior Beta(β, α) as both watch the same n tosses."""
    settings = {"mu": mu, "n": n, "order": order, "seed": seed, "step": step}
    return Explorer(CoinStream(), coin_stream, alpha=alpha, beta=beta, **settings)


def priors(p: Params) -> tuple[Beta, Beta]:
    return Beta(p.alpha, p.beta), Beta(p.beta, p.alpha)


class Watcher:
    """One person's prior and posterior, and the track of their mean and credible interval."""

    def __init__(self, now: Axes, history: Axes, **style: Any) -> None:
        self.prior = Density(now, "prior", linewidth=1.5, zorder=1.5)
        self.prior.fill.set_visible(False)
        self.posterior = Density(now, "posterior", fill=0.16, **style)
        self.mean = curve(history, "posterior", linewidth=1.8, **style)
        color = self.mean.get_color()
        self.band = Band(history, color)
        self.interval = dot(history, "current", color=color, linestyle="-", markevery=[1])
        self.interval.set_markersize(6.5)

    def set_data(self, prior: Beta, posterior: Beta, track: Array) -> None:
        """`track` has the rows low, mean and high, and a column for each toss so far."""
        densities.trace(self.prior, prior)
        densities.trace(self.posterior, posterior)
        low, mean, high = track
        tosses = np.arange(len(mean), dtype=float)
        self.mean.set_data(tosses, mean)
        self.interval.set_data([tosses[-1]] * 3, track[:, -1])
        self.band.set_data(tosses, low, high)


class CoinStream(Scene):
    presets = {
        "Opposite priors": {},
        "Open minds": {"alpha": 1, "beta": 2},
        "Stubborn priors": {"alpha": 10, "beta": 90},
        "Stubborn, with 1,000 tosses": {"alpha": 10, "beta": 90, "n": 1000},
        "All the tails first": {"order": "tails first"},
    }
    _step_name = "toss"

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "alpha": slider("A's prior α", 0.5, 30, 0.5, limits=(0.1, 1000)),
            "beta": slider("A's prior β", 0.5, 30, 0.5, limits=(0.1, 1000)),
            "mu": slider("true μ", 0, 1, 0.01),
            "n": slider("tosses n", 10, 500, 10, limits=(1, 2000)),
            "order": choice("order", ORDERS),
        }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New sample": next_seed}

    def steps(self, p: Params) -> list[int]:
        return frame_steps(p.n)

    @cached("mu", "n", "order", "seed")
    def tosses(self, p: Params) -> NDArray[np.bool_]:
        tossed = np.random.default_rng(p.seed).random(p.n) < p.mu
        tails_first = np.sort(tossed)
        arrangements = [tossed, tossed[::-1], tails_first[::-1], tails_first]
        return arrangements[ORDERS.index(p.order)]

    @cached()
    def tracks(self, p: Params) -> list[Array]:
        """For each person, the 95% interval's ends and the mean after 0, 1, ..., n tosses."""
        heads = np.r_[0, np.cumsum(self.tosses(p))]
        tails = np.arange(p.n + 1) - heads
        shapes = [(prior.alpha + heads, prior.beta + tails) for prior in priors(p)]
        return [
            np.array([betaincinv(a, b, 0.025), a / (a + b), betaincinv(a, b, 0.975)])
            for a, b in shapes
        ]

    def posteriors(self, p: Params, seen: int) -> list[Beta]:
        heads = int(self.tosses(p)[:seen].sum())
        return [prior.update(heads, seen - heads) for prior in priors(p)]

    def setup(self, figure: Figure) -> None:
        self.now, self.history = panels(figure, (1, 1), top=0.6)
        label(self.now, densities.MU_LABEL, "density", "What each believes now")
        label(self.history, "tosses seen", "μ", "Posterior mean and 95% interval")
        self.now.set_xlim(0, 1)
        self.history.set(ylim=(-0.08, 1.08), yticks=np.linspace(0, 1, 6))
        self.watchers = [
            Watcher(self.now, self.history),
            Watcher(self.now, self.history, color=SKY, linestyle=(0, (5, 1))),
        ]
        self.truth = curve(self.now, "truth")
        self.level = curve(self.history, "truth")
        # Grey, because the colour of tails would pass for person B's.
        self.sides = [
            curve(self.history, "data", marker=marker, markeredgewidth=0)
            for marker in CLASS_MARKERS[:2]
        ]
        a, b = self.watchers
        legend(
            figure,
            {"priors": a.prior.line, "person A": a.posterior.line, "person B": b.posterior.line}
            | {"true μ": self.truth, "heads": self.sides[1], "tails": self.sides[0]},
        )

    def draw(self, p: Params) -> None:
        # Room for the last posterior, so that the axis moves only if one on the way is taller.
        now = self.posteriors(p, p.step)
        top = densities.top_for(*priors(p), *now, *self.posteriors(p, p.n))
        last = ceiling(p.n)
        if self.changed("limits", (top, last)):
            self.now.set_ylim(0, top)
            self.history.set_xlim(-0.03 * last, 1.03 * last)
        for watcher, prior, posterior, track in zip(
            self.watchers, priors(p), now, self.tracks(p), strict=True
        ):
            watcher.set_data(prior, posterior, track[:, : p.step + 1])
        self.truth.set_data([p.mu] * 2, [0, top])
        self.level.set_data([0, last], [p.mu] * 2)
        for side, (line, height) in enumerate(zip(self.sides, (-0.04, 1.04), strict=True)):
            when = 1 + np.flatnonzero(self.tosses(p)[: p.step] == side)
            line.set_data(when, np.full(len(when), height))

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
            f"{densities.name(belief)}, with 95% of it from {fixed(low, 2)} to {fixed(high, 2)}"
            for belief in self.posteriors(p, p.step)
            for low, high in [belief.interval(0.95)]
        )
        return f"{seen if p.step else 'Before any toss'}, A holds {a}. B holds {b}."
