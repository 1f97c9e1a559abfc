"""An unknown mean with a Gaussian prior: the posterior is a precision-weighted average."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_core.models.gaussian import Gaussian
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.densities import estimate_text
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.wording import fixed, significant

VIEW = 8  # μ runs from −VIEW to VIEW
STRIP = 0.1  # the share of the height, below zero, that holds the readings


@explorer
def gaussian_mean(
    n: int = 1,
    sample_mean: float = 3,
    *,
    prior_mean: float = 0,
    prior_scale: float = 1,
    noise_sd: float = 2,
    seed: int = 0,
) -> Scene:
    """Combine a Gaussian prior on an unknown mean with n noisy readings of it.

    The readings are random, but shifted so that their average is exactly `sample_mean`.
    """
    return GaussianMean()


def precisions(p: Params) -> tuple[float, float]:
    """Of the prior, and of all the readings together."""
    return 1 / p.prior_scale**2, p.n / p.noise_sd**2


def height(bell: Gaussian) -> float:
    return 1 / (bell.sd * math.sqrt(2 * math.pi))


def draw_bell(ax: Panel, bell: Gaussian | None, style: str, label: str, **look: float) -> None:
    if bell is None:
        return ax.plot([], [], style=style, label=label)
    mu = bell.mean + bell.sd * np.linspace(-4.5, 4.5, 121)
    mu = np.concatenate([[min(-VIEW, mu[0])], mu, [max(VIEW, mu[-1])]])
    ax.density(mu, bell.pdf(mu), style, label=label, **look)


class GaussianMean(Scene):
    n = Slider("readings n", 0, 50)
    sample_mean = Slider("their mean", -5, 5, 0.1, only_if="n")
    noise_sd = Slider("noise σ", 0.5, 4, 0.1, only_if="n")
    prior_mean = Slider("prior mean", -5, 5, 0.1)
    prior_scale = Slider("prior τ", 0.1, 10, log=True)

    presets = {
        "One noisy reading": {},
        "Equal precisions": {"n": 4},
        "Many readings": {"n": 36},
        "Vague prior": {"n": 4, "prior_scale": 10},
        "Confident prior": {"n": 4, "prior_scale": 0.25},
        "Prior and data conflict": {"n": 4, "prior_mean": -5, "sample_mean": 5},
    }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New sample": next_seed}

    @cached
    def readings(self, p: Params) -> Array:
        noise = p.noise_sd * np.random.default_rng(p.seed).standard_normal(p.n)
        return p.sample_mean + noise - noise.sum() / max(p.n, 1)

    @cached
    def bells(self, p: Params) -> tuple[Gaussian, Gaussian | None, Gaussian]:
        """The prior, the likelihood scaled to area 1 (None with no data), and the posterior."""
        prior = Gaussian(p.prior_mean, p.prior_scale)
        likelihood = Gaussian(p.sample_mean, p.noise_sd / math.sqrt(p.n)) if p.n else None
        return prior, likelihood, prior.update(self.readings(p), p.noise_sd)

    def plot(self, p: Params, figure: Sheet) -> None:
        ax, shares = figure.panels(4, 1, top=0.36)
        prior, likelihood, posterior = self.bells(p)
        top = 1.05 * ceiling(height(posterior), least=0.5)  # no bell is taller than the posterior
        ax.set(xlim=(-VIEW, VIEW), xticks=range(-VIEW, VIEW + 1, 2))
        ax.set(ylim=(-STRIP * top, top), yticks=np.linspace(0, top / 1.05, 6))
        ax.set(xlabel="μ, the unknown mean", ylabel="density")
        draw_bell(ax, prior, "prior", "prior", fill=0.08)
        # The likelihood lies on top, where its dashes hide nothing.
        draw_bell(ax, likelihood, "likelihood", "likelihood (scaled)", fill=0.06, zorder=3)
        draw_bell(ax, posterior, "posterior", "posterior", fill=0.14)
        mle = p.sample_mean if p.n else None
        ax.stem(mle, height(likelihood or prior), "mle", floor=0, label="MLE")
        ax.stem(posterior.mean, height(posterior), "map", floor=0, label="MAP")
        look = {"style": "data", "alpha": 0.6, "markeredgewidth": 0, "label": "readings"}
        ax.plot(self.readings(p), -0.7 * STRIP * top, **look)
        for name, bell in [("prior_mean", prior), ("sample_mean", likelihood)]:
            if bell:
                ax.dot(bell.mean, height(bell), markersize=6)
                ax.handle(name.replace("_", " "), bell.mean, height(bell), name)
        self._shares(p, shares)

    def _shares(self, p: Params, ax: Panel) -> None:
        ax.set(xlim=(-0.6, 1.6), xticks=[0, 1], xticklabels=["prior", "data"])
        ax.set(ylim=(0, 1), ylabel="share of the precision")
        prior, data = np.divide(precisions(p), sum(precisions(p)))
        ax.bars(0, prior, 0.7, style="prior")
        ax.bars(1, data, 0.7, style="likelihood")
        if data > 0.015 * p.n:  # there is room to see a slice for each reading
            cuts = np.linspace(0, data, p.n + 1)[1:-1]
            ends = np.reshape([[(0.65, cut), (1.35, cut)] for cut in cuts], (-1, 2, 2))
            ax.strokes(ends, color="white", linewidth=0.7)

    def numbers(self, p: Params) -> dict[str, str]:
        posterior = self.bells(p)[2]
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
