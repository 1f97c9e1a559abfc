"""When a prior helps and when it hurts: the exact mean squared error of the MLE and the MAP."""

from __future__ import annotations

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...drawing.axes import ceiling, label, legend, panels
from ...drawing.curves import curve, dot
from ...drawing.style import BLUE, MARKERS
from ...drawing.text import count, short, significant
from ...models.bernoulli import Beta
from ...models.risk import heads_probabilities, mean_squared_error
from ...widgets.controls import slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Handle, Scene
from . import densities
from .band import Band

MU = np.linspace(0, 1, 201)
SIZES = {"mle": 7, "map": 5}  # of the markers on the left, which halve when they crowd


def prior_risk(mu: float = 0.5, n: int = 10, alpha: float = 5, beta: float = 5) -> Explorer:
    """Compare the errors of the MLE and the MAP, from n tosses of a coin whose bias is mu."""
    return Explorer(PriorRisk(), prior_risk, mu=mu, n=n, alpha=alpha, beta=beta)


def priors(p: Params) -> dict[str, Beta]:
    return {"mle": Beta(1, 1), "map": Beta(p.alpha, p.beta)}


def errors_at_the_truth(p: Params) -> dict[str, float]:
    return {role: float(mean_squared_error(p.mu, p.n, prior)) for role, prior in priors(p).items()}


class PriorRisk(Scene):
    presets = {
        "The prior is right": {"mu": 0.5},
        "The prior is wrong": {"mu": 0.95},
        "A gentle prior": {"mu": 0.8, "alpha": 2, "beta": 2},
        "Wrong, with more data": {"mu": 0.95, "n": 100},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "mu": slider("true μ", 0, 1, 0.01),
            "n": slider("tosses n", 1, 100, 1, limits=(1, 1000)),
            "alpha": slider("prior α", 1, 20, 0.1, limits=(1, 1000)),
            "beta": slider("prior β", 1, 20, 0.1, limits=(1, 1000)),
        }

    def setup(self, figure: Figure) -> None:
        self.spread, self.risk = panels(figure, (1, 1), top=0.6, gap=0.85)
        label(self.spread, "estimate of μ", "probability", "Where the estimates land")
        label(self.risk, "true μ", "mean squared error", "How far off they are")
        self.spread.set_xlim(-0.03, 1.03)
        self.risk.set_xlim(0, 1)
        self.outcomes = {
            role: curve(self.spread, role, marker=MARKERS[role], linewidth=0.8, markeredgewidth=0)
            for role in ("mle", "map")
        }
        self.errors = {role: curve(self.risk, role, linewidth=2) for role in ("mle", "map")}
        self.dots = {role: dot(self.risk, role, clip_on=False) for role in ("mle", "map")}
        self.truths = [curve(ax, "truth") for ax in (self.spread, self.risk)]
        self.gain = Band(self.risk, BLUE)
        legend(
            figure,
            {role.upper(): (self.errors[role], self.dots[role]) for role in ("mle", "map")}
            | {"true μ": self.truths[0], "where the MAP is better": self.gain.patch},
        )

    def draw(self, p: Params) -> None:
        errors = {role: mean_squared_error(MU, p.n, prior) for role, prior in priors(p).items()}
        chances = heads_probabilities(p.n, p.mu)
        # The axis is sized for μ = 0.8 at least, so that it moves only for lopsided coins.
        likeliest = max(chances.max(), heads_probabilities(p.n, 0.8).max())
        tops = 1.05 * ceiling(likeliest - 1e-9), 1.05 * ceiling(np.max(list(errors.values())))
        if self.changed("tops", tops):
            self.spread.set_ylim(0, tops[0])
            self.risk.set_ylim(0, tops[1])
        heads = np.flatnonzero(chances > 1e-4)
        for role, prior in priors(p).items():
            estimates = (heads + prior.alpha - 1) / (p.n + prior.alpha + prior.beta - 2)
            self.outcomes[role].set_data(estimates, chances[heads])
            self.outcomes[role].set_markersize(SIZES[role] * (1 if p.n <= 40 else 0.5))
            self.errors[role].set_data(MU, errors[role])
            self.dots[role].set_data([p.mu], mean_squared_error([p.mu], p.n, prior))
        self.gain.set_data(MU, np.minimum(errors["mle"], errors["map"]), errors["mle"])
        for line, top in zip(self.truths, tops, strict=True):
            line.set_data([p.mu, p.mu], [0, top])

    def handles(self, p: Params) -> list[Handle]:
        error = errors_at_the_truth(p)["map"]
        return [Handle("true μ", self.risk, p.mu, error, lambda x, y: {"mu": x}, along="x")]

    def numbers(self, p: Params) -> dict[str, str]:
        return {
            f"error of the {role.upper()}": significant(error, 2)
            for role, error in errors_at_the_truth(p).items()
        }

    def describe(self, p: Params) -> str:
        mle, mode = errors_at_the_truth(p).values()
        case = (
            f"With {count(p.n, 'toss', 'tosses')} and a true μ of {short(p.mu)}, "
            f"the prior {densities.name(priors(p)['map'])}"
        )
        if np.isclose(mle, mode, atol=0):
            return f"{case} leaves the mean squared error as it is."
        if mode < mle:
            return f"{case} helps: the scatter that it removes outweighs any bias that it adds."
        return f"{case} hurts: it pulls the estimates away from the truth."
