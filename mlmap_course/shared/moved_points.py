"""Data points that can be dragged. The parameter `moved` holds their new places."""

from __future__ import annotations

import math
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from mlmap_core.explore.drawing.handles import Along
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.scene_params import Changes
from mlmap_core.models.checks import Array

Moved = tuple[tuple[int, float, float], ...]  # (row, across, up) for each dragged point
MOST_DRAGGABLE = 60


def point_handles(ax: Panel, points: Array, moved: Moved, along: Along = "xy") -> None:
    """`points`, (n, 2), are where they are now."""
    for row, (across, up) in enumerate(points.tolist() if len(points) <= MOST_DRAGGABLE else []):
        move = partial(move_point, moved, row)
        ax.handle(f"point {row + 1}", across, up, move, along=along, minor=True)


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
