"""Prior, likelihood and posterior for one coin, with the estimate that each gives."""

from __future__ import annotations

import ipywidgets
from matplotlib.figure import Figure

from ...drawing.axes import label, legend, panels
from ...drawing.curves import Density, place_stem, stem
from ...drawing.text import count, fixed, short
from ...models.bernoulli import Beta
from ...widgets.controls import slider, text
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Scene
from . import densities
from .tosses import MOST_TOSSES, count_tosses


def mle_vs_map(heads: int = 6, tails: int = 4, alpha: float = 1, beta: float = 10) -> Explorer:
    """Overlay the MLE, the MAP and the posterior mean of a coin under a Beta(α, β) prior."""
    return Explorer(MleVsMap(), mle_vs_map, heads=heads, tails=tails, alpha=alpha, beta=beta)


def curves(p: Params) -> tuple[Beta, Beta, Beta]:
    """The prior, the likelihood scaled to area 1 (which makes it a Beta), and the posterior."""
    prior = Beta(p.alpha, p.beta)
    return prior, Beta(p.heads + 1, p.tails + 1), prior.update(p.heads, p.tails)


class MleVsMap(Scene):
    presets = {
        "Prior favours tails": {"alpha": 1, "beta": 10},
        "Prior favours heads": {"alpha": 10, "beta": 1},
        "Flat prior": {"alpha": 1, "beta": 1},
        "Four heads in four": {"heads": 4, "tails": 0, "alpha": 2, "beta": 2},
        "Data outweigh the prior": {"heads": 600, "tails": 400},
        "Mode at an end": {"heads": 0, "tails": 3, "alpha": 0.5, "beta": 0.5},
        "No unique mode": {"heads": 0, "tails": 0, "alpha": 0.5, "beta": 0.5},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "alpha": slider("prior α", 0.1, 20, 0.1, limits=densities.SHAPE_LIMITS),
            "beta": slider("prior β", 0.1, 20, 0.1, limits=densities.SHAPE_LIMITS),
            "heads": slider("heads N₁", 0, 50, 1, limits=(0, MOST_TOSSES)),
            "tails": slider("tails N₀", 0, 50, 1, limits=(0, MOST_TOSSES)),
            "tosses": text("or type", "HHTH, or 120 heads 80 tails"),
        }

    def derived(self, p: Params) -> Changes:
        return {"tosses": ""}

    def translate(self, p: Params, changes: Changes) -> Changes:
        changes = dict(changes)
        if typed := changes.pop("tosses", "").strip():
            changes["heads"], changes["tails"] = count_tosses(typed)
        return changes

    def setup(self, figure: Figure) -> None:
        (self.ax,) = panels(figure)
        label(self.ax, "μ, the probability of heads", "density")
        self.curves = [
            Density(self.ax, role, fill)
            for role, fill in [("prior", 0.08), ("posterior", 0.14), ("likelihood", 0.06)]
        ]
        self.mle, self.map, self.mean = (stem(self.ax, role) for role in ("mle", "map", "mean"))
        prior, posterior, likelihood = (density.line for density in self.curves)
        legend(
            figure,
            {"prior": prior, "likelihood (scaled)": likelihood, "posterior": posterior}
            | {"MLE": self.mle, "MAP": self.map, "posterior mean": self.mean},
        )

    def draw(self, p: Params) -> None:
        prior, likelihood, posterior = curves(p)
        low, high = densities.window(likelihood, posterior)
        top = densities.top_for(likelihood, posterior, *([prior] if high - low == 1 else []))
        if self.changed("limits", (low, high, top)):
            self.ax.set(xlim=(low, high), ylim=(0, top))
        for curve, density in zip(self.curves, (prior, posterior, likelihood), strict=True):
            mu = densities.grid(density, low, high)
            curve.set_data(mu, density.pdf(mu))
        for line, density, estimate in [
            (self.mle, likelihood, densities.mode_or_none(likelihood)),
            (self.map, posterior, densities.mode_or_none(posterior)),
            (self.mean, posterior, posterior.mean),
        ]:
            place_stem(line, estimate, float(density.pdf(estimate or 0)))

    def numbers(self, p: Params) -> dict[str, str]:
        _, likelihood, posterior = curves(p)
        mle, mode = densities.mode_or_none(likelihood), densities.mode_or_none(posterior)
        return {
            "MLE": "not unique" if mle is None else fixed(mle, 4),
            "MAP": "not unique" if mode is None else fixed(mode, 4),
            "posterior mean": fixed(posterior.mean, 4),
        }

    def describe(self, p: Params) -> str:
        prior, likelihood, posterior = curves(p)
        update = (
            f"{count(p.heads, 'head')} and {count(p.tails, 'tail')} turn the prior "
            f"{densities.name(prior)} into the posterior {densities.name(posterior)}."
        )
        zoomed = densities.window(likelihood, posterior) != (0, 1)
        return f"{update} {self._verdict(p)}{' The μ axis is zoomed in.' if zoomed else ''}"

    def _verdict(self, p: Params) -> str:
        _, likelihood, posterior = curves(p)
        try:
            mode = posterior.mode
        except ValueError as no_mode:
            return str(no_mode)
        if min(posterior.alpha, posterior.beta) < 1:
            return f"It is infinite at μ = {short(mode)}, so the MAP is at that end."
        if p.heads + p.tails == 0:
            return "With no data the likelihood is flat, and the MAP is the prior's mode."
        if p.alpha == p.beta == 1:
            return "The prior is flat, so the MAP coincides with the MLE."
        pull = mode - likelihood.mode
        if abs(pull) < 5e-5:
            return "Here the MAP and the MLE agree to four decimals."
        side = "above" if pull > 0 else "below"
        return f"The prior pulls the MAP {fixed(abs(pull), 4)} {side} the MLE."
