"""Three scores, their softmax, and the point in the triangle that it is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from mlmap_core import Checkbox, Scene, Slider, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import GREY
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_core.models.logistic import sigmoid
from mlmap_core.models.softmax import softmax
from mlmap_course.shared import simplex
from mlmap_course.shared.wording import fixed

from .three_classes import NAMES, as_tuples, class_bars, listed, winner

SCORES = ("score_a", "score_b", "score_c")
LARGEST = 1000
SCALES = np.append(0, np.geomspace(0.01, 1000, 120))


@explorer
def softmax_scores(
    scores: Sequence[float] = (2, 1, -1),
    *,
    shift: float = 0,
    scale: float = 1,
    sigmoids: bool = False,
) -> Scene:
    """Turn z = scale · scores + shift into three probabilities, and a point in the triangle.

    With `sigmoids`, also mark what a separate sigmoid of each score would give.
    """
    return SoftmaxScores()


def shown_scores(p: Params) -> Array:
    return p.scale * np.array(p.scores) + p.shift


def move_score(p: Params, k: int, _: float, z: float) -> Changes:
    return {SCORES[k]: (z - p.shift) / p.scale}


def move_point(p: Params, x: float, y: float) -> Changes:
    """Of all the scores that give this point, those whose highest and lowest are opposite."""
    z = np.log(simplex.to_probabilities(x, y, least=0.002))
    return dict(zip(SCORES, ((z - (z.max() + z.min()) / 2) / p.scale).tolist(), strict=True))


class SoftmaxScores(Scene):
    shift = Slider("shift all", -3, 3, 0.1, limits=(-LARGEST, LARGEST))
    scale = Slider("scale all", 0, 5, 0.05, limits=(0, LARGEST))
    sigmoids = Checkbox("show sigmoids")
    score_a, score_b, score_c = (
        Slider(f"score {name}", -3, 3, 0.05, limits=(-LARGEST, LARGEST), only_if="scale")
        for name in NAMES
    )

    presets = {
        "A leads": {},
        "Add 3 to every score": {"shift": 3},
        "Double every score": {"scale": 2},
        "Nearly the argmax": {"scale": 5},
        "Equal scores": {"scores": (2, 2, 2)},
        "Separate sigmoids": {"sigmoids": True},
    }

    def derived(self, p: Params) -> Changes:
        return dict(zip(SCORES, p.scores, strict=True))

    def translate(self, p: Params, changes: Changes) -> Changes:
        changes = dict(changes)
        before = as_tuples("scores", changes.get("scores", p.scores), (3,), LARGEST)
        after = [changes.pop(key, score) for key, score in zip(SCORES, before, strict=True)]
        return changes | {"scores": tuple(map(float, after))}

    def plot(self, p: Params, figure: Sheet) -> None:
        scores, chances, triangle = figure.panels(1, 1, 1.6, left=0.72, gap=0.66)
        z = shown_scores(p)
        reach = 1.08 * 6 * max(1, math.ceil(np.abs(z).max() / 6))
        scores.set(ylim=(-reach, reach), ylabel="z", title="Scores")
        class_bars(scores, z)
        scores.axhline(0, color=GREY, linewidth=0.8)
        scores.dot(range(3), z, markersize=6)

        chances.set(ylim=(0, 1), ylabel="probability", title="softmax(z)")
        class_bars(chances, softmax(z))
        if p.sigmoids:
            dash = {"style": "current", "linestyle": "none", "marker": "_", "ms": 18, "mew": 2}
            chances.plot(range(3), sigmoid(z), label="a sigmoid of each score", **dash)

        triangle.set(title="The simplex")
        simplex.simplex(triangle, NAMES)
        path = simplex.to_position(softmax(np.outer(SCALES, p.scores)))
        triangle.plot(*path.T, style="truth", label="path of the point as the scale grows")
        x, y = simplex.to_position(softmax(z))
        triangle.dot(x, y)
        if p.scale:
            for k, name in enumerate(NAMES):
                scores.handle(f"score {name}", k, z[k], partial(move_score, p, k), along="y")
            triangle.handle("point", x, y, partial(move_point, p))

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
