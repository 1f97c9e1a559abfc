"""The rows of W as arrows, and the regions and probabilities that follow from them."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import ipywidgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from ...drawing.axes import label, legend, panels
from ...drawing.classes import region
from ...drawing.curves import curve, dot
from ...drawing.style import CLASS_COLORS, FAINT
from ...drawing.text import short
from ...models.checks import Array
from ...models.softmax import softmax
from ...widgets.controls import choice, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, Scene
from .regions import ShadedRegions, sure_keys
from .three_classes import NAMES, ClassBars, as_tuples, listed, winner

INTERCEPTS = ("intercept_a", "intercept_b", "intercept_c")
WEIGHT_VIEW, X_VIEW, LARGEST = 4.6, 3, 1000


def softmax_weights(
    weights: Sequence[Sequence[float]] = ((-2, 1), (2, 1), (0, -2)),
    intercepts: Sequence[float] = (0, 0, 0),
    *,
    x: Sequence[float] = (0.3, 0.5),
    shift_1: float = 0,
    shift_2: float = 0,
    pinned: str = "none",
) -> Explorer:
    """Drag the three rows of W, one at a time or all at once, and see what changes at `x`.

    The vector (`shift_1`, `shift_2`) is added to every row. If `pinned` is "A", "B" or "C", that
    class's row and intercept are subtracted from those of every class.
    """
    return Explorer(
        SoftmaxWeights(),
        softmax_weights,
        weights=weights,
        intercepts=intercepts,
        x=x,
        shift_1=shift_1,
        shift_2=shift_2,
        pinned=pinned,
    )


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
    return {"weights": weights}


def move_all(p: Params, w1: float, w2: float) -> Changes:
    centre = np.mean(p.weights, axis=0)
    return {"shift_1": w1 - centre[0], "shift_2": w2 - centre[1]}


def arrow_outline(tip: Array) -> Array:
    """An arrow from the origin that stops just short of the marker at `tip`.

    The unit of length is half the width of the axes.
    """
    length = float(np.hypot(*tip))
    end = max(length - 0.048, 0)
    neck = max(end - 0.11, 0)
    along, across = [0, neck, neck, end, neck, neck, 0], [-1, -1, -3.5, 0, 3.5, 1, 1]
    cos, sin = tip / (length or 1)
    outline = np.column_stack([along, np.multiply(across, 0.12 * (end - neck))])
    return outline @ [[cos, sin], [-sin, cos]]


class SoftmaxWeights(Scene):
    presets = {
        "Rows sum to zero": {},
        "Shift every row": {"shift_1": 2, "shift_2": 1.5},
        "Pin C to zero": {"pinned": "C"},
        "Double every row": {"weights": ((-4, 2), (4, 2), (0, -4))},
        "Raise one intercept": {"intercepts": (0, 0, 2)},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        either = (-2 * LARGEST, 2 * LARGEST)
        return {
            "shift_1": slider("shift all w₁", -2.5, 2.5, 0.05, limits=either),
            "shift_2": slider("shift all w₂", -2.5, 2.5, 0.05, limits=either),
            "pinned": choice("pin to zero", ["none", *NAMES]),
            **{
                key: slider(f"intercept {name}", -4, 4, 0.1, limits=either)
                for key, name in zip(INTERCEPTS, NAMES, strict=True)
            },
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
                intercepts[k] = changes.pop(key) - common_row(p | changes)[0]
                changes["intercepts"] = as_tuples("intercepts", intercepts, (3,), LARGEST)
        return changes

    def setup(self, figure: Figure) -> None:
        # These widths are in inches, and make the first two panels square.
        self.rows, self.plane, chances = panels(figure, (2.32, 2.32, 1.18), top=0.6, gap=0.7)
        label(self.rows, "w₁", "w₂", "The rows of W")
        label(self.plane, "x₁", "x₂", "The predicted class")
        label(chances, "class", "probability", "At x")
        self.plane.set(xlim=(-X_VIEW, X_VIEW), ylim=(-X_VIEW, X_VIEW))
        chances.set_ylim(0, 1)
        self.rows.axhline(0, color=FAINT, linewidth=0.8)
        self.rows.axvline(0, color=FAINT, linewidth=0.8)

        self.differences = curve(self.rows, "truth", linewidth=1.2, zorder=0.5)
        self.arrows = [Polygon([(0, 0)], color=c, lw=0, animated=True) for c in CLASS_COLORS[:3]]
        for arrow in self.arrows:
            self.rows.add_artist(arrow)
        self.tips = [
            curve(self.rows, f"class {k}", markersize=8, zorder=4, clip_on=False) for k in range(3)
        ]
        self.centre = dot(self.rows, "current", marker="P", markersize=9)
        self.regions = ShadedRegions(self.plane)
        self.badges = [curve(self.plane, f"class {k}", markersize=8) for k in range(3)]
        self.point = dot(self.plane, "current")
        self.bars = ClassBars(chances)
        classes = dict(zip(NAMES, self.tips, strict=True))
        legend(figure, {**classes, "all rows": self.centre, "point x": self.point, **sure_keys()})

    def draw(self, p: Params) -> None:
        W = shown_weights(p)
        reach = WEIGHT_VIEW
        while np.abs(W[:, 1:]).max() > 1.02 * reach:  # a pin or a shift can carry a tip far out
            reach *= 2
        if self.changed("reach", reach):
            self.rows.set(xlim=(-reach, reach), ylim=(-reach, reach))
        view = X_VIEW * np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])
        for k, row in enumerate(W[:, 1:]):
            self.arrows[k].set_xy(arrow_outline(row / reach) * reach)
            self.tips[k].set_data(*row[:, None])
            corners = region(W, k, 0.9 * view)
            self.badges[k].set_data(*(corners.mean(axis=0)[:, None] if len(corners) else ([], [])))
        self.differences.set_data(*W[[0, 1, 2, 0], 1:].T)
        self.centre.set_data(*(W[:, 1:].mean(axis=0)[:, None] if p.pinned == "none" else ([], [])))
        self.regions.set_weights(W)
        self.point.set_data([p.x[0]], [p.x[1]])
        self.point.set_clip_on(max(map(abs, p.x)) > X_VIEW)
        self.bars.set_heights(softmax(W @ [1, *p.x]))

    def handles(self, p: Params) -> list[Handle]:
        rows = shown_weights(p)[:, 1:]
        handles = [
            Handle(f"row {name}", self.rows, w1, w2, functools.partial(move_row, p, k))
            for k, (name, (w1, w2)) in enumerate(zip(NAMES, rows, strict=True))
            if name != p.pinned
        ]
        if p.pinned == "none":
            w1, w2 = rows.mean(axis=0)
            handles.append(Handle("all rows", self.rows, w1, w2, functools.partial(move_all, p)))
        return [*handles, Handle("point x", self.plane, p.x[0], p.x[1], lambda *x: {"x": x})]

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
