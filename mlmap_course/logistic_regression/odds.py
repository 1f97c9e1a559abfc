"""One logistic model on three scales: probability, odds and log-odds."""

from __future__ import annotations

import math

import numpy as np

from mlmap_core import Scene, Slider, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import FAINT, GREY
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_core.models.logistic import sigmoid
from mlmap_course.shared.looks import HOLLOW
from mlmap_course.shared.wording import fixed, significant

X_LIMITS = (-4.3, 5.3)
SCALES = {  # name: formula, limits, and the height of even odds
    "probability": ("μ = g(z)", (-0.03, 1.03), 0.5),
    "odds": ("μ / (1 − μ) = exp(z)", (-0.3, 10.3), 1),
    "log-odds": ("z = wx + b", (-6.3, 6.3), 0),
}


@explorer
def odds(x: float = 0, w: float = 0.7, b: float = 0) -> Scene:
    """See what one more unit of x does to the probability, the odds and the log-odds."""
    return Odds()


def three_scales(p: Params, x: Array) -> Array:
    """Rows of probability, odds and log-odds."""
    z = p.w * x + p.b
    return np.array([sigmoid(z), np.exp(z), z])


def before_and_after(p: Params) -> Array:
    """Each scale at x and at x + 1, (3, 2)."""
    return three_scales(p, np.array([p.x, p.x + 1.0]))


class Odds(Scene):
    x = Slider("feature x", -4, 4, 0.1)
    w = Slider("weight w", -2, 2, 0.05)
    b = Slider("intercept b", -3, 3, 0.1)

    presets = {
        "From even odds": {"x": 0},
        "Already likely": {"x": 2},
        "A long shot": {"x": -4},
        "Negative weight": {"w": -0.7, "x": -1},
        "Zero weight": {"w": 0, "b": 1},
    }

    def plot(self, p: Params, figure: Sheet) -> None:
        x = np.linspace(*X_LIMITS, 160)
        curves, steps = np.minimum(three_scales(p, x), 100), np.minimum(before_and_after(p), 100)
        panels = figure.panels(1, 1, 1, gap=0.66)
        for ax, name, curve, (before, after) in zip(panels, SCALES, curves, steps, strict=True):
            formula, limits, even = SCALES[name]
            ax.set(xlim=X_LIMITS, ylim=limits, xlabel="x", ylabel=formula, title=name.capitalize())
            ax.dot(p.x, before, label="at x")
            ax.dot(p.x + 1, after, markersize=6.5, label="at x + 1", **HOLLOW)
            ax.axhline(even, color=FAINT, linewidth=2, label="even odds")
            ax.plot(x, curve, style="current")
            ax.plot([p.x, p.x + 1, p.x + 1], [before, before, after], color=GREY, linewidth=1.2)
            ax.handle(f"x on the {name} curve", p.x, before, "x")

    def numbers(self, p: Params) -> dict[str, str]:
        styles = (fixed, significant, lambda z: fixed(z, 2))
        return {
            name: " → ".join(map(style, values))
            for name, style, values in zip(SCALES, styles, before_and_after(p), strict=True)
        }

    def describe(self, p: Params) -> str:
        if p.w == 0:
            return "With w = 0 the feature says nothing: this is one coin, whose log-odds are b."
        (before, after), *_ = before_and_after(p)
        return (
            f"One more unit of x adds {short(p.w)} to the log-odds and multiplies the odds by "
            f"{significant(math.exp(p.w))}, wherever it starts. The probability "
            f"{'rises' if p.w > 0 else 'falls'} by {significant(abs(after - before))} here, "
            "and by other amounts elsewhere."
        )
