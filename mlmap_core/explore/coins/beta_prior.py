"""The Beta density, beside a map of the shapes that α and β give it."""

from __future__ import annotations

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...drawing.axes import label, legend, log_scale, panels
from ...drawing.curves import Density, dot
from ...drawing.style import FAINT, GREEN, GREY
from ...drawing.text import count, fixed, short
from ...models.bernoulli import Beta
from ...widgets.controls import log_slider, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, Scene
from . import densities
from .overlay import estimate_stem

LEAST, MOST = 0.1, 50


def beta_prior(alpha: float = 2, beta: float = 2) -> Explorer:
    """Shape a Beta(α, β) prior, by α and β or by its mean and its strength α + β."""
    return Explorer(BetaPrior(), beta_prior, alpha=alpha, beta=beta)


class BetaPrior(Scene):
    presets = {
        "Uniform": {"alpha": 1, "beta": 1},
        "Probably fair": {"alpha": 5, "beta": 5},
        "Almost surely fair": {"alpha": 50, "beta": 50},
        "Favours tails": {"alpha": 1, "beta": 10},
        "Favours heads": {"alpha": 10, "beta": 1},
        "Skewed": {"alpha": 2, "beta": 8},
        "A trick coin": {"alpha": 0.5, "beta": 0.5},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "alpha": log_slider("α", LEAST, MOST, limits=densities.SHAPE_LIMITS),
            "beta": log_slider("β", LEAST, MOST, limits=densities.SHAPE_LIMITS),
            "mean": slider("mean", 0.05, 0.95, 0.01, limits=(0.001, 0.999)),
            "strength": log_slider("strength", 2 * LEAST, 2 * MOST, limits=densities.SHAPE_LIMITS),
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
        least = densities.SHAPE_LIMITS[0]
        return {
            "alpha": max(least, round(mean * strength, 6)),
            "beta": max(least, round((1 - mean) * strength, 6)),
        }

    def setup(self, figure: Figure) -> None:
        self.ax, self.plane = panels(figure, (1.7, 1), left=0.72)
        label(self.ax, densities.MU_LABEL, "density")
        self.ax.axhline(1, color=FAINT)  # the height of the uniform density
        self.density = Density(self.ax, "prior", fill=0.06)
        self.middle = Density(self.ax, "prior", fill=0.22, visible=False)
        self.mode, self.mean = estimate_stem(self.ax, "map"), estimate_stem(self.ax, "mean")
        curves = {"prior": self.density.line, "middle 95%": self.middle.fill}
        legend(figure, {**curves, "mode": self.mode, "mean": self.mean})

        label(self.plane, "α", "β")
        for axis in (self.plane.xaxis, self.plane.yaxis):
            log_scale(self.plane, axis)
        self.plane.set(xlim=(LEAST, MOST), ylim=(LEAST, MOST))
        self.plane.axvline(1, color=FAINT)
        self.plane.axhline(1, color=FAINT)
        for x, y, shape in [
            (0.32, 0.16, "U-shaped"),
            (0.32, 28, "piled at 0"),
            (7, 0.16, "piled at 1"),
            (7, 28, "one hill"),
        ]:
            self.plane.text(x, y, shape, ha="center", va="center", color=GREY, fontsize=9)
        self.point = dot(self.plane, "current", color=GREEN, clip_on=False)

    def draw(self, p: Params) -> None:
        prior = Beta(p.alpha, p.beta)
        window, top = densities.window(prior), densities.top_for(prior)
        if self.changed("limits", (window, top)):
            self.ax.set(xlim=window, ylim=(0, top), yticks=np.linspace(0, top / 1.05, 6))
        densities.trace(self.density, prior, *window)
        densities.trace(self.middle, prior, *prior.interval())
        densities.mark(self.mode, prior, densities.mode_or_none(prior))
        densities.mark(self.mean, prior, prior.mean)
        self.point.set_data(*np.clip([[p.alpha], [p.beta]], LEAST, MOST))

    def handles(self, p: Params) -> list[Handle]:
        return [
            Handle("α and β", self.plane, p.alpha, p.beta, lambda x, y: {"alpha": x, "beta": y})
        ]

    def numbers(self, p: Params) -> dict[str, str]:
        prior = Beta(p.alpha, p.beta)
        low, high = prior.interval()
        return {
            "mode": densities.estimate_text(densities.mode_or_none(prior)),
            "mean": fixed(prior.mean),
            "middle 95%": f"{fixed(low)} to {fixed(high)}",
        }

    def describe(self, p: Params) -> str:
        prior = Beta(p.alpha, p.beta)
        name = densities.name(prior)
        if p.alpha == p.beta == 1:
            return f"{name} is the uniform density: no value of μ is favoured."
        if max(p.alpha, p.beta) < 1:
            return f"{name} is infinite at both ends. It expects a lopsided coin, either way."
        if min(p.alpha, p.beta) < 1:
            side = "heads" if prior.mode else "tails"
            return f"{name} is infinite at μ = {short(prior.mode)}. It expects mostly {side}."
        return (
            f"{name} reaches a density of {fixed(densities.peak(prior), 2)}, and its area is 1. "
            f"Its mode is the share of heads among {count(p.alpha - 1, 'imaginary head')} (α − 1) "
            f"and {count(p.beta - 1, 'imaginary tail')} (β − 1)."
        )
