"""Prior, likelihood and posterior for three categories, each on the probability triangle."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.explore.controls import checked
from mlmap_core.explore.drawing.panel import STEM_SIZES
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.categorical import Dirichlet
from mlmap_course.shared.densities import SHAPE_LIMITS, mode_or_none, shapes_text
from mlmap_course.shared.tosses import MOST_TOSSES
from mlmap_course.shared.wording import fixed, significant

from . import triangle_density
from .triangle_density import WHOLE, window

NAMES = ("rock", "paper", "scissors")
TITLES = ("prior", "likelihood", "posterior")
SLIDERS = {"alpha": ("alpha_1", "alpha_2", "alpha_3"), "counts": ("count_1", "count_2", "count_3")}


@explorer
def dirichlet(
    counts: Sequence[int] = (3, 2, 0), alpha: float | Sequence[float] = (2, 2, 2)
) -> Scene:
    """Update a Dirichlet(α) prior with counts of rock, paper and scissors.

    One α stands for the same in all three.
    """
    return DirichletScene()


def name(density: Dirichlet) -> str:
    return f"Dirichlet({shapes_text(*density.alpha)})"


def scale_prior(factor: float, p: Params) -> Changes:
    return {"alpha": tuple(np.clip(np.multiply(p.alpha, factor), *SHAPE_LIMITS).tolist())}


class DirichletScene(Scene):
    alpha_1, alpha_2, alpha_3 = (
        Slider(f"α {name}", 0.1, 20, 0.1, limits=SHAPE_LIMITS) for name in NAMES
    )
    count_1, count_2, count_3 = (
        Slider(f"N {name}", 0, 50, limits=(0, MOST_TOSSES)) for name in NAMES
    )

    presets = {
        "Add-one smoothing": {},
        "Flat prior": {"alpha": 1},
        "Strong prior": {"alpha": 20},
        "Prior favours scissors": {"alpha": (2, 2, 8)},
        "Sparse prior": {"alpha": 0.5},
        "Ten times the data": {"counts": (30, 20, 0)},
        "A thousand rounds": {"counts": (500, 300, 200)},
    }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {
            "Halve each α": functools.partial(scale_prior, 0.5),
            "Double each α": functools.partial(scale_prior, 2),
        }

    def derived(self, p: Params) -> Changes:
        return {name: p[key][k] for key, names in SLIDERS.items() for k, name in enumerate(names)}

    def translate(self, p: Params, changes: Changes) -> Changes:
        triples = {}
        for key, names in SLIDERS.items():
            given: Any = changes.get(key, p[key])
            if key == "alpha" and np.isscalar(given):
                given = [given] * 3
            if np.shape(np.array(given, dtype=object)) != (3,):
                raise ValueError(f"{key} needs three numbers, one for each corner, not {given!r}.")
            each, slider = f"Each of {key}", getattr(self, names[0])
            triples[key] = tuple(
                checked({each: slider}, {each: changes.get(name, value)})[each]
                for name, value in zip(names, given, strict=True)
            )
        return triples

    @cached
    def surfaces(self, p: Params) -> tuple[Dirichlet, Dirichlet, Dirichlet]:
        """The prior, the likelihood scaled to a density, and the posterior."""
        prior = Dirichlet(p.alpha)
        return prior, Dirichlet(np.add(p.counts, 1)), prior.update(p.counts)

    def plot(self, p: Params, figure: Sheet) -> None:
        axes = figure.panels(1, 1, 1, left=0.1, right=0.1, bottom=0.04, top=0.66, gap=0.14)
        _, likelihood, posterior = all_three = self.surfaces(p)
        for ax, density, style in zip(axes, all_three, TITLES, strict=True):
            triangle_density.draw(ax, density, style, NAMES)
        for ax, density, estimate, style, label in [
            (axes[1], likelihood, mode_or_none(likelihood), "mle", "MLE"),
            (axes[2], posterior, mode_or_none(likelihood), "mle", "MLE"),
            (axes[2], posterior, mode_or_none(posterior), "map", "MAP"),
            (axes[2], posterior, posterior.mean, "mean", "posterior mean"),
        ]:
            x, y = triangle_density.place(density, estimate).T
            ax.dot(x, y, style=style, markersize=STEM_SIZES[style], label=label)

    def numbers(self, p: Params) -> dict[str, str]:
        _, likelihood, posterior = self.surfaces(p)
        estimates = {"MLE": mode_or_none(likelihood), "MAP": mode_or_none(posterior)}
        return {
            label: "not unique" if value is None else f"({', '.join(map(fixed, value))})"
            for label, value in (estimates | {"posterior mean": posterior.mean}).items()
        }

    def describe(self, p: Params) -> str:
        prior, _, posterior = all_three = self.surfaces(p)
        text = "Stronger colour is denser. "
        text += f"The counts turn {name(prior)} into {name(posterior)}. "
        if any(window(density) != WHOLE for density in all_three):
            return f"{text}{self._verdict(p)} A small map locates each magnified part."
        return text + self._verdict(p)

    def _verdict(self, p: Params) -> str:
        prior, _, posterior = self.surfaces(p)
        unseen = " and ".join(name for name, n in zip(NAMES, p.counts, strict=True) if n == 0)
        if min(posterior.alpha) < 1:
            return "The posterior is infinite along each thick line, so no one point is the MAP."
        if sum(p.counts) == 0:
            return "With no data the likelihood is flat, and the posterior is the prior."
        if set(prior.alpha) == {1}:
            return "The prior is flat, so the MAP coincides with the MLE."
        if min(prior.alpha) < 1:
            return "The prior is infinite along each thick line, but the posterior is finite."
        if unseen and posterior.mode.min() > 0:
            return f"The MLE calls {unseen} impossible, and the MAP does not."
        gap = np.abs(posterior.mode - np.divide(p.counts, sum(p.counts))).max()
        return f"The largest gap between the MAP and the MLE is {significant(round(gap, 12), 2)}."
