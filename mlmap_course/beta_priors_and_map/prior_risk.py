"""When a prior helps and when it hurts: the exact mean squared error of the MLE and the MAP."""

from __future__ import annotations

import math

import numpy as np

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import MARKERS
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.bernoulli import Beta
from mlmap_course.shared import densities
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.risk import heads_probabilities, mean_squared_error
from mlmap_course.shared.wording import count, significant

MU = np.linspace(0, 1, 201)
SIZES = {"mle": 7, "map": 5}  # of the estimates' markers, which halve when they crowd


@explorer
def prior_risk(mu: float = 0.5, n: int = 10, alpha: float = 5, beta: float = 5) -> Scene:
    """Compare the errors of the MLE and the MAP, from n tosses of a coin whose bias is mu."""
    return PriorRisk()


class PriorRisk(Scene):
    mu = Slider("true μ", 0, 1, 0.01)
    n = Slider("tosses n", 1, 100, limits=(1, 1000))
    alpha = Slider("prior α", 1, 20, 0.1, limits=(1, 1000))
    beta = Slider("prior β", 1, 20, 0.1, limits=(1, 1000))

    presets = {
        "The prior is right": {"mu": 0.5},
        "The prior is wrong": {"mu": 0.95},
        "A gentle prior": {"mu": 0.8, "alpha": 2, "beta": 2},
        "Wrong, with more data": {"mu": 0.95, "n": 100},
    }

    @cached
    def priors(self, p: Params) -> dict[str, Beta]:
        return {"mle": Beta(1, 1), "map": Beta(p.alpha, p.beta)}

    @cached
    def errors(self, p: Params) -> dict[str, float]:
        """At the true μ. Rounding keeps an error that is exactly 0 from showing as 10⁻³²."""
        return {
            role: round(float(mean_squared_error(p.mu, p.n, prior)), 24)
            for role, prior in self.priors(p).items()
        }

    def plot(self, p: Params, figure: Sheet) -> None:
        spread, risk = figure.panels(1, 1, gap=0.85)
        self._spread(p, spread)
        self._risk(p, risk)
        figure.legend("MLE", "MAP")

    def _spread(self, p: Params, ax: Panel) -> None:
        chances = heads_probabilities(p.n, p.mu)
        # The axis is sized for μ = 0.8 at least, so that it moves only for lopsided coins.
        likeliest = max(chances.max(), heads_probabilities(p.n, 0.8).max())
        ax.set(xlim=(-0.03, 1.03), ylim=(0, 1.05 * ceiling(likeliest - 1e-9)))
        ax.set(xlabel="estimate of μ", ylabel="probability", title="Where the estimates land")
        heads = np.flatnonzero(chances > 1e-4)
        for role, prior in self.priors(p).items():
            estimates = (heads + prior.alpha - 1) / (p.n + prior.alpha + prior.beta - 2)
            size = SIZES[role] * (1 if p.n <= 40 else 0.5)
            look = {"marker": MARKERS[role], "markersize": size, "markeredgewidth": 0}
            ax.plot(estimates, chances[heads], style=role, linewidth=0.8, **look)
        ax.axvline(p.mu, style="truth", label="true μ")

    def _risk(self, p: Params, ax: Panel) -> None:
        curves = {
            role: mean_squared_error(MU, p.n, prior) for role, prior in self.priors(p).items()
        }
        ax.set(xlim=(0, 1), ylim=(0, 1.05 * ceiling(np.max([*curves.values()]))))
        ax.set(xlabel="true μ", ylabel="mean squared error", title="How far off they are")
        for role, error in self.errors(p).items():
            ax.plot(MU, curves[role], style=role, linewidth=2, label=role.upper())
            ax.dot(p.mu, error, style=role, clip_on=False, label=role.upper())
        least, label = np.minimum(*curves.values()), "where the MAP is better"
        ax.fill_between(MU, least, curves["mle"], style="map", alpha=0.2, label=label)
        ax.axvline(p.mu, style="truth")
        ax.handle("true μ", p.mu, self.errors(p)["map"], "mu")

    def numbers(self, p: Params) -> dict[str, str]:
        return {
            f"error of the {role.upper()}": significant(error, 2)
            for role, error in self.errors(p).items()
        }

    def describe(self, p: Params) -> str:
        mle, mode = self.errors(p).values()
        case = (
            f"With {count(p.n, 'toss', 'tosses')} and a true μ of {short(p.mu)}, "
            f"the prior {densities.name(self.priors(p)['map'])}"
        )
        if math.isclose(mle, mode):
            return f"{case} leaves the mean squared error as it is."
        if mode < mle:
            return f"{case} helps: the scatter that it removes outweighs any bias that it adds."
        return f"{case} hurts: the bias that it adds outweighs any scatter that it removes."
