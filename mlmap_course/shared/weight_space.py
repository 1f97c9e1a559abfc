"""A model as a dot on the contours of its loss, for the panel beside its fit to the data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.view import Range
from mlmap_core.models.checks import Array
from mlmap_course.shared.levels import level_lines
from mlmap_course.shared.looks import HOLLOW

CONTOUR_COLOR = "#a8a8a8"


def loss_contours(
    loss: Callable[[Array], Array],
    xlim: Range,
    ylim: Range,
    levels: Sequence[float] | None = None,
    size: int = 48,
) -> Array:
    """For `Panel.contours`, from a `cached` method. `loss` takes weights (m, 2) to losses (m,)."""
    return height_contours(*loss_grid(loss, xlim, ylim, size), levels)


def loss_grid(
    loss: Callable[[Array], Array], xlim: Range, ylim: Range, size: int
) -> tuple[Array, Array]:
    """A grid of weights, (size, size, 2), and the loss at each."""
    grid = np.stack(np.meshgrid(np.linspace(*xlim, size), np.linspace(*ylim, size)), axis=-1)
    # A few rows at a time keep the memory small, however many data points there are.
    parts = np.array_split(grid.reshape(-1, 2), 4)
    return grid, np.concatenate([loss(part) for part in parts]).reshape(size, size)


def height_contours(grid: Array, heights: Array, levels: Sequence[float] | None = None) -> Array:
    across, up = grid[..., 0], grid[..., 1]
    return level_lines(across, up, heights, even_rings(heights) if levels is None else levels)


def even_rings(heights: Array) -> Array:
    """Levels whose rings are evenly spaced, less any too thin for the grid to trace whole."""
    shares = np.linspace(0.09, 0.95, 8) ** 2  # area goes as radius squared
    levels = np.sort(heights, axis=None)[(shares * heights.size).astype(int)]
    row, column = np.unravel_index(heights.argmin(), heights.shape)
    around_lowest = heights[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    return levels[levels > around_lowest.max()]


def landscape(
    ax: Panel, lines: Array, optimum: Array | None, style: str = "mle", **look: Any
) -> None:
    """The contours, and the optimum if there is one. `style` is "mle" or "map"."""
    ax.contours(lines, color=CONTOUR_COLOR)
    place = np.reshape([] if optimum is None else optimum, (2, -1))
    ax.dot(*place, style=style, **{"markersize": 10, "zorder": 4, "label": style.upper()} | look)


def trail(ax: Panel, path: Array, **look: Any) -> None:
    """The weights from the start up to now, (steps + 1, 2)."""
    usual = {"linewidth": 1.1, "marker": ".", "markersize": 3.5, "zorder": 4.5}
    ax.plot(*path.T, style="current", **usual | look)
    ax.dot(*path[0], markersize=6, label="start", **HOLLOW)
    ax.dot(*path[-1], markersize=7, zorder=6, label="now")
