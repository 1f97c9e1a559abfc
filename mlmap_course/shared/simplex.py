"""The triangle that holds every set of three probabilities. At a corner, one of them is 1."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.style import FAINT, GREY

Array = NDArray[np.float64]

HEIGHT = np.sqrt(3) / 2
CORNERS = np.array([(0, 0), (1, 0), (0.5, HEIGHT)])  # left, right, top
FIFTHS = np.array(
    [
        np.roll([[level, 1 - level, 0], [level, 0, 1 - level]], k, axis=1)
        for k in range(3)
        for level in (0.2, 0.4, 0.6, 0.8)
    ]
)


def to_position(probabilities: ArrayLike) -> Array:
    """(..., 3) probabilities as (..., 2) positions: weighted averages of the corners."""
    return np.asarray(probabilities, dtype=float) @ CORNERS


def coordinates(x: ArrayLike, y: ArrayLike) -> Array:
    """The (..., 3) weights that give these positions. Outside the triangle, one is negative."""
    third = np.asarray(y) / HEIGHT
    second = np.asarray(x) - third / 2
    return np.stack(np.broadcast_arrays(1 - second - third, second, third), axis=-1)


def to_probabilities(x: float, y: float, least: float = 0) -> Array:
    """The three probabilities, each at least `least`, whose position is nearest to (x, y)."""
    above = coordinates(x, y) - least
    # Lower all three by one amount, stopping each at the floor, until they sum to 1 again.
    drop = np.max((np.cumsum(np.sort(above)[::-1]) - (1 - 3 * least)) / [1, 2, 3])
    return np.maximum(above - drop, 0) + least


def simplex(ax: Panel, names: Sequence[str], *, grid: bool = True) -> None:
    """The triangle, as large as `ax` allows, with a name at the left, right and top corner.

    The grid marks each probability in fifths.
    """
    ax.set(axis=False)
    wide, high = ax.inches
    margin = 0.26  # inches, for the names
    side = min(wide - margin, (high - 2 * margin) / HEIGHT)
    across, up = np.array([[-wide, wide], [-high, high]]) / side / 2
    ax.set(xlim=0.5 + across, ylim=HEIGHT / 2 + up)
    if grid:
        ax.strokes(to_position(FIFTHS), color=FAINT, linewidth=0.6, zorder=0.5)
    ax.plot(*CORNERS[[0, 1, 2, 0]].T, color=GREY, linewidth=1)
    places = CORNERS + np.array([(-9, -12), (9, -12), (0, 12)]) / 72 / side
    for name, (x, y), align in zip(names, places, ("left", "right", "center"), strict=True):
        ax.text(x, y, name, ha=align, va="center")
