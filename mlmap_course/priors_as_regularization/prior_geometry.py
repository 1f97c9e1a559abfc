"""The MAP as the point where a contour of the likelihood touches a contour of the prior."""

from __future__ import annotations

import numpy as np

from mlmap_core import Choice, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import FAINT, GREY
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_core.models.lasso import coordinate_descent
from mlmap_core.models.linear import ridge
from mlmap_course.shared.wording import fixed, significant

LOWEST, HIGHEST = -1.2, 3.0  # of the MLE's sliders
VIEW, TICKS = (LOWEST - 0.5, HIGHEST + 0.5), range(-1, 4)
GRIP_HEIGHT = -1.45
INFORMATION = 2.0  # n/σ², for two standardized features
SCALES = np.geomspace(0.03, 30, 120)
_ANGLES = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
DIAMOND = CIRCLE[::18]


@explorer
def prior_geometry(
    prior: str = "gaussian",
    prior_scale: float = 0.7,
    *,
    mle_w1: float = 2,
    mle_w2: float = 0.8,
    correlation: float = 0.3,
) -> Scene:
    """Follow the MAP of two weights from the MLE to zero, under a "gaussian" or "laplace" prior.

    The two features are standardized, with the given `correlation`, and n/σ² is 2.
    """
    return PriorGeometry()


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
    prior_scale = Slider("prior τ", 0.03, 30, log=True)
    prior = Choice("prior", {"Gaussian (ridge)": "gaussian", "Laplace (lasso)": "laplace"})
    correlation = Slider("correlation", -0.95, 0.95, 0.05)
    mle_w1 = Slider("MLE of w₁", LOWEST, HIGHEST, 0.05)
    mle_w2 = Slider("MLE of w₂", LOWEST, HIGHEST, 0.05)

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

    @cached
    def estimate(self, p: Params) -> Array:
        mle, X = problem(p)
        if p.prior == "gaussian":
            return ridge(X, X @ mle, 1 / p.prior_scale**2, intercept=False)
        return coordinate_descent(X, X @ mle, 1 / p.prior_scale)[0]

    def plot(self, p: Params, figure: Sheet) -> None:
        plane, paths = figure.panels(2.56, 3.9, top=0.36)
        for ax in (plane, paths):
            ax.set(ylim=VIEW, yticks=TICKS)
            ax.axhline(0, color=GREY, linewidth=0.6)
        w, path = self.estimate(p), map_path(p, SCALES)
        self._plot_contours(p, plane, w, path)

        paths.set(xlim=SCALES[[0, -1]], xscale="log", xlabel="prior scale τ, from narrow to wide")
        paths.set(ylabel="MAP weight")
        paths.axvline(p.prior_scale, color=FAINT, linewidth=3)
        paths.plot(SCALES, path[:, 0], style="map", label="w₁")
        paths.plot(SCALES, path[:, 1], style="map", linestyle=(0, (4, 1, 1, 1)), label="w₂")
        paths.dot(p.prior_scale, w, style="map", clip_on=False)
        paths.dot(p.prior_scale, GRIP_HEIGHT, clip_on=False)
        paths.handle("prior scale", p.prior_scale, GRIP_HEIGHT, "prior_scale")

    def _plot_contours(self, p: Params, ax: Panel, w: Array, path: Array) -> None:
        ax.set(xlim=VIEW, xticks=TICKS, xlabel="w₁", ylabel="w₂", box_aspect=1)
        ax.axvline(0, color=GREY, linewidth=0.6)
        mle, X = problem(p)
        ellipse = CIRCLE @ np.linalg.inv(X).T
        ball, norm = (CIRCLE, 2) if p.prior == "gaussian" else (DIAMOND, 1)
        faint = {"linestyle": "-", "linewidth": 0.7, "alpha": 0.3}
        ax.strokes([mle + ellipse * r for r in (1, 2, 3)], style="likelihood", **faint)
        ax.strokes([ball * p.prior_scale * r for r in (1, 2, 3)], style="prior", **faint)
        through_map = mle + ellipse * np.linalg.norm(X @ (w - mle))
        ax.plot(*through_map.T, style="likelihood", label="likelihood")
        ax.plot(*(ball * np.linalg.norm(w, norm)).T, style="prior", label="prior")
        ax.plot(*np.vstack([[0, 0], path, mle]).T, style="map")
        ax.dot(*mle, style="mle", markersize=10, label="MLE", drag=("mle_w1", "mle_w2"))
        ax.dot(*w, style="map", label="MAP")

    def numbers(self, p: Params) -> dict[str, str]:
        w1, w2 = ("exactly 0" if abs(w) < 1e-12 else significant(w) for w in self.estimate(p))
        return {"MAP w₁": w1, "MAP w₂": w2, "MLE": f"({fixed(p.mle_w1, 2)}, {fixed(p.mle_w2, 2)})"}

    def describe(self, p: Params) -> str:
        if p.mle_w1 == p.mle_w2 == 0:
            return "The likelihood and the prior both peak at the origin, so the MAP is there too."
        if p.prior == "gaussian":
            return (
                "The MAP is where an ellipse of the likelihood touches a circle of the prior. A "
                "circle has no corners to hold the MAP on an axis."
            )
        zeros = [name for name, w in zip("₁₂", self.estimate(p), strict=True) if abs(w) < 1e-12]
        if len(zeros) == 2:
            return "The prior pulls harder than the data on both weights, so both are exactly zero."
        if zeros:
            return (
                "An ellipse of the likelihood touches the prior's diamond at a corner. Corners "
                f"lie on the axes, so w{zeros[0]} is exactly zero and its feature is dropped."
            )
        tie = abs(p.mle_w1) == abs(p.mle_w2)
        smaller = "₁" if abs(p.mle_w1) < abs(p.mle_w2) else "₂"
        then = "both reach zero together" if tie else f"w{smaller} reaches zero first"
        return (
            "An ellipse of the likelihood touches the prior's diamond on a side, so both weights "
            f"shrink and neither is zero. Narrow the prior, and {then}."
        )
