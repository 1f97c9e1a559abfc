"""One logistic model on three scales: probability, odds and log-odds."""

from __future__ import annotations

import math

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...drawing.axes import label, legend, panels
from ...drawing.curves import curve, dot
from ...drawing.style import FAINT, GREY
from ...drawing.text import fixed, short, significant
from ...models.checks import Array
from ...models.logistic import sigmoid
from ...widgets.controls import slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Handle, Scene
from ..linked import HOLLOW

X_LIMITS = (-4.3, 5.3)
SCALES = {  # name: formula, limits
    "probability": ("μ = g(z)", (-0.03, 1.03)),
    "odds": ("μ / (1 − μ) = exp(z)", (-0.3, 10.3)),
    "log-odds": ("z = wx + b", (-6.3, 6.3)),
}


def odds(x: float = 0, w: float = 0.7, b: float = 0) -> Explorer:
    """See what one more unit of x does to the probability, the odds and the log-odds."""
    return Explorer(Odds(), odds, x=x, w=w, b=b)


def three_scales(z: Array) -> Array:
    """Rows of probability, odds and log-odds."""
    return np.array([sigmoid(z), np.exp(z), z])


def before_and_after(p: Params) -> Array:
    """Each scale at x and at x + 1, (3, 2)."""
    return three_scales(p.w * np.array([p.x, p.x + 1.0]) + p.b)


class Odds(Scene):
    presets = {
        "From even odds": {"x": 0},
        "Already likely": {"x": 2},
        "A long shot": {"x": -4},
        "Negative weight": {"w": -0.7, "x": -1},
        "Zero weight": {"w": 0, "b": 1},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "x": slider("feature x", -4, 4, 0.1),
            "w": slider("weight w", -2, 2, 0.05),
            "b": slider("intercept b", -3, 3, 0.1),
        }

    def setup(self, figure: Figure) -> None:
        self.axes = panels(figure, (1, 1, 1), top=0.6, gap=0.66)
        even = three_scales(np.zeros(1)).ravel()
        for ax, (name, (formula, limits)), level in zip(
            self.axes, SCALES.items(), even, strict=True
        ):
            ax.set(xlim=X_LIMITS, ylim=limits)
            label(ax, "x", formula, name.capitalize())
            even_line = ax.axhline(level, color=FAINT, linewidth=2)
        self.curves = [curve(ax, "current") for ax in self.axes]
        self.stairs = [curve(ax, "current", color=GREY, linewidth=1.2) for ax in self.axes]
        self.here = [dot(ax, "current") for ax in self.axes]
        self.next = [dot(ax, "current", markersize=6.5, **HOLLOW) for ax in self.axes]
        legend(figure, {"at x": self.here[0], "at x + 1": self.next[0], "even odds": even_line})

    def draw(self, p: Params) -> None:
        x = np.linspace(*X_LIMITS, 160)
        heights = np.minimum(three_scales(p.w * x + p.b), 100)
        for k, (before, after) in enumerate(np.minimum(before_and_after(p), 100)):
            self.curves[k].set_data(x, heights[k])
            self.stairs[k].set_data([p.x, p.x + 1, p.x + 1], [before, before, after])
            self.here[k].set_data([p.x], [before])
            self.next[k].set_data([p.x + 1], [after])

    def handles(self, p: Params) -> list[Handle]:
        return [
            Handle(f"x on the {name} curve", ax, p.x, height, lambda x, _: {"x": x}, along="x")
            for name, ax, (height, _) in zip(SCALES, self.axes, before_and_after(p), strict=True)
        ]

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
