"""One posterior for a coin, written in μ and in another parameter. Its peak moves."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, expit, logit

from mlmap_core import Choice, Scene, Slider, explorer
from mlmap_core.explore.drawing.panel import Panel, parted
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import BLUE
from mlmap_core.explore.drawing.view import Range
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.bernoulli import Beta
from mlmap_core.models.checks import Array
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.looks import tint
from mlmap_course.shared.wording import fixed


class Parameter(NamedTuple):
    """Its density is that of μ times dμ/d(itself), which is `factor` μᵃ (1 − μ)ᵇ for `powers`."""

    label: str
    limits: Range
    from_mu: Callable[[Array], Array]
    to_mu: Callable[[Array], Array]
    powers: tuple[int, int]
    factor: float = 1


OTHER_MAP = {"marker": "v", "markersize": 9}
MU = Parameter("μ", (0, 1), np.asarray, np.asarray, (0, 0))
PARAMETERS = {
    "log-odds": Parameter("log(μ / (1 − μ))", (-6, 6), logit, expit, (1, 1)),
    "odds": Parameter("μ / (1 − μ)", (0, 12), lambda m: m / (1 - m), lambda o: o / (1 + o), (0, 2)),
    "μ squared": Parameter("μ²", (0, 1), np.square, np.sqrt, (-1, 0), 0.5),
}


@explorer
def reparameterize(
    heads: int = 4, tails: int = 0, alpha: float = 2, beta: float = 2, parameter: str = "log-odds"
) -> Scene:
    """Write a coin's posterior in another parameter, and watch the MAP move while the MLE stays."""
    return Reparameterize()


def peak(p: Params, parameter: Parameter) -> float | None:
    """The μ at which this parameter's density is highest, or None if that density is flat."""
    a, b = np.add((p.heads + p.alpha - 1, p.tails + p.beta - 1), parameter.powers)
    return None if a == b == 0 else 0.0 if a <= 0 else float(a / (a + b))


def mle(p: Params) -> float | None:
    return p.heads / (p.heads + p.tails) if p.heads + p.tails else None


def marked_coins(p: Params) -> dict[str, float | None]:
    other = peak(p, PARAMETERS[p.parameter])
    return {"MLE": mle(p), "MAP in μ": peak(p, MU), f"MAP in {p.parameter}": other}


def places(p: Params, parameter: Parameter) -> dict[str, float]:
    """Where the marked coins lie in this parameter. The odds of μ = 1 are infinite."""
    coins = {name: np.array(mu) for name, mu in marked_coins(p).items() if mu is not None}
    with np.errstate(divide="ignore"):
        return {name: float(parameter.from_mu(mu)) for name, mu in coins.items()}


def limits(p: Params, parameter: Parameter) -> Range:
    """The usual limits, widened to hold every marked coin that has a finite place."""
    low, high = parameter.limits
    reach = max((abs(at) for at in places(p, parameter).values() if np.isfinite(at)), default=0)
    if high == 1 or reach < 0.75 * high:
        return low, high
    wider = ceiling(reach / 0.75)
    return -wider if low else 0, wider


def density(posterior: Beta, parameter: Parameter, mu: Array) -> Array:
    mu, (a, b) = np.clip(mu, 1e-9, 1 - 1e-9), parameter.powers
    return posterior.pdf(mu) * parameter.factor * mu**a * (1 - mu) ** b


class Reparameterize(Scene):
    parameter = Choice("other parameter", list(PARAMETERS))
    heads = Slider("heads N₁", 0, 60)
    tails = Slider("tails N₀", 0, 60)
    alpha = Slider("prior α", 1, 10, 0.5)
    beta = Slider("prior β", 1, 10, 0.5)

    presets = {
        "Four heads in four": {},
        "6 heads, flat prior": {"heads": 6, "tails": 4, "alpha": 1, "beta": 1, "parameter": "odds"},
        "Ten times the data": {
            "heads": 60,
            "tails": 40,
            "alpha": 1,
            "beta": 1,
            "parameter": "odds",
        },
        "No data, flat prior": {"heads": 0, "alpha": 1, "beta": 1},
    }

    def plot(self, p: Params, figure: Sheet) -> None:
        first, second = figure.panels(1, 1, right=0.25)
        first.set(title="Written in μ")
        second.set(title=f"Written in {p.parameter}")
        self._plot_in(p, first, MU)
        self._plot_in(p, second, PARAMETERS[p.parameter])

    def _plot_in(self, p: Params, ax: Panel, parameter: Parameter) -> None:
        posterior = Beta(p.alpha, p.beta).update(p.heads, p.tails)
        tenths = betaincinv(posterior.alpha, posterior.beta, np.linspace(0, 1, 11))
        xlim = limits(p, parameter)
        even = parameter.to_mu(np.linspace(*xlim, 161)).clip(0, 1 - 1e-16)
        tenths = np.clip(tenths, even[0], even[-1])
        mu = [
            np.union1d(np.linspace(low, high, 9), even[(low < even) & (even < high)])
            for low, high in pairwise(tenths)
        ]
        every = np.concatenate(mu)
        whole = np.c_[parameter.from_mu(every), density(posterior, parameter, every)]
        curves = np.split(whole, np.cumsum([len(row) for row in mu[:-1]]))
        highest = max(curve[:, 1].max() for curve in curves[int(peak(p, parameter) == 0) :])
        # Two sets of round numbers, so that the curve fills more of the panel.
        top = 1.05 * min(ceiling(highest, least=1e-4), 3 * ceiling(highest / 3, least=1e-4))
        ax.set(xlim=xlim, ylim=(0, top), xtickpad=2)
        ax.set(xlabel=parameter.label, ylabel="density")
        curves = [np.minimum(curve, (np.inf, 2 * top)) for curve in curves]
        slices = [np.vstack([curve, curve[[-1, 0]] * (1, 0)]) for curve in curves]
        ax.fill(*parted(slices[::2]).T, color=tint(BLUE, 0.1))
        ax.fill(*parted(slices[1::2]).T, color=tint(BLUE, 0.28), label="a tenth of the area")
        ax.plot(*np.vstack(curves).T, style="posterior")
        where, looks = places(p, parameter), [("mle", {}), ("map", {}), ("mean", OTHER_MAP)]
        for (label, at), (style, look) in zip(marked_coins(p).items(), looks, strict=True):
            height = float(density(posterior, parameter, np.array(at or 0)))
            ax.stem(where.get(label), height, style, label=label, **look)

    def numbers(self, p: Params) -> dict[str, str]:
        coins = marked_coins(p)
        return {k: "not unique" if mu is None else f"μ = {fixed(mu)}" for k, mu in coins.items()}

    def describe(self, p: Params) -> str:
        same = "Both panels show one belief, and matching stripes hold the same tenth of it."
        return " ".join(filter(None, [same, self._on_the_peaks(p), self._on_the_unseen(p)]))

    def _on_the_peaks(self, p: Params) -> str:
        first, second = peak(p, MU), peak(p, PARAMETERS[p.parameter])
        if first is None or second is None:
            return f"Its density is flat in {p.parameter if second is None else 'μ'} alone."
        if abs(first - second) < 5e-4:
            return "Here the two peaks are less than 0.001 apart in μ."
        return f"Yet the two peaks are different coins, {fixed(abs(first - second))} apart."

    def _on_the_unseen(self, p: Params) -> str:
        unseen = [name for name, at in places(p, PARAMETERS[p.parameter]).items() if np.isinf(at)]
        if not unseen:
            return ""
        has = "has" if len(unseen) == 1 else "have"
        return f"The {' and the '.join(unseen)} {has} infinite {p.parameter}, beyond any axis."
