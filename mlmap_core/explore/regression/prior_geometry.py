"""The MAP as the point where a contour of the likelihood touches a contour of the prior."""

from __future__ import annotations

from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...drawing.axes import label, legend, log_scale, panels
from ...drawing.curves import curve, dot
from ...drawing.style import FAINT, GREY
from ...drawing.text import fixed, significant
from ...models.checks import Array
from ...models.lasso import lasso
from ...models.linear import ridge
from ...widgets.controls import choice, log_slider, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Handle, Scene, cached
from .strokes import strokes

LOWEST, HIGHEST = -1.2, 3.0  # of the MLE's sliders
GRIP_HEIGHT = -1.45
INFORMATION = 2.0  # n/σ², for two standardized features
SCALES = np.geomspace(0.03, 30, 120)
_ANGLES = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
DIAMOND = CIRCLE[::18]


def prior_geometry(
    prior: str = "gaussian",
    prior_scale: float = 0.7,
    *,
    mle_w1: float = 2,
    mle_w2: float = 0.8,
    correlation: float = 0.3,
) -> Explorer:
    """Follow the MAP of two weights from the MLE to zero, under a "gaussian" or "laplace" prior.

    The two features are standardized, with the given `correlation`, and n/σ² is 2.
    """
    return Explorer(
        PriorGeometry(),
        prior_geometry,
        prior=prior,
        prior_scale=prior_scale,
        mle_w1=mle_w1,
        mle_w2=mle_w2,
        correlation=correlation,
    )


def problem(p: Params) -> tuple[Array, Array]:
    """The MLE, and two rows X with the likelihood's curvature: −ℓ = ½‖X(w − MLE)‖² + constant."""
    curvature = INFORMATION * np.array([[1, p.correlation], [p.correlation, 1]])
    return np.array([p.mle_w1, p.mle_w2], dtype=float), np.linalg.cholesky(curvature).T


def map_path(p: Params, scales: Array) -> Array:
    """The MAP at each prior scale, all at once. Shape (len(scales), 2)."""
    mle, X = problem(p)
    curvature = X.T @ X
    pull = curvature @ mle
    if p.prior == "gaussian":
        return np.linalg.inv(curvature + np.eye(2) / scales[:, None, None] ** 2) @ pull
    # The lasso's path is two straight pieces. On the first both weights shrink at the same rate,
    # until the smaller is zero. On the second the larger goes on alone.
    smaller, signs = np.abs(mle).min(), np.sign(mle)
    strengths = [0, smaller * INFORMATION * (1 + p.correlation * signs.prod()), np.abs(pull).max()]
    corners = np.array([mle, mle - smaller * signs, [0, 0]])
    return np.column_stack([np.interp(1 / scales, strengths, w) for w in corners.T])


class PriorGeometry(Scene):
    presets = {
        "Ridge": {},
        "Narrow ridge": {"prior_scale": 0.3},
        "Wide lasso": {"prior": "laplace", "prior_scale": 1.5},
        "Lasso at a corner": {"prior": "laplace", "prior_scale": 0.4},
        "Lasso keeps nothing": {"prior": "laplace", "prior_scale": 0.15},
        "Near twins, ridge": {"correlation": 0.9, "mle_w1": 2.8, "mle_w2": -0.6},
        "Near twins, lasso": {
            "prior": "laplace",
            "correlation": 0.9,
            "mle_w1": 2.8,
            "mle_w2": -0.6,
        },
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "prior_scale": log_slider("prior τ", 0.03, 30),
            "prior": choice(
                "prior", {"Gaussian (ridge)": "gaussian", "Laplace (lasso)": "laplace"}
            ),
            "correlation": slider("correlation", -0.95, 0.95, 0.05),
            "mle_w1": slider("MLE of w₁", LOWEST, HIGHEST, 0.05),
            "mle_w2": slider("MLE of w₂", LOWEST, HIGHEST, 0.05),
        }

    @cached()
    def estimate(self, p: Params) -> Array:
        mle, X = problem(p)
        if p.prior == "gaussian":
            return ridge(X, X @ mle, 1 / p.prior_scale**2, intercept=False)
        return lasso(X, X @ mle, 1 / p.prior_scale, intercept=False)

    def setup(self, figure: Figure) -> None:
        self.plane, self.paths = panels(figure, (2.56, 3.9))
        view = (LOWEST - 0.5, HIGHEST + 0.5)
        self.plane.set(xlim=view, ylim=view)
        label(self.plane, "w₁", "w₂")
        log_scale(self.paths, self.paths.xaxis)
        self.paths.set(xlim=SCALES[[0, -1]], ylim=view)
        label(self.paths, "prior scale τ, from narrow to wide", "MAP weight")
        self.plane.axvline(0, color=GREY, linewidth=0.6)
        self.plane.set_xticks(range(-1, 4))
        for ax in (self.plane, self.paths):
            ax.set_yticks(range(-1, 4))
            ax.axhline(0, color=GREY, linewidth=0.6)

        faint: dict[str, Any] = {"linestyle": "-", "linewidth": 0.7, "alpha": 0.3}
        self.other_rings = [curve(self.plane, role, **faint) for role in ("likelihood", "prior")]
        self.rings = [curve(self.plane, role) for role in ("likelihood", "prior")]
        self.path = curve(self.plane, "map")
        self.mle, self.map = dot(self.plane, "mle", markersize=10), dot(self.plane, "map")
        self.cursor = curve(self.paths, "current", color=FAINT, linewidth=3)
        self.weights = [
            curve(self.paths, "map"),
            curve(self.paths, "map", linestyle=(0, (4, 1, 1, 1))),
        ]
        self.marks = dot(self.paths, "map", clip_on=False)
        self.grip = dot(self.paths, "current", clip_on=False)
        legend(
            figure,
            {"likelihood": self.rings[0], "prior": self.rings[1], "MLE": self.mle}
            | {"MAP": self.map, "w₁": self.weights[0], "w₂": self.weights[1]},
        )

    def draw(self, p: Params) -> None:
        mle, X = problem(p)
        w = self.estimate(p)
        ellipse = CIRCLE @ np.linalg.inv(X).T
        ball, norm = (CIRCLE, 2) if p.prior == "gaussian" else (DIAMOND, 1)
        self.rings[0].set_data(*(mle + ellipse * np.linalg.norm(X @ (w - mle))).T)
        self.rings[1].set_data(*(ball * np.linalg.norm(w, norm)).T)
        self.other_rings[0].set_data(*strokes([mle + ellipse * r for r in (1, 2, 3)]))
        self.other_rings[1].set_data(*strokes([ball * p.prior_scale * r for r in (1, 2, 3)]))

        path = map_path(p, SCALES)
        self.path.set_data(*np.vstack([[0, 0], path, mle]).T)
        self.mle.set_data(*mle[:, None])
        self.map.set_data(*w[:, None])
        for line, weights in zip(self.weights, path.T, strict=True):
            line.set_data(SCALES, weights)
        self.cursor.set_data([p.prior_scale] * 2, self.paths.get_ybound())
        self.marks.set_data([p.prior_scale] * 2, w)
        self.grip.set_data([p.prior_scale], [GRIP_HEIGHT])

    def handles(self, p: Params) -> list[Handle]:
        return [
            Handle("MLE", self.plane, p.mle_w1, p.mle_w2, lambda x, y: {"mle_w1": x, "mle_w2": y}),
            Handle(
                "prior scale",
                self.paths,
                p.prior_scale,
                GRIP_HEIGHT,
                lambda x, _: {"prior_scale": x},
                along="x",
            ),
        ]

    def numbers(self, p: Params) -> dict[str, str]:
        w1, w2 = ("exactly 0" if abs(w) < 1e-12 else significant(w) for w in self.estimate(p))
        return {"MAP w₁": w1, "MAP w₂": w2, "MLE": f"({fixed(p.mle_w1, 2)}, {fixed(p.mle_w2, 2)})"}

    def describe(self, p: Params) -> str:
        if p.mle_w1 == p.mle_w2 == 0:
            return "The likelihood and the prior both peak at the origin, so the MAP is there too."
        if p.prior == "gaussian":
            return (
                "The MAP is where an ellipse of the likelihood touches a circle of the prior. A "
                "circle has no corners, so nothing holds the MAP on an axis as τ changes."
            )
        zeros = [name for name, w in zip("₁₂", self.estimate(p), strict=True) if abs(w) < 1e-12]
        if len(zeros) == 2:
            return "The prior pulls harder than the data on both weights, so both are exactly zero."
        if zeros:
            return (
                "An ellipse of the likelihood touches the prior's diamond at a corner. Corners "
                f"lie on the axes, so w{zeros[0]} is exactly zero and its feature is dropped."
            )
        return (
            "An ellipse of the likelihood touches the prior's diamond on a side, so both weights "
            "shrink and neither is zero. Narrow the prior, and the MAP slides to a corner."
        )
