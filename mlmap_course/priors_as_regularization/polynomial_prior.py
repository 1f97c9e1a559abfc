"""A polynomial that overfits, and the Gaussian prior on its weights that calms it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from mlmap_core import Checkbox, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import FAINT, GREY, STYLES
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_course.shared import regression_toys as toys
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.limits import padded
from mlmap_course.shared.supplied import Sample, supplied
from mlmap_course.shared.wording import significant

from .polynomials import HIGHEST_DEGREE, Polynomials

DEGREES = np.arange(1, HIGHEST_DEGREE + 1)
SCALES = np.geomspace(0.01, 1000, 41)
HELD_OUT_POINTS = 100
NEARLY = 1.15  # an error up to this many times the lowest counts as close to it
HOLLOW: dict[str, Any] = {"markerfacecolor": "white", "markeredgewidth": 0.8}  # for held out
FILLED: dict[str, Any] = {"markerfacecolor": STYLES["data"]["color"]}


@explorer(data=["X", "y"])
def polynomial_prior(
    X: Any = None,
    y: Any = None,
    *,
    degree: int = 9,
    prior: bool = True,
    prior_scale: float = 1,
    noise_sd: float = 0.25,
    n: int = 10,
    seed: int = 0,
) -> Scene:
    """Fit a polynomial by MLE and by MAP, and compare its errors on training and held-out points.

    The powers of x are standardized. Of your own `X` (one column) and `y`, a third is held out,
    and `prior_scale` and `noise_sd` count in standard deviations of y.
    """
    return PolynomialPrior(supplied(X, y, features=1))


class PolynomialPrior(Scene):
    prior_scale = Slider("prior τ", 0.01, 1000, log=True, only_if="prior")
    degree = Slider("degree", 1, HIGHEST_DEGREE, 1)
    prior = Checkbox("Use a prior")
    noise_sd = Slider("noise σ", 0.05, 0.6, 0.05, limits=(0.001, 2))
    n: Slider | None = Slider("points n", 4, 80, 1)

    presets = {
        "MLE of a line": {"prior": False, "degree": 1},
        "MLE of a cubic": {"prior": False, "degree": 3},
        "MLE of degree 9": {"prior": False},
        "Prior too narrow": {"prior_scale": 0.03},
        "Prior about right": {},
        "Prior too wide": {"prior_scale": 1000},
        "More weights than points": {"degree": 12, "prior_scale": 0.5},
        "Plenty of data": {"n": 80},
    }

    def __init__(self, own: Sample | None) -> None:
        self.own, self.unit = own, 1.0
        if own:
            if len(own.y) < 6:
                raise ValueError(f"X must have at least 6 rows to hold some out, not {len(own.y)}.")
            self.unit = float(own.y.std()) or 1.0
            self.n, self.noise_sd = None, replace(self.noise_sd, only_if="prior")
            self.presets = {name: s for name, s in self.presets.items() if "n" not in s}

    def buttons(self) -> dict[str, Any]:
        return {"New split" if self.own else "New sample": next_seed}

    @cached
    def fits(self, p: Params) -> Polynomials:
        if not self.own:
            held_out = toys.wave(HELD_OUT_POINTS, p.noise_sd, p.seed, held_out=True)
            return Polynomials(toys.wave(p.n, p.noise_sd, p.seed), held_out)
        X, y = self.own.X, self.own.y
        out = np.random.default_rng(p.seed).permutation(len(y)) < len(y) // 3
        return Polynomials(*(replace(self.own, X=X[rows], y=y[rows]) for rows in (~out, out)))

    @cached
    def error_curves(self, p: Params) -> Array:
        """Training and held-out error: of the MAP by τ, or with no prior, of the MLE by degree."""
        fits = self.fits(p)
        if p.prior:
            return fits.errors(fits.map(p.degree, (p.noise_sd / SCALES) ** 2))
        return np.transpose([fits.errors(fits.mle(degree)) for degree in DEGREES.tolist()])

    @cached
    def estimates(self, p: Params) -> tuple[Array, Array]:
        fits = self.fits(p)
        return fits.mle(p.degree), fits.map(p.degree, np.square([p.noise_sd / p.prior_scale]))[0]

    def plot(self, p: Params, figure: Sheet) -> None:
        curves, errors = figure.panels(1.45, 1, left=0.85 if self.own else 0.62, top=0.36)
        self._plot_curves(p, curves)
        self._plot_errors(p, errors)

    def _plot_curves(self, p: Params, ax: Panel) -> None:
        x, y = (self.own.X, self.own.y) if self.own else (np.array([-1, 1]), np.array([-1.4, 1.4]))
        names = (self.own.feature_names[0], self.own.target_name) if self.own else ("x", "y")
        ax.set(xlim=padded(x, 0.03), ylim=padded(y, 0.3), xlabel=names[0], ylabel=names[1])
        fits, grid = self.fits(p), np.linspace(x.min(), x.max(), 240)
        seen, unseen = ((sample.X[:, 0], sample.y) for sample in (fits.training, fits.held_out))
        ax.plot(*seen, style="data", markersize=5.5, zorder=4, label="training")
        ax.plot(*unseen, style="data", color="#b0b0b0", ms=3.5, label="held out", **HOLLOW)
        if not self.own:
            ax.plot(grid, toys.true_wave(grid), style="truth", label="truth")
        low, high = padded(ax.ylim, 9)
        mle, estimate = (fits.predict(w, grid).clip(low, high) for w in self.estimates(p))
        ax.plot(grid, mle, style="mle", label="MLE")
        if p.prior:
            ax.plot(grid, estimate, style="map", linewidth=2.2, label="MAP")

    def _plot_errors(self, p: Params, ax: Panel) -> None:
        if p.prior:
            name, style, settings, every = "prior_scale", "map", SCALES, 4
            ax.set(xlim=(0.007, 1400), xscale="log", xlabel="prior scale τ")
        else:
            name, style, settings, every = "degree", "mle", DEGREES.astype(float), 1
            ax.set(xlim=(0.6, DEGREES[-1] + 0.4), xticks=[1, 3, 6, 9, 12], xlabel="degree")
        top = 1.2 * self.unit
        ax.set(ylim=(0, top), ylabel=f"RMS error of the {style.upper()}")
        ax.axvline(p[name], color=FAINT, linewidth=3)
        curves = np.minimum(self.error_curves(p), 100 * top)
        for errors, look in zip(curves, (FILLED, HOLLOW), strict=True):
            ax.plot(settings, errors, style=style)
            marked = settings[::every], errors[::every]
            ax.plot(*marked, style="data", markersize=5, markeredgecolor=GREY, **look)
        ax.dot(p[name], top, clip_on=False)
        ax.handle(name.replace("_", " "), p[name], top, name)

    def numbers(self, p: Params) -> dict[str, str]:
        shown = {}
        for name, w in list(zip(("MLE", "MAP"), self.estimates(p), strict=True))[: 1 + p.prior]:
            if np.isnan(w).any():
                shown[name] = "not unique"
                continue
            training, held_out = self.fits(p).errors(w)
            shown[f"{name} training"] = significant(training * (training > 1e-7 * self.unit), 2)
            shown[f"{name} held out"] = significant(held_out, 2)
        return shown

    def describe(self, p: Params) -> str:
        fits, (mle, estimate) = self.fits(p), self.estimates(p)
        held_out = self.error_curves(p)[1]
        opening = f"{p.degree + 1} weights for {len(fits.training.y)} points."
        if np.isnan(mle).any():
            opening += " Many curves fit them equally well, so no MLE is drawn."
        elif p.degree + 1 == len(fits.training.y):
            opening += " The MLE passes through every one."
        if not p.prior:
            if np.isnan(mle).any():
                return opening
            best = DEGREES[np.nanargmin(held_out)]
            if fits.errors(mle)[1] <= NEARLY * np.nanmin(held_out):
                return f"{opening} At this degree the held-out error is close to its lowest."
            fault = "is too stiff, and underfits" if p.degree < best else "overfits"
            return f"{opening} The curve {fault}: on held-out points, degree {best} does best."
        best_scale = SCALES[held_out.argmin()]
        if fits.errors(estimate)[1] <= NEARLY * held_out.min():
            return f"{opening} At this τ the MAP's held-out error is close to its lowest."
        fault = "narrow, so the MAP underfits"
        if p.prior_scale > best_scale:
            fault = "wide, so the MAP overfits"
        best_is = f"on held-out points, τ near {significant(best_scale, 2)} does best"
        return f"{opening} The prior is too {fault}: {best_is}."
