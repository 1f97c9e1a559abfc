"""Data space beside weight space: one model, seen as a fit on the left and as a dot on the right.

Nothing here knows which model it is. A subclass gives the `view`, the loss `surface` and the
current `weights`, and draws its own data and fit on `data_ax` after `super().draw(p)`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from matplotlib.figure import Figure

from ..drawing.axes import label, panels
from ..drawing.contours import Contours
from ..drawing.curves import curve, dot
from ..drawing.style import INK
from ..models.checks import Array
from ..widgets.params import Params
from ..widgets.scene import Changes, Handle, Scene

Range = tuple[float, float]
Moved = tuple[tuple[int, float, float], ...]  # (row, across, up) for each dragged point
MOST_DRAGGABLE = 60
HOLLOW = {"markerfacecolor": "white", "markeredgecolor": INK, "markeredgewidth": 1.2}


@dataclass(frozen=True)
class Window:
    """One panel's limits and labels. A change redraws the background, so keep it still."""

    x: Range
    y: Range
    x_label: str
    y_label: str
    title: str = ""


@dataclass(frozen=True, eq=False)
class Surface:
    """The loss over two weights. Contours are traced once for each Surface, so cache it."""

    loss: Callable[[Array], Array]  # from weights (m, 2) to losses (m,)
    optimum: Array | None  # None if there is none
    role: Literal["mle", "map"] = "mle"
    levels: Sequence[float] | None = None  # by default, rings that are evenly spread


class LinkedScene(Scene):
    """Both panels, the contours, the optimum, the path, and the handles of the dot and points."""

    widths: Sequence[float] = (1.15, 1)  # any further panels become `more_axes`
    left, gap = 0.62, 0.76  # inches
    grid_size = 48
    dot_label = "the weights"

    def view(self, p: Params) -> tuple[Window, Window]:
        """The data panel and the weights panel."""
        raise NotImplementedError

    def surface(self, p: Params) -> Surface:
        raise NotImplementedError

    def weights(self, p: Params) -> Array:
        """Where the dot is: across, then up."""
        raise NotImplementedError

    def move_dot(self, p: Params, across: float, up: float) -> Changes:
        """The parameters to change when the dot is dragged; or the start, if there is a path."""
        raise NotImplementedError

    def path(self, p: Params) -> Array | None:
        """The weights from the start up to now, (steps + 1, 2)."""
        return None

    def draggable_points(self, p: Params) -> Array | None:
        """Where the data points are now, (n, 2). Drags go into the parameter `moved`."""
        return None

    def point_direction(self, p: Params) -> Literal["x", "y", "xy"]:
        return "xy"

    def setup(self, figure: Figure) -> None:
        axes = panels(figure, self.widths, left=self.left, top=0.6, gap=self.gap)
        self.data_ax, self.weights_ax, *self.more_axes = axes
        ax = self.weights_ax
        self.contours = Contours(ax, color="#a8a8a8")
        self.optima = {role: dot(ax, role, markersize=10, zorder=4) for role in ("mle", "map")}
        self.trail = curve(ax, "current", linewidth=1.1, marker=".", markersize=3.5, zorder=4.5)
        self.start = dot(ax, "current", markersize=6, **HOLLOW)
        self.dot = dot(ax, "current", markersize=7, zorder=6)
        self._traced: tuple[Surface, Range, Range] | None = None

    def draw(self, p: Params) -> None:
        windows = self.view(p)
        if self.changed("windows", windows):
            for ax, window in zip((self.data_ax, self.weights_ax), windows, strict=True):
                ax.set(xlim=window.x, ylim=window.y)
                label(ax, window.x_label, window.y_label, window.title)
        surface, window = self.surface(p), windows[1]
        if self._traced != (surface, window.x, window.y):
            self._trace(surface, window)
            self._traced = surface, window.x, window.y
        for role, marker in self.optima.items():
            marker.set_visible(role == surface.role and surface.optimum is not None)
            if surface.optimum is not None:
                marker.set_data(*np.reshape(surface.optimum, (2, 1)))
        path = self.path(p)
        self.trail.set_visible(path is not None)
        self.start.set_visible(path is not None)
        if path is not None:
            self.trail.set_data(*path.T)
            self.start.set_data(*path[:1].T)
        self.dot.set_data(*np.reshape(self.weights(p), (2, 1)))

    def handles(self, p: Params) -> list[Handle]:
        path = self.path(p)
        across, up = self.weights(p) if path is None else path[0]
        dot_handle = Handle(self.dot_label, self.weights_ax, across, up, partial(self.move_dot, p))
        return [dot_handle, *self.point_handles(p)]

    def point_handles(self, p: Params) -> list[Handle]:
        points = self.draggable_points(p)
        if points is None or len(points) > MOST_DRAGGABLE:
            return []
        along = self.point_direction(p)
        return [
            Handle(
                f"point {row + 1}",
                self.data_ax,
                across,
                up,
                partial(move_point, p.moved, row),
                along=along,
                minor=True,
            )
            for row, (across, up) in enumerate(points.tolist())
        ]

    def _trace(self, surface: Surface, window: Window) -> None:
        across, up = (np.linspace(*span, self.grid_size) for span in (window.x, window.y))
        grid = np.stack(np.meshgrid(across, up), axis=-1)
        # A few rows at a time keep the memory small, however many data points there are.
        parts = np.array_split(grid.reshape(-1, 2), 4)
        heights = np.concatenate([surface.loss(part) for part in parts]).reshape(grid.shape[:2])
        levels = even_rings(heights) if surface.levels is None else surface.levels
        self.contours.set_data(across, up, heights, levels)


def even_rings(heights: Array) -> Array:
    """Levels whose rings are evenly spaced, less any too thin for the grid to trace whole."""
    shares = np.linspace(0.09, 0.95, 8) ** 2  # area goes as radius squared
    levels = np.sort(heights, axis=None)[(shares * heights.size).astype(int)]
    row, column = np.unravel_index(heights.argmin(), heights.shape)
    around_lowest = heights[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    return levels[levels > around_lowest.max()]


def move_point(moved: Moved, row: int, across: float, up: float) -> Changes:
    others = [entry for entry in moved if entry[0] != row]
    return {"moved": tuple(sorted([*others, (row, across, up)]))}


def after_moves(points: Array, moved: Moved) -> Array:
    """A copy of `points`, (n, 2), with the dragged ones in their new places."""
    points = np.array(points, dtype=float)
    for row, across, up in moved:
        points[row] = across, up
    return points


def checked_moves(moved: Any, n: int) -> Moved:
    """For `translate`: the parameter `moved` as plain tuples, or a ValueError."""
    try:
        entries = [(row, across, up) for row, across, up in moved]
    except (TypeError, ValueError):
        raise ValueError(f"moved must be like ((row, x, y), ...), not {moved!r}.") from None
    for row, *place in entries:
        if not (isinstance(row, Integral) and 0 <= int(row) < n):
            raise ValueError(f"moved names row {row!r}, but the rows run from 0 to {n - 1}.")
        if not all(isinstance(value, Real) and math.isfinite(value) for value in place):
            raise ValueError(f"moved must place row {row} at two numbers, not {tuple(place)!r}.")
    return tuple((int(row), float(across), float(up)) for row, across, up in entries)


def padded(values: Array, margin: float = 0.1) -> Range:
    """Limits that hold all the values, with this share of their range to spare on each side."""
    low, high = float(np.min(values)), float(np.max(values))
    spare = margin * (high - low) or 1.0
    return low - spare, high + spare
