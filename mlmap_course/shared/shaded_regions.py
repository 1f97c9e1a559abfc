"""Decision regions, shaded more deeply where the model is surer.

`W` is (K, 3): each class's intercept and two weights, in the panel's units.
"""

from __future__ import annotations

import functools

import numpy as np

from mlmap_core.explore.drawing.panel import Panel, parted
from mlmap_core.explore.drawing.style import CLASS_COLORS, GREY
from mlmap_core.explore.drawing.view import Range
from mlmap_core.explore.rendering.geometry import Array
from mlmap_course.shared.levels import levels_above
from mlmap_course.shared.looks import tint

from .classes import rectangle, region

PALEST = 0.1  # the share of a class's colour wherever it wins
DEEPER = {0.9: 0.21, 0.99: 0.32}  # and where its probability is above each level
GRID = 32  # points along each axis; the log-odds are nearly linear between them


def shaded_regions(ax: Panel, W: Array) -> None:
    """Exact borders between the classes, and a deeper tone for each level in `DEEPER`."""
    outlines, lines = _shapes(np.asarray(W, dtype=float).tobytes(), ax.xlim, ax.ylim)
    for color, of_class in zip(CLASS_COLORS, outlines, strict=False):
        for outline, share in zip(of_class, [PALEST, *DEEPER.values()], strict=True):
            ax.fill(*outline.T, color=tint(color, share))
    ax.plot(*lines.T, style="current", linewidth=1.3, zorder=2.5)


@functools.lru_cache(maxsize=2)  # many a slider leaves the weights as they are
def _shapes(weights: bytes, xlim: Range, ylim: Range) -> tuple[list[list[Array]], Array]:
    """For each class the outline of each tone, and then the borders between the classes."""
    W = np.frombuffer(weights).reshape(-1, 3)
    polygons = winning_polygons(W, xlim, ylim)
    x, y = np.linspace(*xlim, GRID), np.linspace(*ylim, GRID)
    b, w1, w2 = W.T[:, :, None, None]
    scores = b + w1 * x + w2 * y[:, None]
    # A class with next to no chance is given a little more, to keep the log-odds finite.
    powers = np.exp(np.maximum(scores - scores.max(axis=0), -700))
    rivals = np.tensordot(1 - np.eye(len(W)), powers, axes=1)
    levels = [np.log(level / (1 - level)) for level in DEEPER]
    outlines = [
        [corners, *levels_above(x, y, log_odds, levels)]
        for corners, log_odds in zip(polygons, np.log(powers / rivals), strict=True)
    ]
    return outlines, borders(W, polygons)


def shade_keys(ax: Panel) -> None:
    """The legend's entries for the deeper tones."""
    for level, share in DEEPER.items():
        ax.fill([], [], color=tint(GREY, 1.3 * share), label=f"{level:.0%} sure")


def winning_polygons(W: Array, xlim: Range, ylim: Range) -> list[Array]:
    """The corners of the part of the view where each class has the highest score."""
    view = rectangle(xlim, ylim)
    return [region(W, k, view) for k in range(len(W))]


def borders(W: Array, polygons: list[Array]) -> Array:
    """Each edge that two regions share, once, as the points of a line with gaps."""
    edges = []
    for k, corners in enumerate(polygons):
        reach = np.append(1, np.abs(corners).max(axis=0, initial=0))
        for lead in W[k] - W[:k]:
            rounding = 1e-12 * np.abs(lead) @ reach
            edges.append(corners[np.abs(lead[0] + corners @ lead[1:]) <= rounding])
    return parted(edges)
