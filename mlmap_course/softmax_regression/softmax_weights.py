"""The rows of W as arrows, and the regions and probabilities that follow from them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from mlmap_core import Choice, Scene, Slider, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import CLASS_COLORS, FAINT
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_core.models.softmax import softmax
from mlmap_course.shared.classes import corners_of, region
from mlmap_course.shared.shaded_regions import shade_keys, shaded_regions

from .three_classes import NAMES, as_tuples, class_bars, listed, winner

INTERCEPTS = ("intercept_a", "intercept_b", "intercept_c")
WEIGHT_VIEW, X_VIEW, LARGEST = 4.6, (-3, 3), 1000
DIFFERENCES = (-2 * LARGEST, 2 * LARGEST)


@explorer
def softmax_weights(
    weights: Sequence[Sequence[float]] = ((-2, 1), (2, 1), (0, -2)),
    intercepts: Sequence[float] = (0, 0, 0),
    *,
    x: Sequence[float] = (0.3, 0.5),
    shift_1: float = 0,
    shift_2: float = 0,
    pinned: str = "none",
) -> Scene:
    """Drag the three rows of W, one at a time or all at once, and see what changes at `x`.

    The vector (`shift_1`, `shift_2`) is added to every row. If `pinned` is "A", "B" or "C", that
    class's row and intercept are subtracted from those of every class.
    """
    return SoftmaxWeights()


def common_row(p: Params) -> Array:
    """What the shift or the pin adds to every row: an intercept and two weights."""
    if p.pinned == "none":
        return np.array([0, p.shift_1, p.shift_2])
    k = NAMES.index(p.pinned)
    return -np.array([p.intercepts[k], *p.weights[k]])


def shown_weights(p: Params) -> Array:
    """(3, 3), with the intercepts in the first column."""
    return np.column_stack([p.intercepts, p.weights]) + common_row(p)


def move_row(p: Params, k: int, w1: float, w2: float) -> Changes:
    weights = np.array(p.weights)
    weights[k] = np.array([w1, w2]) - common_row(p)[1:]
    return {"weights": weights.clip(-LARGEST, LARGEST)}


def move_all(p: Params, w1: float, w2: float) -> Changes:
    centre = np.mean(p.weights, axis=0)
    return {"shift_1": w1 - centre[0], "shift_2": w2 - centre[1]}


class SoftmaxWeights(Scene):
    shift_1 = Slider("shift across", -2.5, 2.5, 0.05, limits=DIFFERENCES)
    shift_2 = Slider("shift upwards", -2.5, 2.5, 0.05, limits=DIFFERENCES)
    pinned = Choice("pin to zero", ["none", *NAMES])
    intercept_a, intercept_b, intercept_c = (
        Slider(f"intercept {name}", -4, 4, 0.1, limits=DIFFERENCES) for name in NAMES
    )

    presets = {
        "Rows sum to zero": {},
        "Shift every row": {"shift_1": 2, "shift_2": 1.5},
        "Pin C to zero": {"pinned": "C"},
        "Double every row": {"weights": ((-4, 2), (4, 2), (0, -4))},
        "Raise one intercept": {"intercepts": (0, 0, 2)},
    }

    def disabled(self, p: Params) -> list[str]:
        if p.pinned == "none":
            return []
        return ["shift_1", "shift_2", INTERCEPTS[NAMES.index(p.pinned)]]

    def derived(self, p: Params) -> Changes:
        return dict(zip(INTERCEPTS, shown_weights(p)[:, 0].round(10).tolist(), strict=True))

    def translate(self, p: Params, changes: Changes) -> Changes:
        changes = dict(changes)
        for name, shape in [("weights", (3, 2)), ("intercepts", (3,)), ("x", (2,))]:
            if name in changes:
                changes[name] = as_tuples(name, changes[name], shape, LARGEST)
        for k, key in enumerate(INTERCEPTS):
            if key in changes:
                intercepts = list((p | changes).intercepts)
                intercepts[k] = changes.pop(key) - float(common_row(p | changes)[0])
                changes["intercepts"] = as_tuples("intercepts", intercepts, (3,), LARGEST)
        return changes

    def plot(self, p: Params, figure: Sheet) -> None:
        rows, plane, chances = figure.panels(2.32, 2.32, 1.18, gap=0.7)
        W = shown_weights(p)
        self._plot_rows(p, rows, W[:, 1:])

        # Both panels are square, so that a right angle between them looks like one.
        plane.set(xlim=X_VIEW, ylim=X_VIEW, box_aspect=1)
        plane.set(xlabel="x₁", ylabel="x₂", title="The predicted class")
        # A shift or a pin changes no region. Leaving them out spares sending the same ones again.
        unshifted = np.column_stack([p.intercepts, p.weights])
        inside = corners_of(plane, -0.05)
        shaded_regions(plane, unshifted)
        for k in range(3):
            if len(corners := region(unshifted, k, inside)):
                plane.plot(*corners.mean(axis=0), style=f"class {k}", markersize=8)
        plane.dot(*p.x, label="point x", clip_on=max(map(abs, p.x)) > X_VIEW[1])
        plane.handle("point x", p.x[0], p.x[1], lambda *x: {"x": x})
        shade_keys(plane)

        chances.set(ylim=(0, 1), ylabel="probability", title="At x")
        class_bars(chances, softmax(W @ [1, *p.x]))

    def _plot_rows(self, p: Params, ax: Panel, tips: Array) -> None:
        reach = WEIGHT_VIEW
        while np.abs(tips).max() > 1.02 * reach:  # a pin or a shift can carry a tip far out
            reach *= 2
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), box_aspect=1)
        ax.set(xlabel="weight of x₁", ylabel="weight of x₂", title="The rows of W")
        ax.axhline(0, color=FAINT, linewidth=0.8, zorder=0)
        ax.axvline(0, color=FAINT, linewidth=0.8, zorder=0)
        ax.plot(*tips[[0, 1, 2, 0]].T, style="truth", linewidth=1.2, zorder=0.5)
        for k, (name, (w1, w2)) in enumerate(zip(NAMES, tips, strict=True)):
            ax.arrows((0, 0), (w1, w2), short=4, color=CLASS_COLORS[k])
            ax.plot(w1, w2, style=f"class {k}", markersize=8, zorder=4, clip_on=False, label=name)
            if name != p.pinned:
                ax.handle(f"row {name}", w1, w2, partial(move_row, p, k))
        centre = tips.mean(axis=0)
        ax.dot(
            *centre if p.pinned == "none" else ([], []), marker="P", markersize=9, label="all rows"
        )
        if p.pinned == "none":
            ax.handle("all rows", centre[0], centre[1], partial(move_all, p))

    def numbers(self, p: Params) -> dict[str, str]:
        scores = shown_weights(p) @ [1, *p.x]
        return {
            "x": listed(p.x, 2),
            "scores": listed(scores, 2),
            "probabilities": listed(softmax(scores), 3),
        }

    def describe(self, p: Params) -> str:
        verdict = f"At x, {winner(softmax(shown_weights(p) @ [1, *p.x]))}."
        if p.pinned != "none":
            return (
                f"{verdict} Row {p.pinned} is subtracted from every row, so its score is 0 and "
                f"the others are log-odds against {p.pinned}. No probability changes."
            )
        if p.shift_1 or p.shift_2:
            return (
                f"{verdict} Adding ({short(p.shift_1)}, {short(p.shift_2)}) to every row adds one "
                "number to all three scores. No probability changes."
            )
        return f"{verdict} Each border is at right angles to the dotted line between two tips."
