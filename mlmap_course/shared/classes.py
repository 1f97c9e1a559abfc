"""Points by class, and the regions in which a linear classifier predicts each class."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.style import CLASS_COLORS, INK
from mlmap_core.explore.drawing.view import Range
from mlmap_course.shared.looks import tint

Array = NDArray[np.float64]


def class_points(
    ax: Panel, points: Array, labels: NDArray[np.number], names: Sequence[str], **look: Any
) -> None:
    """`points` is (n, 2), and `labels` (n,) counts the classes from 0. An empty name has no key."""
    for k, name in enumerate(names):
        key = name and name + " " * (k + 1)  # a user's name may be that of another key
        ax.plot(*points[labels == k].T, style=f"class {k}", label=key, **{"zorder": 3} | look)


def regions(ax: Panel, weights: Array, linewidth: float = 1.0) -> None:
    """Where each class has the highest score. These are convex polygons, so they are exact.

    `weights` is (K, 3): each class's intercept and two weights, in the panel's units.
    """
    view = corners_of(ax, margin=0.1)  # so that only the borders between classes show
    for k, color in enumerate(CLASS_COLORS[: len(weights)]):
        corners = region(weights, k, view)
        ax.fill(*corners.T, facecolor=tint(color, 0.22), edgecolor=INK, linewidth=linewidth)


def corners_of(ax: Panel, margin: float = 0) -> Array:
    """In order, and this share of the panel's size outside it."""
    corners = rectangle(ax.xlim, ax.ylim)
    return corners + 2 * margin * (corners - corners.mean(axis=0))


def rectangle(xlim: Range, ylim: Range) -> Array:
    (left, right), (bottom, top) = xlim, ylim
    return np.array([(left, bottom), (left, top), (right, top), (right, bottom)])


def region(weights: Array, k: int, corners: Array) -> Array:
    """The part of a convex polygon where class k wins. A tie is no win."""
    points = corners.tolist()  # so few that plain floats are quicker than arrays
    for other, (b, w1, w2) in enumerate((weights[k] - weights).tolist()):
        if other == k:
            continue
        margins, kept = [b + w1 * x + w2 * y for x, y in points], []
        for i, (x, y) in enumerate(points):
            (x0, y0), before, here = points[i - 1], margins[i - 1], margins[i]
            if (before > 0) != (here > 0):
                share = before / (before - here)
                kept.append((x0 + share * (x - x0), y0 + share * (y - y0)))
            if here > 0:
                kept.append((x, y))
        points = kept
    return np.reshape(points, (-1, 2))
