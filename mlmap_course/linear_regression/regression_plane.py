"""With two features the fit is a plane. Which way does its weight vector point?"""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from mlmap_core import Checkbox, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import GREY, INK, VERMILION
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array, finite
from mlmap_core.models.linear import least_squares
from mlmap_core.models.objective import with_ones
from mlmap_course.shared import regression_toys as toys
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.supplied import Sample, supplied
from mlmap_course.shared.wording import significant

from .plane_view import FLATTENING, SQUARE, bands, camera, lifted, projection

TOY_DIRECTION = 25  # of the true w, in degrees from the x₁ axis
ARROWS = {"A": 180, "B": 90, "C": 0, "D": -55}  # in degrees from w
SHADES = LinearSegmentedColormap.from_list("height", ["white", "#fbdcc0", VERMILION])
LEVELS = np.r_[-1e9, np.arange(-9, 10) / 7, 1e9]
LEVEL_LINE: dict[str, Any] = {"edgecolor": "#a8663a", "linewidth": 0.6}
MOST_STEMS = 100


@explorer(data=["X", "y"])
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
) -> Scene:
    """See the least-squares plane from the side and from above, and pick out w among four arrows.

    `turn` and `tilt` move the camera. `rotation` and `steepness` change the toy data; or give your
    own `X` (two columns) and `y`. `probe` is a point of the map, each coordinate from 0 to 1.
    """
    return RegressionPlane(supplied(X, y, features=2))


def move_probe(x: float, y: float) -> Changes:
    return {"probe": (round((x + 1) / 2, 3), round((y + 1) / 2, 3))}


class RegressionPlane(Scene):
    turn = Slider("turn view", 0, 90, 1)
    tilt = Slider("tilt view", 0, 90, 1)
    rotation: Slider | None = Slider("rotate data", -180, 180, 5)
    steepness: Slider | None = Slider("steepness", 0.3, 1.8, 0.1)
    show_w = Checkbox("Show w")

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
            self.rotation = self.steepness = None
            self.presets = {name: self.presets[name] for name in ("From above", "The answer")}
        self.map_axes = self._map_axis(0) | self._map_axis(1)

    def _map_axis(self, j: int) -> dict[str, Any]:
        """The map is drawn in the units of the box, and labelled in those of the data."""
        side, symbol, centre, half = "xy"[j], ("x₁", "x₂")[j], self.centre[j], self.half[j]
        name = self.own.feature_names[j] if self.own else symbol
        ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(centre - half, centre + half)
        return {
            f"{side}lim": (-1, 1),
            f"{side}label": symbol if name == symbol else f"{symbol}: {name}",
            f"{side}ticks": (ticks - centre) / half,
            f"{side}ticklabels": [short(tick) for tick in ticks],
        }

    def buttons(self) -> dict[str, Any]:
        return {} if self.own else {"New sample": next_seed}

    def translate(self, p: Params, changes: Changes) -> Changes:
        if "probe" not in changes:
            return changes
        probe = finite("probe", changes["probe"], ndim=1)
        if len(probe) != 2 or probe.min() < 0 or probe.max() > 1:
            raise ValueError(f"probe must be two numbers from 0 to 1, not {changes['probe']!r}.")
        return {**changes, "probe": tuple(probe.tolist())}

    @cached
    def fit(self, p: Params) -> tuple[Array, Array]:
        """The points (n, 3) and the fitted weights, both in the units of the box."""
        angle = np.radians(TOY_DIRECTION + p.rotation)
        truth = p.steepness * np.array([np.cos(angle), np.sin(angle)])
        sample = self.own or toys.plane(truth, p.seed)
        points = (np.column_stack([sample.X, sample.y]) - self.centre) / self.half
        return points, least_squares(with_ones(points[:, :2]), points[:, 2])

    @cached
    def shaded_bands(self, p: Params) -> tuple[Array, list[Any]]:
        """The outline of each band on the floor, and its colour."""
        outlines, lows = bands(self.fit(p)[1], LEVELS)
        return outlines, [tuple(color) for color in SHADES(0.54 + lows / 2)[:, :3].tolist()]

    def plot(self, p: Params, figure: Sheet) -> None:
        space, floor = figure.panels(4.45, 2.56, left=0.05, top=0.36, gap=0.78)
        probe = 2 * np.array(p.probe) - 1
        self._plot_space(p, space, probe)
        floor.set(**self.map_axes, box_aspect=1)
        for outline, color in zip(*self.shaded_bands(p), strict=True):
            floor.fill(*outline.T, facecolor=color, **LEVEL_LINE)
        floor.fill([], [], facecolor=SHADES(0.2), label="low prediction", **LEVEL_LINE)
        floor.fill([], [], facecolor=SHADES(0.8), label="high prediction", **LEVEL_LINE)
        self._plot_arrows(p, floor)
        floor.dot(*probe, clip_on=False, label="probe")
        floor.handle("probe", probe[0], probe[1], move_probe)

    def _plot_space(self, p: Params, ax: Panel, probe: Array) -> None:
        ax.set(axis=False, xlim=(-1.42, 1.42), ylim=(-1, 1), aspect="equal")
        (points, w), view = self.fit(p), camera(p.turn, p.tilt)
        screen = projection(view)
        floor, top = lifted(SQUARE, np.array([-1, 0, 0])), np.array([-1, 1, 1])
        frame = np.array([floor[3], *floor, top]) @ screen
        ax.plot(*frame.T, color=GREY, linewidth=0.8, zorder=1)
        beside = np.array([[0, -1.2, -1], [-1.2, 0, -1], top]) @ screen
        beside += np.array([[0, -0.08], [0, -0.08], [-0.08, 0]]) * view[1, 2]
        for name, (x, y) in zip(("x₁", "x₂", "y" if p.tilt < 70 else ""), beside, strict=True):
            ax.text(x, y, name, ha="center", va="center", zorder=6)

        outlines, colors = self.shaded_bands(p)
        for outline, color in zip(lifted(outlines, w) @ screen, colors, strict=True):
            ax.fill(*outline.T, facecolor=color, alpha=0.72, zorder=3, **LEVEL_LINE)
        feet = lifted(points[:, :2], w)
        seen_from_above = view[2] @ np.r_[-FLATTENING * w[1:], 1] >= 0
        in_front = (points[:, 2] > feet[:, 2]) == seen_from_above
        for chosen, zorder in [(~in_front, 2), (in_front, 4)]:
            stems = np.stack([points, feet], axis=1)[chosen] @ screen
            if len(points) <= MOST_STEMS:
                ax.strokes(stems, color=GREY, linewidth=0.7, zorder=zorder)
            size = 2 if self.own else 4
            ax.plot(*stems[:, 0].T, style="data", markersize=size, zorder=zorder, label="data")
        pole = np.array([[*probe, -1], lifted(probe[None], w)[0]]) @ screen
        ax.plot(*pole.T, style="current", linewidth=1, zorder=5)
        ax.dot(*pole[1], markersize=7)

    def _plot_arrows(self, p: Params, ax: Panel) -> None:
        w = self.fit(p)[1][1:]
        if np.abs(w).max() <= 1e-12:
            return
        for letter, turn in ARROWS.items():
            angle, length = np.arctan2(w[1], w[0]) + np.radians(turn), 0.62
            if p.show_w and not turn and not self.own:  # the toy features share a unit
                length = np.hypot(*w) * self.half[2] / self.half[0] ** 2
            way = np.array([np.cos(angle), np.sin(angle)])
            color = "#22222240" if p.show_w and turn else INK
            ax.arrows((0, 0), length * way, width=2.8, color=color)
            x, y = (length + 0.13) * way
            look = {"ha": "center", "va": "center", "fontsize": 12, "fontweight": "bold"}
            ax.text(x, y, letter, color=color, zorder=6, **look)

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
                "The map shows the fitted plane from above, with level lines. One of the arrows "
                "has the direction of w."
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
