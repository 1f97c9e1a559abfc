"""Prior, likelihood and posterior for one coin, with the estimate that each gives."""

from __future__ import annotations

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.bernoulli import Beta
from mlmap_course.shared import densities
from mlmap_course.shared.tosses import HEADS, TAILS, TYPED, count_tosses
from mlmap_course.shared.wording import count, fixed


@explorer
def mle_vs_map(heads: int = 6, tails: int = 4, alpha: float = 1, beta: float = 10) -> Scene:
    """Overlay the MLE, the MAP and the posterior mean of a coin under a Beta(α, β) prior."""
    return MleVsMap()


class MleVsMap(Scene):
    alpha = Slider("prior α", 0.1, 20, 0.1, limits=densities.SHAPE_LIMITS)
    beta = Slider("prior β", 0.1, 20, 0.1, limits=densities.SHAPE_LIMITS)
    heads, tails, tosses = HEADS, TAILS, TYPED

    presets = {
        "Prior favours tails": {"alpha": 1, "beta": 10},
        "Prior favours heads": {"alpha": 10, "beta": 1},
        "Flat prior": {"alpha": 1, "beta": 1},
        "Four heads in four": {"heads": 4, "tails": 0, "alpha": 2, "beta": 2},
        "Data outweigh the prior": {"heads": 600, "tails": 400},
        "Mode at an end": {"heads": 0, "tails": 3, "alpha": 0.5, "beta": 0.5},
        "No unique mode": {"heads": 0, "tails": 0, "alpha": 0.5, "beta": 0.5},
    }

    def derived(self, p: Params) -> Changes:
        return {"tosses": ""}

    def translate(self, p: Params, changes: Changes) -> Changes:
        changes = dict(changes)
        if typed := changes.pop("tosses", "").strip():
            changes["heads"], changes["tails"] = count_tosses(typed)
        return changes

    @cached
    def curves(self, p: Params) -> tuple[Beta, Beta, Beta]:
        """The prior, the likelihood scaled to area 1, and the posterior."""
        prior = Beta(p.alpha, p.beta)
        return prior, densities.scaled_likelihood(p.heads, p.tails), prior.update(p.heads, p.tails)

    def plot(self, p: Params, figure: Sheet) -> None:
        prior, likelihood, posterior = self.curves(p)
        window = densities.window(likelihood, posterior)
        top = densities.top_for(likelihood, posterior, *([prior] if window == (0, 1) else []))
        ax = figure.panel(xlim=window, ylim=(0, top), xlabel=densities.MU_LABEL, ylabel="density")
        ax.set(xtickpad=2)  # clear of the markers
        densities.draw(ax, prior, "prior", fill=0.08, label="prior")
        # The likelihood lies on top, where its dashes hide nothing.
        densities.draw(
            ax, likelihood, "likelihood", fill=0.06, zorder=3, label="likelihood (scaled)"
        )
        densities.draw(ax, posterior, "posterior", fill=0.14, label="posterior")
        densities.stem(ax, likelihood, densities.mode_or_none(likelihood), "mle", "MLE")
        densities.stem(ax, posterior, densities.mode_or_none(posterior), "map", "MAP")
        densities.stem(ax, posterior, posterior.mean, "mean", "posterior mean")

    def numbers(self, p: Params) -> dict[str, str]:
        _, likelihood, posterior = self.curves(p)
        return {
            "MLE": densities.estimate_text(densities.mode_or_none(likelihood), 4),
            "MAP": densities.estimate_text(densities.mode_or_none(posterior), 4),
            "posterior mean": fixed(posterior.mean, 4),
        }

    def describe(self, p: Params) -> str:
        prior, likelihood, posterior = self.curves(p)
        update = (
            f"{count(p.heads, 'head')} and {count(p.tails, 'tail')} turn the prior "
            f"{densities.name(prior)} into the posterior {densities.name(posterior)}."
        )
        if p.heads + p.tails == 0:
            update = f"With no tosses, the posterior is the prior, {densities.name(prior)}."
        zoomed = densities.window(likelihood, posterior) != (0, 1)
        return f"{update} {self._verdict(p)}{' The μ axis is zoomed in.' if zoomed else ''}"

    def _verdict(self, p: Params) -> str:
        _, likelihood, posterior = self.curves(p)
        try:
            mode = posterior.mode
        except ValueError as no_mode:
            return str(no_mode)
        if min(posterior.alpha, posterior.beta) < 1:
            return f"It is infinite at μ = {short(mode)}, so the MAP is at that end."
        if p.heads + p.tails == 0:
            return "The likelihood is flat, and the MAP is the prior's mode."
        if p.alpha == p.beta == 1:
            return "The prior is flat, so the MAP coincides with the MLE."
        pull = mode - likelihood.mode
        if abs(pull) < 1e-4:
            return "Here the MAP and the MLE differ by less than 0.0001."
        side = "above" if pull > 0 else "below"
        return f"The prior pulls the MAP {fixed(abs(pull), 4)} {side} the MLE."
