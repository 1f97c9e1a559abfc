"""Prior, likelihood and posterior for three categories, each on the probability triangle."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...drawing.axes import legend, panels
from ...drawing.curves import dot
from ...drawing.text import fixed, short, significant
from ...models.categorical import Dirichlet
from ...widgets.controls import checked, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Scene
from .densities import SHAPE_LIMITS, mode_or_none
from .overlay import MARKER_SIZES
from .tosses import MOST_TOSSES
from .triangle_density import WHOLE, TriangleDensity, window

NAMES = ("rock", "paper", "scissors")
SLIDERS = {"alpha": ("alpha_1", "alpha_2", "alpha_3"), "counts": ("count_1", "count_2", "count_3")}


def dirichlet(
    counts: Sequence[int] = (3, 2, 0), alpha: float | Sequence[float] = (2, 2, 2)
) -> Explorer:
    """Update a Dirichlet(α) prior with counts of rock, paper and scissors.

    One α stands for the same in all three.
    """
    return Explorer(DirichletScene(), dirichlet, counts=counts, alpha=alpha)


def surfaces(p: Params) -> tuple[Dirichlet, Dirichlet, Dirichlet]:
    """The prior, the likelihood scaled to a density, and the posterior."""
    prior = Dirichlet(p.alpha)
    return prior, Dirichlet(np.add(p.counts, 1)), prior.update(p.counts)


def name(density: Dirichlet) -> str:
    return f"Dirichlet({', '.join(map(short, density.alpha))})"


def scale_prior(factor: float, p: Params) -> Changes:
    return {"alpha": tuple(np.clip(np.multiply(p.alpha, factor), *SHAPE_LIMITS).tolist())}


class DirichletScene(Scene):
    presets = {
        "Add-one smoothing": {},
        "Flat prior": {"alpha": 1},
        "Strong prior": {"alpha": 20},
        "Prior favours scissors": {"alpha": (2, 2, 8)},
        "Sparse prior": {"alpha": 0.5},
        "Ten times the data": {"counts": (30, 20, 0)},
        "A thousand rounds": {"counts": (500, 300, 200)},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        alphas = [slider(f"α {name}", 0.1, 20, 0.1, limits=SHAPE_LIMITS) for name in NAMES]
        counts = [slider(f"N {name}", 0, 50, 1, limits=(0, MOST_TOSSES)) for name in NAMES]
        self.checkers = {"alpha": alphas[0], "counts": counts[0]}
        return dict(zip(SLIDERS["alpha"] + SLIDERS["counts"], alphas + counts, strict=True))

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
            triples[key] = tuple(
                checked(f"Each of {key}", self.checkers[key], changes.get(name, value))
                for name, value in zip(names, given, strict=True)
            )
        return triples

    def setup(self, figure: Figure) -> None:
        axes = panels(figure, (1, 1, 1), left=0.1, right=0.1, bottom=0.04, top=0.66, gap=0.14)
        self.triangles = [
            TriangleDensity(ax, role, NAMES)
            for ax, role in zip(axes, ("prior", "likelihood", "posterior"), strict=True)
        ]
        self.mles = [dot(ax, "mle", markersize=MARKER_SIZES["mle"]) for ax in axes[1:]]
        self.map = dot(axes[2], "map", markersize=MARKER_SIZES["map"])
        self.mean = dot(axes[2], "mean", markersize=MARKER_SIZES["mean"])
        legend(figure, {"MLE": self.mles[0], "MAP": self.map, "posterior mean": self.mean})

    def draw(self, p: Params) -> None:
        _, likelihood, posterior = all_three = surfaces(p)
        for triangle, density in zip(self.triangles, all_three, strict=True):
            if self.changed(triangle.role, window(density)):
                triangle.set_window(window(density))
            triangle.set_data(density)
        for triangle, marker in zip(self.triangles[1:], self.mles, strict=True):
            triangle.place(marker, mode_or_none(likelihood))
        self.triangles[2].place(self.map, mode_or_none(posterior))
        self.triangles[2].place(self.mean, posterior.mean)

    def numbers(self, p: Params) -> dict[str, str]:
        _, likelihood, posterior = surfaces(p)
        estimates = {"MLE": mode_or_none(likelihood), "MAP": mode_or_none(posterior)}
        return {
            label: "not unique" if value is None else f"({', '.join(map(fixed, value))})"
            for label, value in (estimates | {"posterior mean": posterior.mean}).items()
        }

    def describe(self, p: Params) -> str:
        prior, _, posterior = all_three = surfaces(p)
        text = f"Darker is denser. The counts turn {name(prior)} into {name(posterior)}. "
        if any(window(density) != WHOLE for density in all_three):
            return f"{text}{self._verdict(p)} A small map locates each magnified part."
        return text + self._verdict(p)

    def _verdict(self, p: Params) -> str:
        prior, _, posterior = surfaces(p)
        unseen = " and ".join(name for name, n in zip(NAMES, p.counts, strict=True) if n == 0)
        if min(posterior.alpha) < 1:
            return "The density is infinite along each thick line, so no one point is the MAP."
        if sum(p.counts) == 0:
            return "With no data the likelihood is flat, and the posterior is the prior."
        if set(prior.alpha) == {1}:
            return "The prior is flat, so the MAP coincides with the MLE."
        if min(prior.alpha) < 1:
            return "The prior is infinite along each thick line, but the posterior is finite."
        if unseen and posterior.mode.min() > 0:
            return f"The MLE calls {unseen} impossible, and the MAP does not."
        gap = np.abs(posterior.mode - np.divide(p.counts, sum(p.counts))).max()
        return f"The MAP and the MLE differ by at most {significant(round(gap, 12), 2)}."
