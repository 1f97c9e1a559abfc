"""An unknown mean with a Gaussian prior: the posterior is a precision-weighted average."""

from __future__ import annotations

import math
from collections.abc import Callable

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...drawing.axes import ceiling, label, legend, panels
from ...drawing.curves import curve, dot, place_stem
from ...drawing.style import GREEN, VERMILION
from ...drawing.text import fixed, short, significant
from ...models.checks import Array
from ...models.gaussian import Gaussian
from ...widgets.controls import log_slider, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, Scene, next_seed
from .bars import Bars
from .densities import estimate_text
from .overlay import Overlay

VIEW = 8  # m runs from −VIEW to VIEW
STRIP = 0.1  # the share of the height, below zero, that holds the readings


def gaussian_mean(
    n: int = 1,
    sample_mean: float = 3,
    *,
    prior_mean: float = 0,
    prior_scale: float = 1,
    noise_sd: float = 2,
    seed: int = 0,
) -> Explorer:
    """Combine a Gaussian prior on an unknown mean with n noisy readings of it.

    The readings are random, but shifted so that their average is exactly `sample_mean`.
    """
    settings = {"prior_mean": prior_mean, "prior_scale": prior_scale, "noise_sd": noise_sd}
    return Explorer(
        GaussianMean(), gaussian_mean, n=n, sample_mean=sample_mean, **settings, seed=seed
    )


def readings(p: Params) -> Array:
    noise = p.noise_sd * np.random.default_rng(p.seed).standard_normal(p.n)
    return p.sample_mean + noise - noise.sum() / max(p.n, 1)


def bells(p: Params) -> tuple[Gaussian, Gaussian | None, Gaussian]:
    """The prior, the likelihood scaled to area 1 (None with no data), and the posterior."""
    prior = Gaussian(p.prior_mean, p.prior_scale)
    likelihood = Gaussian(p.sample_mean, p.noise_sd / math.sqrt(p.n)) if p.n else None
    return prior, likelihood, prior.update(readings(p), p.noise_sd)


def precisions(p: Params) -> tuple[float, float]:
    """Of the prior, and of all the readings together."""
    return 1 / p.prior_scale**2, p.n / p.noise_sd**2


def height(bell: Gaussian) -> float:
    return float(bell.pdf(bell.mean))


class GaussianMean(Scene):
    presets = {
        "One noisy reading": {},
        "Equal precisions": {"n": 4},
        "Many readings": {"n": 36},
        "Vague prior": {"n": 4, "prior_scale": 10},
        "Confident prior": {"n": 4, "prior_scale": 0.25},
        "Prior and data conflict": {"n": 4, "prior_mean": -5, "sample_mean": 5},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "n": slider("readings n", 0, 50, 1),
            "sample_mean": slider("their mean", -5, 5, 0.1),
            "noise_sd": slider("noise σ", 0.5, 4, 0.1),
            "prior_mean": slider("prior mean", -5, 5, 0.1),
            "prior_scale": log_slider("prior τ", 0.1, 10),
        }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New sample": next_seed}

    def disabled(self, p: Params) -> list[str]:
        return [] if p.n else ["sample_mean", "noise_sd"]

    def setup(self, figure: Figure) -> None:
        self.ax, shares = panels(figure, (4, 1))
        label(self.ax, "m, the unknown mean", "density")
        label(shares, y="share of the precision")
        self.ax.set(xlim=(-VIEW, VIEW), xticks=range(-VIEW, VIEW + 1, 2))
        shares.set(xlim=(-0.6, 1.6), ylim=(0, 1))
        shares.set_xticks([0, 1], ["prior", "data"])
        self.shares = [Bars(shares, color) for color in (GREEN, VERMILION)]
        self.slices = curve(shares, "current", color="white", linewidth=0.7)
        self.overlay = Overlay(self.ax)
        self.readings = curve(self.ax, "data", alpha=0.6, markeredgewidth=0)
        self.grips = dot(self.ax, "current", markersize=6)
        legend(figure, {**self.overlay.keys, "readings": self.readings})

    def draw(self, p: Params) -> None:
        _, likelihood, posterior = all_three = bells(p)
        top = 1.05 * ceiling(height(posterior), least=0.5)  # no bell is taller than the posterior
        if self.changed("top", top):
            self.ax.set(ylim=(-STRIP * top, top), yticks=np.linspace(0, top / 1.05, 6))
        for density, bell in zip(self.overlay.curves, all_three, strict=True):
            density.set_visible(bell is not None)
            if bell:
                m = bell.mean + bell.sd * np.linspace(-4.5, 4.5, 121)
                m = np.r_[min(-VIEW, m[0]), m, max(VIEW, m[-1])]
                density.set_data(m, bell.pdf(m))
        mle = p.sample_mean if p.n else None
        place_stem(self.overlay.mle, mle, height(likelihood or posterior))
        place_stem(self.overlay.map, posterior.mean, height(posterior))
        self.readings.set_data(readings(p), np.full(p.n, -0.7 * STRIP * top))
        self.grips.set_data(*np.transpose([(grip.x, grip.y) for grip in self.handles(p)]))

        shares = np.divide(precisions(p), sum(precisions(p)))
        for place, (bar, share) in enumerate(zip(self.shares, shares, strict=True)):
            bar.set_data(place, share, 0.7)
        # One slice for each reading, where there is room to see them.
        cuts = np.linspace(0, shares[1], p.n + 1)[1:-1] if shares[1] > 0.015 * p.n else np.empty(0)
        self.slices.set_data(np.tile([0.65, 1.35, np.nan], len(cuts)), np.repeat(cuts, 3))

    def handles(self, p: Params) -> list[Handle]:
        def grip(name: str, bell: Gaussian) -> Handle:
            words, x, y = name.replace("_", " "), bell.mean, height(bell)
            return Handle(words, self.ax, x, y, lambda x, _: {name: x}, along="x")

        named = zip(("prior_mean", "sample_mean"), bells(p)[:2], strict=True)
        return [grip(name, bell) for name, bell in named if bell]

    def numbers(self, p: Params) -> dict[str, str]:
        posterior = bells(p)[2]
        return {
            "MLE": estimate_text(p.sample_mean if p.n else None),
            "MAP = posterior mean": fixed(posterior.mean),
            "posterior standard deviation": fixed(posterior.sd),
        }

    def describe(self, p: Params) -> str:
        if p.n == 0:
            return "With no readings the likelihood is flat, and the posterior is the prior."
        prior, data = precisions(p)
        return (
            f"The prior has precision 1/τ² = {significant(prior)}, and the data have "
            f"n/σ² = {significant(data)}. So the MAP lies {data / (prior + data):.1%} of the way "
            f"from the prior mean, {short(p.prior_mean)}, to the MLE, {short(p.sample_mean)}."
        )
