"""A polynomial that overfits, and the Gaussian prior on its weights that calms it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

from ...datasets import regression_toys as toys
from ...datasets.supplied import Sample, supplied
from ...drawing.axes import label, legend, log_scale, panels, tidy
from ...drawing.curves import curve, dot
from ...drawing.style import FAINT, GREY
from ...drawing.text import significant
from ...models.checks import Array
from ...widgets.controls import checkbox, log_slider, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Handle, Scene, cached, next_seed
from .polynomials import Polynomials

DEGREES = np.arange(1, 13)
SCALES = np.geomspace(0.01, 1000, 41)
HELD_OUT_POINTS = 100
NEARLY = 1.15  # an error up to this many times the lowest counts as close to it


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
) -> Explorer:
    """Fit a polynomial by MLE and by MAP, and compare its errors on training and held-out points.

    The powers of x are standardized. Of your own `X` (one column) and `y`, a third is held out,
    and `prior_scale` and `noise_sd` count in standard deviations of y.
    """
    return Explorer(
        PolynomialPrior(supplied(X, y, features=1)),
        polynomial_prior,
        degree=degree,
        prior=prior,
        prior_scale=prior_scale,
        noise_sd=noise_sd,
        n=n,
        seed=seed,
    )


class PolynomialPrior(Scene):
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
            self._data_arguments = {"X": "X", "y": "y"}
            self.presets = {name: s for name, s in self.presets.items() if "n" not in s}

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "prior_scale": log_slider("prior τ", 0.01, 1000),
            "degree": slider("degree", 1, int(DEGREES[-1]), 1),
            "prior": checkbox("Use a prior"),
            "noise_sd": slider("noise σ", 0.05, 0.6, 0.05, limits=(0.001, 2)),
        } | ({} if self.own else {"n": slider("points n", 4, 80, 1)})

    def buttons(self) -> dict[str, Any]:
        return {"New split" if self.own else "New sample": next_seed}

    def disabled(self, p: Params) -> list[str]:
        return [] if p.prior else ["prior_scale", *(["noise_sd"] if self.own else [])]

    @cached("n", "noise_sd", "seed")
    def fits(self, p: Params) -> Polynomials:
        if not self.own:
            held_out = toys.wave(HELD_OUT_POINTS, p.noise_sd, p.seed, held_out=True)
            return Polynomials(toys.wave(p.n, p.noise_sd, p.seed), held_out)
        X, y = self.own.X, self.own.y
        out = np.random.default_rng(p.seed).permutation(len(y)) < len(y) // 3
        return Polynomials(*(replace(self.own, X=X[rows], y=y[rows]) for rows in (~out, out)))

    @cached("n", "noise_sd", "seed", "degree", "prior")
    def error_curves(self, p: Params) -> Array:
        """Training and held-out error: of the MAP by τ, or with no prior, of the MLE by degree."""
        fits = self.fits(p)
        if p.prior:
            return fits.errors(fits.map(p.degree, (p.noise_sd / SCALES) ** 2))
        return np.transpose([fits.errors(fits.mle(degree)) for degree in DEGREES.tolist()])

    @cached()
    def estimates(self, p: Params) -> tuple[Array, Array]:
        fits = self.fits(p)
        return fits.mle(p.degree), fits.map(p.degree, np.square([p.noise_sd / p.prior_scale]))[0]

    def setup(self, figure: Figure) -> None:
        self.figure = figure
        self.ax, self.by_scale = panels(figure, (1.45, 1), left=0.85 if self.own else 0.62)
        self.by_degree = tidy(figure.add_axes(self.by_scale.get_position().bounds))
        self.error_axes = [self.by_degree, self.by_scale]  # one shows, chosen by `prior`
        x, y = (self.own.X, self.own.y) if self.own else (np.array([-1, 1]), np.array([-1.4, 1.4]))
        self.grid = np.linspace(x.min(), x.max(), 240)
        dx, dy = 0.03 * np.ptp(x), 0.3 * (np.ptp(y) or 1)
        self.ax.set(xlim=(x.min() - dx, x.max() + dx), ylim=(y.min() - dy, y.max() + dy))
        names = (self.own.feature_names[0], self.own.target_name) if self.own else ("x", "y")
        label(self.ax, *names)

        self.top = 1.2 * self.unit
        log_scale(self.by_scale, self.by_scale.xaxis)
        self.by_scale.set(xlim=(0.007, 1400), ylim=(0, self.top))
        label(self.by_scale, "prior scale τ", "RMS error of the MAP")
        self.by_degree.set(xlim=(0.6, DEGREES[-1] + 0.4), ylim=(0, self.top))
        self.by_degree.xaxis.set_major_locator(FixedLocator([1, 3, 6, 9, 12]))
        label(self.by_degree, "degree", "RMS error of the MLE")

        hollow: dict[str, Any] = {"markerfacecolor": "white", "markeredgewidth": 0.8}
        self.held_out = curve(self.ax, "data", color="#b0b0b0", markersize=3.5, **hollow)
        self.truth = curve(self.ax, "truth", animated=False)
        if not self.own:
            self.truth.set_data(self.grid, toys.true_wave(self.grid))
        self.mle, self.map = curve(self.ax, "mle"), curve(self.ax, "map", linewidth=2.2)
        self.training = curve(self.ax, "data", markersize=5.5, zorder=4)
        self.cursors, self.errors = [], []
        for ax, role in zip(self.error_axes, ("mle", "map"), strict=True):
            self.cursors.append(curve(ax, "current", color=FAINT, linewidth=3))
            marked: dict[str, Any] = {"marker": "o", "markersize": 5, "markeredgecolor": GREY}
            marked["markevery"] = 4 if role == "map" else 1
            self.errors.append(
                [
                    curve(ax, role, markerfacecolor=self.training.get_color(), **marked),
                    curve(ax, role, **marked, **hollow),
                    dot(ax, "current", clip_on=False),
                ]
            )

    def draw(self, p: Params) -> None:
        if self.changed("prior", p.prior):
            for prior, ax in enumerate(self.error_axes):
                ax.set_visible(prior == p.prior)
            self.map.set_visible(p.prior)
            keys = {"training": self.training, "held out": self.held_out}
            keys |= {} if self.own else {"truth": self.truth}
            legend(self.figure, {**keys, "MLE": self.mle, **({"MAP": self.map} if p.prior else {})})
        fits = self.fits(p)
        self.training.set_data(fits.training.X[:, 0], fits.training.y)
        self.held_out.set_data(fits.held_out.X[:, 0], fits.held_out.y)
        low, high = self.ax.get_ybound()
        for line, w in zip((self.mle, self.map), self.estimates(p), strict=True):
            heights = fits.predict(w, self.grid)
            line.set_data(self.grid, heights.clip(10 * low - 9 * high, 10 * high - 9 * low))

        *lines, grip = self.errors[p.prior]
        for line, errors in zip(lines, self.error_curves(p), strict=True):
            line.set_data(SCALES if p.prior else DEGREES, np.minimum(errors, 100 * self.top))
        setting = p.prior_scale if p.prior else p.degree
        self.cursors[p.prior].set_data([setting] * 2, [0, self.top])
        grip.set_data([setting], [self.top])

    def handles(self, p: Params) -> list[Handle]:
        name = "prior_scale" if p.prior else "degree"
        ax, spoken = self.error_axes[p.prior], name.replace("_", " ")
        return [Handle(spoken, ax, p[name], self.top, lambda x, _: {name: x}, along="x")]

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
        if p.prior_scale < best_scale:
            return f"{opening} The prior is too narrow: it flattens the MAP, which underfits."
        return f"{opening} The prior is too wide: the MAP follows the noise, and overfits."
