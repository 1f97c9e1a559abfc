"""Three scores, their softmax, and the point in the triangle that it is."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...drawing import simplex
from ...drawing.axes import label, legend, panels
from ...drawing.curves import curve, dot
from ...drawing.style import GREY
from ...drawing.text import fixed, short
from ...models.checks import Array
from ...models.logistic import sigmoid
from ...models.softmax import softmax
from ...widgets.controls import checkbox, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, Scene
from .three_classes import NAMES, ClassBars, as_tuples, listed, winner

SCORES = ("score_a", "score_b", "score_c")
LARGEST = 1000
SCALES = np.append(0, np.geomspace(0.01, 1000, 120))


def softmax_scores(
    scores: Sequence[float] = (2, 1, -1),
    *,
    shift: float = 0,
    scale: float = 1,
    sigmoids: bool = False,
) -> Explorer:
    """Turn z = scale · scores + shift into three probabilities, and a point in the triangle.

    With `sigmoids`, also mark what a separate sigmoid of each score would give.
    """
    return Explorer(
        SoftmaxScores(), softmax_scores, scores=scores, shift=shift, scale=scale, sigmoids=sigmoids
    )


def shown_scores(p: Params) -> Array:
    return p.scale * np.array(p.scores) + p.shift


def move_score(p: Params, k: int, _: float, z: float) -> Changes:
    return {SCORES[k]: (z - p.shift) / p.scale}


def move_point(p: Params, x: float, y: float) -> Changes:
    """Of all the scores that give this point, those whose highest and lowest are opposite."""
    z = np.log(simplex.to_probabilities(x, y, least=0.002))
    return dict(zip(SCORES, ((z - (z.max() + z.min()) / 2) / p.scale).tolist(), strict=True))


class SoftmaxScores(Scene):
    presets = {
        "A leads": {},
        "Add 3 to every score": {"shift": 3},
        "Double every score": {"scale": 2},
        "Nearly the argmax": {"scale": 5},
        "Equal scores": {"scores": (2, 2, 2)},
        "Separate sigmoids": {"sigmoids": True},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        limits = (-LARGEST, LARGEST)
        return {
            "shift": slider("shift all", -3, 3, 0.1, limits=limits),
            "scale": slider("scale all", 0, 5, 0.05, limits=(0, LARGEST)),
            "sigmoids": checkbox("show sigmoids"),
            **{
                key: slider(f"score {name}", -3, 3, 0.05, limits=limits)
                for key, name in zip(SCORES, NAMES, strict=True)
            },
        }

    def disabled(self, p: Params) -> tuple[str, ...]:
        return () if p.scale else SCORES

    def derived(self, p: Params) -> Changes:
        return dict(zip(SCORES, p.scores, strict=True))

    def translate(self, p: Params, changes: Changes) -> Changes:
        changes = dict(changes)
        before = as_tuples("scores", changes.get("scores", p.scores), (3,), LARGEST)
        after = [changes.pop(key, score) for key, score in zip(SCORES, before, strict=True)]
        return changes | {"scores": tuple(after)}

    def setup(self, figure: Figure) -> None:
        self.figure = figure
        self.left, middle, self.triangle = panels(figure, (1, 1, 1.6), top=0.6, left=0.72, gap=0.66)
        label(self.left, "class", "z", "Scores")
        label(middle, "class", "probability", "softmax(z)")
        label(self.triangle, title="The simplex")
        middle.set_ylim(0, 1)
        self.left.axhline(0, color=GREY, linewidth=0.8)
        simplex.triangle(self.triangle, NAMES)
        self.scores, self.probabilities = ClassBars(self.left), ClassBars(middle)
        self.tips = dot(self.left, "current", markersize=6, clip_on=False)
        self.sigmoids = curve(middle, "current", linestyle="none", marker="_", markersize=18, mew=2)
        self.trail = curve(self.triangle, "truth")
        self.point = dot(self.triangle, "current")

    def draw(self, p: Params) -> None:
        z = shown_scores(p)
        reach = 6 * max(1, math.ceil(np.abs(z).max() / 6))
        if self.changed("reach", reach):
            self.left.set_ylim(-1.08 * reach, 1.08 * reach)
        if self.changed("sigmoids", p.sigmoids):
            sigmoids = {"a sigmoid of each score": self.sigmoids} if p.sigmoids else {}
            legend(self.figure, {**sigmoids, "path of the point as the scale grows": self.trail})
        self.scores.set_heights(z)
        self.tips.set_data(range(3), z)
        self.probabilities.set_heights(softmax(z))
        self.sigmoids.set_data(range(3), sigmoid(z))
        self.sigmoids.set_visible(p.sigmoids)
        self.trail.set_data(*simplex.to_position(softmax(np.outer(SCALES, p.scores))).T)
        self.point.set_data(*simplex.to_position(softmax(z))[:, None])

    def handles(self, p: Params) -> list[Handle]:
        if p.scale == 0:
            return []
        z = shown_scores(p)
        x, y = simplex.to_position(softmax(z))
        bars = [
            Handle(f"score {c}", self.left, k, z[k], functools.partial(move_score, p, k), along="y")
            for k, c in enumerate(NAMES)
        ]
        return [*bars, Handle("point", self.triangle, x, y, functools.partial(move_point, p))]

    def numbers(self, p: Params) -> dict[str, str]:
        z = shown_scores(p)
        sigmoids = {"sigmoids": listed(sigmoid(z), 3)} if p.sigmoids else {}
        return {"z": listed(z, 2), "softmax(z)": listed(softmax(z), 3), **sigmoids}

    def describe(self, p: Params) -> str:
        z = shown_scores(p)
        verdict = f"The probabilities sum to 1, and {winner(softmax(z))}."
        if p.sigmoids:
            return f"{verdict} The three separate sigmoids sum to {fixed(sigmoid(z).sum(), 2)}."
        if np.ptp(z) == 0:
            return f"{verdict} Equal scores give the centre of the triangle, whatever their size."
        if p.shift:
            return f"{verdict} Adding {short(p.shift)} to every score changes none of them."
        if p.scale != 1:
            effect = "widens" if p.scale > 1 else "narrows"
            return f"{verdict} Scaling {effect} the gaps between the scores, but keeps their order."
        return f"{verdict} The nearer the point is to a corner, the more probable that class."
