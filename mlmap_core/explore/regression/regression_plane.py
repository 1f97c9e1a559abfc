"""With two features the fit is a plane. Which way does its weight vector point?"""

from __future__ import annotations

from typing import Any

import ipywidgets
import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ...datasets import regression_toys as toys
from ...datasets.supplied import Sample, supplied
from ...drawing.axes import label, legend, panels
from ...drawing.curves import curve, dot
from ...drawing.style import GREY, INK, VERMILION
from ...drawing.text import plain, short, significant
from ...models.checks import Array, finite
from ...models.linear import least_squares
from ...widgets.controls import checkbox, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, Scene, cached, next_seed
from .lettering import lettering
from .plane_view import FLATTENING, SQUARE, arrows, bands, camera, lifted, projection
from .strokes import strokes

TOY_DIRECTION = 25  # of the true w, in degrees from the x₁ axis
ARROWS = {"A": 180, "B": 90, "C": 0, "D": -55}  # in degrees from w
SHADES = LinearSegmentedColormap.from_list("height", ["white", "#fbdcc0", VERMILION])
LEVELS = np.r_[-1e9, np.arange(-9, 10) / 7, 1e9]
MOST_STEMS = 100


def regression_plane(
    X: Any = None,
    y: Any = None,
    *,
    turn: float = 25,
    tilt: float = 20,
    rotation: float = 0,
    steepness: float = 1.5,
    probe: tuple[float, float] = (0.85, 0.1),
    show_w: bool = False,
    seed: int = 0,
) -> Explorer:
    """See the least-squares plane from the side and from above, and pick out w among four arrows.

    `turn` and `tilt` move the camera. `rotation` and `steepness` change the toy data; or give your
    own `X` (two columns) and `y`. `probe` is a point of the map, each coordinate from 0 to 1.
    """
    return Explorer(
        RegressionPlane(supplied(X, y, features=2)),
        regression_plane,
        turn=turn,
        tilt=tilt,
        rotation=rotation,
        steepness=steepness,
        probe=probe,
        show_w=show_w,
        seed=seed,
    )


class RegressionPlane(Scene):
    presets = {
        "From above": {"turn": 0, "tilt": 90},
        "Edge on": {"turn": 3, "tilt": 0, "rotation": -25},
        "Gentle slope": {"steepness": 0.6},
        "Facing another way": {"rotation": 110},
        "The answer": {"show_w": True},
    }

    def __init__(self, own: Sample | None) -> None:
        # The box that is drawn has this centre and these half-widths, for x₁, x₂ and y.
        self.own, self.centre, self.half = own, np.zeros(3), np.array([2.7, 2.7, 7])
        if own:
            table = np.column_stack([own.X, own.y])
            self.centre = (table.max(axis=0) + table.min(axis=0)) / 2
            ranges = np.ptp(table, axis=0)
            self.half = np.where(ranges, ranges, 1) * [0.54, 0.54, 0.7]
            self._data_arguments = {"X": "X", "y": "y"}
            self.presets = {name: self.presets[name] for name in ("From above", "The answer")}

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        view = {"turn": slider("turn view", 0, 90, 1), "tilt": slider("tilt view", 0, 90, 1)}
        toy = {
            "rotation": slider("rotate data", -180, 180, 5),
            "steepness": slider("steepness", 0.3, 1.8, 0.1),
        }
        return view | ({} if self.own else toy) | {"show_w": checkbox("Show w")}

    def buttons(self) -> dict[str, Any]:
        return {} if self.own else {"New sample": next_seed}

    def translate(self, p: Params, changes: Changes) -> Changes:
        if "probe" not in changes:
            return changes
        probe = finite("probe", changes["probe"], ndim=1)
        if len(probe) != 2 or probe.min() < 0 or probe.max() > 1:
            raise ValueError(f"probe must be two numbers from 0 to 1, not {changes['probe']!r}.")
        return {**changes, "probe": tuple(probe.tolist())}

    @cached("rotation", "steepness", "seed")
    def fit(self, p: Params) -> tuple[Array, Array]:
        """The points (n, 3) and the fitted weights, both in the units of the box."""
        angle = np.radians(TOY_DIRECTION + p.rotation)
        truth = p.steepness * np.array([np.cos(angle), np.sin(angle)])
        sample = self.own or toys.plane(truth, p.seed)
        points = (np.column_stack([sample.X, sample.y]) - self.centre) / self.half
        design = np.column_stack([np.ones(len(points)), points[:, :2]])
        return points, least_squares(design, points[:, 2])

    def setup(self, figure: Figure) -> None:
        self.space, self.map = panels(figure, (4.45, 2.56), left=0.05, gap=0.78)
        self.space.set(position=(0.01, 0, 0.55, 0.91), xlim=(-1.42, 1.42), ylim=(-1, 1))
        self.space.set_axis_off()
        self.map.set(xlim=(-1, 1), ylim=(-1, 1))
        names = self.own.feature_names if self.own else ("x₁", "x₂")
        pairs = zip(("x₁", "x₂"), names, strict=True)
        label(self.map, *(x if name == x else plain(f"{x}: {name}", 28) for x, name in pairs))
        for axis, centre, half in zip(
            (self.map.xaxis, self.map.yaxis), self.centre, self.half, strict=False
        ):
            ticks = np.array(
                MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(centre - half, centre + half)
            )
            ticks = ticks[np.abs(ticks - centre) <= half]
            axis.set_ticks((ticks - centre) / half, [short(tick) for tick in ticks])

        look: dict[str, Any] = {"edgecolors": "#a8663a", "linewidths": 0.6, "animated": True}
        self.surface = PolyCollection([], alpha=0.72, zorder=3, **look)
        self.bands = PolyCollection([], zorder=1, **look)
        self.arrows = PolyCollection([], linewidths=0, zorder=4, animated=True)
        self.space.add_collection(self.surface)
        self.map.add_collection(self.bands)
        self.map.add_collection(self.arrows)
        self.frame = curve(self.space, "current", color=GREY, linewidth=0.8, zorder=1)
        size = 2 if self.own else 4
        self.sides = [  # behind the plane, and in front of it
            (
                curve(self.space, "current", color=GREY, linewidth=0.7, zorder=zorder),
                curve(self.space, "data", markersize=size, zorder=zorder),
            )
            for zorder in (2, 4)
        ]
        self.pole = dot(
            self.space, "current", linestyle="-", linewidth=1, markevery=[1], markersize=7
        )
        self.probe = dot(self.map, "current", clip_on=False)
        self.names = lettering(self.space, ("x₁", "x₂", "y"), size=10)
        self.letters = lettering(self.map, ARROWS, size=12, weight="bold")
        low, high = (
            Patch(facecolor=SHADES(v), edgecolor="#a8663a", linewidth=0.6) for v in (0.2, 0.8)
        )
        keys = {"data": self.sides[1][1], "low prediction": low, "high prediction": high}
        legend(figure, {**keys, "probe": self.probe})

    def draw(self, p: Params) -> None:
        points, w = self.fit(p)
        view = camera(p.turn, p.tilt)
        screen = projection(view)
        outlines, lows = bands(w, LEVELS)
        colors = SHADES(0.54 + lows / 2)
        self.bands.set(verts=outlines, facecolor=colors)
        self.surface.set(verts=lifted(outlines, w) @ screen, facecolor=colors)

        floor = lifted(SQUARE, np.array([-1, 0, 0]))
        top = np.array([-1, 1, 1])
        edges = [*np.stack([floor, np.roll(floor, 1, axis=0)], axis=1), [floor[3], top]]
        self.frame.set_data(*strokes(np.array(edges) @ screen))
        beside = np.array([[0, -1.2, -1], [-1.2, 0, -1], top]) @ screen
        beside += np.array([[0, -0.08], [0, -0.08], [-0.08, 0]]) * view[1, 2]
        self.names.set(offsets=beside, facecolor=[INK, INK, INK if p.tilt < 70 else "none"])

        feet = lifted(points[:, :2], w)
        seen_from_above = view[2] @ np.r_[-FLATTENING * w[1:], 1] >= 0
        in_front = (points[:, 2] > feet[:, 2]) == seen_from_above
        for (stems, dots), chosen in zip(self.sides, (~in_front, in_front), strict=True):
            dots.set_data(*(points[chosen] @ screen).T)
            stems.set_data(*strokes(np.stack([points, feet], axis=1)[chosen] @ screen))
            stems.set_visible(len(points) <= MOST_STEMS)
        probe = 2 * np.array(p.probe) - 1
        self.probe.set_data(*probe[:, None])
        self.pole.set_data(*(np.array([[*probe, -1], lifted(probe[None], w)[0]]) @ screen).T)
        self._draw_arrows(p, w)

    def _draw_arrows(self, p: Params, w: Array) -> None:
        angles = np.arctan2(w[2], w[1]) + np.radians(list(ARROWS.values()))
        colors = ["#22222240" if p.show_w and turn else INK for turn in ARROWS.values()]
        sloping = bool(np.abs(w[1:]).max() > 1e-12)
        lengths = np.full(len(ARROWS), 0.62)
        if p.show_w and not self.own:  # the toy features share a unit, so w can be drawn to scale
            lengths[list(ARROWS).index("C")] = np.hypot(*w[1:]) * self.half[2] / self.half[0] ** 2
        self.arrows.set(verts=arrows(angles, lengths), facecolor=colors, visible=sloping)
        places = (lengths[:, None] + 0.13) * np.column_stack([np.cos(angles), np.sin(angles)])
        self.letters.set(offsets=places, facecolor=colors, visible=sloping)

    def handles(self, p: Params) -> list[Handle]:
        def move(x: float, y: float) -> Changes:
            return {"probe": (round((x + 1) / 2, 3), round((y + 1) / 2, 3))}

        return [Handle("probe", self.map, 2 * p.probe[0] - 1, 2 * p.probe[1] - 1, move)]

    def numbers(self, p: Params) -> dict[str, str]:
        _, w = self.fit(p)
        x1, x2, y = self.centre + self.half * lifted(2 * np.array([p.probe]) - 1, w)[0]
        shown = {"probe": f"({significant(x1)}, {significant(x2)})", "prediction": significant(y)}
        if p.show_w:
            w1, w2 = w[1:] * self.half[2] / self.half[:2]
            shown["w"] = f"({significant(w1)}, {significant(w2)})"
            shown["b"] = significant(y - w1 * x1 - w2 * x2)
        return shown

    def describe(self, p: Params) -> str:
        points, w = self.fit(p)
        if np.linalg.matrix_rank(points[:, :2] - points[0, :2], tol=1e-9) < 2:
            return "The two features are collinear, so many planes fit equally well. This is one."
        if np.abs(w[1:]).max() <= 1e-12:
            return "The fitted plane is level: w is zero, and points nowhere."
        if not p.show_w:
            return (
                "Left, the fitted plane. Right, a map of it from above, with level lines. One of "
                "the arrows has the direction of w."
            )
        if self.own:
            return (
                "C points straight uphill, across the level lines. It has the direction of w once "
                "both features are scaled to the same range, as they are on this map."
            )
        return (
            "C is w, drawn to scale: straight uphill, at right angles to the level lines. The "
            "longer w is, the steeper the plane and the closer the lines."
        )
