"""The Beta density, beside a map of the shapes that α and β give it."""

from __future__ import annotations

import numpy as np

from mlmap_core import Scene, Slider, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import FAINT, GREEN, GREY
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.bernoulli import Beta
from mlmap_course.shared import densities
from mlmap_course.shared.densities import SHAPE_LIMITS
from mlmap_course.shared.wording import count, fixed

LEAST, MOST = 0.1, 50
REGIONS = {
    "U-shaped": (0.32, 0.16),
    "piled at 0": (0.32, 28),
    "piled at 1": (7, 0.16),
    "one hill": (7, 28),
}


@explorer
def beta_prior(alpha: float = 2, beta: float = 2) -> Scene:
    """Shape a Beta(α, β) prior, by α and β or by its mean and its strength α + β."""
    return BetaPrior()


class BetaPrior(Scene):
    alpha = Slider("α", LEAST, MOST, log=True, limits=SHAPE_LIMITS)
    beta = Slider("β", LEAST, MOST, log=True, limits=SHAPE_LIMITS)
    mean = Slider("mean", 0.05, 0.95, 0.01, limits=(0.001, 0.999))
    strength = Slider("strength", 2 * LEAST, 2 * MOST, log=True, limits=SHAPE_LIMITS)

    presets = {
        "Uniform": {"alpha": 1, "beta": 1},
        "Probably fair": {"alpha": 5, "beta": 5},
        "Almost surely fair": {"alpha": 50, "beta": 50},
        "Favours tails": {"alpha": 1, "beta": 10},
        "Favours heads": {"alpha": 10, "beta": 1},
        "Skewed": {"alpha": 2, "beta": 8},
        "A trick coin": {"alpha": 0.5, "beta": 0.5},
    }

    def derived(self, p: Params) -> Changes:
        strength = p.alpha + p.beta
        return {"mean": round(p.alpha / strength, 4), "strength": float(f"{strength:.3g}")}

    def translate(self, p: Params, changes: Changes) -> Changes:
        if not changes.keys() & {"mean", "strength"}:
            return changes
        if changes.keys() & {"alpha", "beta"}:
            raise ValueError("Give alpha and beta, or mean and strength, but do not mix them.")
        mean = changes.get("mean", p.alpha / (p.alpha + p.beta))
        strength = changes.get("strength", p.alpha + p.beta)
        least = SHAPE_LIMITS[0]
        return {
            "alpha": max(least, round(mean * strength, 6)),
            "beta": max(least, round((1 - mean) * strength, 6)),
        }

    def plot(self, p: Params, figure: Sheet) -> None:
        ax, plane = figure.panels(1.7, 1, left=0.72, top=0.36)
        prior = Beta(p.alpha, p.beta)
        top = densities.top_for(prior)
        ax.set(xlim=densities.window(prior), xlabel=densities.MU_LABEL, xtickpad=2)
        ax.set(ylim=(0, top), yticks=np.linspace(0, top / 1.05, 6), ylabel="density")
        ax.axhline(1, color=FAINT, zorder=0)  # the height of the uniform density
        densities.draw(ax, prior, "prior", fill=0.06, label="prior")
        mu, heights = densities.curve(prior, *prior.interval())
        heights = np.minimum(heights, 2 * top)
        ax.fill_between(mu, heights, style="prior", alpha=0.22, label="middle 95%")
        densities.stem(ax, prior, densities.mode_or_none(prior), "map", "mode")
        densities.stem(ax, prior, prior.mean, "mean", "mean")
        self._map_of_shapes(p, plane)

    def _map_of_shapes(self, p: Params, ax: Panel) -> None:
        ax.set(xlim=(LEAST, MOST), xscale="log", xlabel="α")
        ax.set(ylim=(LEAST, MOST), yscale="log", ylabel="β")
        ax.axvline(1, color=FAINT)
        ax.axhline(1, color=FAINT)
        for shape, (x, y) in REGIONS.items():
            ax.text(x, y, shape, ha="center", va="center", color=GREY, fontsize=9)
        ax.dot(*np.clip([p.alpha, p.beta], LEAST, MOST), color=GREEN, clip_on=False)
        ax.handle("α and β", p.alpha, p.beta, ("alpha", "beta"))

    def numbers(self, p: Params) -> dict[str, str]:
        prior = Beta(p.alpha, p.beta)
        return {
            "mode": densities.estimate_text(densities.mode_or_none(prior)),
            "mean": fixed(prior.mean),
            "middle 95%": densities.interval_text(*prior.interval(), 3),
        }

    def describe(self, p: Params) -> str:
        prior = Beta(p.alpha, p.beta)
        name = densities.name(prior)
        if p.alpha == p.beta == 1:
            return f"{name} is the uniform density: no value of μ is favoured."
        if max(p.alpha, p.beta) < 1:
            below, above = prior.cdf(0.1), 1 - prior.cdf(0.9)
            return (
                f"{name} is infinite at both ends. It has {below:.1%} of its area below μ = 0.1 "
                f"and {above:.1%} above 0.9, where the uniform density has 10% each."
            )
        if min(p.alpha, p.beta) < 1:
            side, area = ("heads", 1 - prior.cdf(0.5)) if prior.mode else ("tails", prior.cdf(0.5))
            return (
                f"{name} is infinite at μ = {short(prior.mode)}. "
                f"It has {area:.1%} of its area on coins that favour {side}."
            )
        return (
            f"{name} reaches a density of {fixed(densities.peak(prior), 2)}, and its area is 1. "
            f"Its mode is the share of heads among {count(p.alpha - 1, 'imaginary head')} (α − 1) "
            f"and {count(p.beta - 1, 'imaginary tail')} (β − 1)."
        )
