"""A Dirichlet density as bands of colour on the triangle, be it flat, needle-thin or infinite."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np
from scipy.special import xlogy

from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.style import GREY, INK, STYLES
from mlmap_core.explore.drawing.text import short
from mlmap_core.models.categorical import Dirichlet
from mlmap_core.models.checks import Array
from mlmap_course.shared import simplex
from mlmap_course.shared.levels import levels_above
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.looks import tint

LEVELS = (0.02, 0.15, 0.4, 0.65, 0.9)  # shares of the peak's height
TINTS = (0.1, 0.22, 0.36, 0.5, 0.64)
EVERYWHERE = (1 - np.cos(np.linspace(0, np.pi, 41))) / 2
NEAR_MIDDLE = np.linspace(-4, 4, 33)  # in standard deviations
WHOLE = (0.0, 0.0, 0.0)
EDGES = simplex.CORNERS[[[1, 2], [0, 2], [0, 1]]]  # along edge k, probability k is 0


def spreads(density: Dirichlet) -> Array:
    """The standard deviation of each probability."""
    return np.sqrt(density.mean * (1 - density.mean) / (sum(density.alpha) + 1))


@functools.lru_cache(maxsize=8)
def window(density: Dirichlet) -> tuple[float, ...]:
    """The least value to show of each probability. Such bounds cut out a smaller triangle."""
    if spreads(density).sum() > 0.06:
        return WHOLE
    least = np.maximum(density.mean - 3.5 * spreads(density), 0)
    tick = ceiling(1 - least.sum(), least=1e-4) / 10
    return tuple(np.round(np.floor(least / tick) * tick, 9).tolist())


def summit(density: Dirichlet) -> Array:
    """The mode; or, where the density is infinite on an edge, a point just inside that edge."""
    alpha = np.array(density.alpha)
    weights = np.maximum(alpha - 1, 0) if alpha.max() > 1 else np.eye(3)[alpha.argmax()]
    point = weights / weights.sum() + (alpha < 1) * 0.15 / max(alpha.sum(), 3)
    return point / point.sum()


@functools.lru_cache(maxsize=8)
def bands(density: Dirichlet) -> list[Array]:
    """For each of the levels, the part of the window where the density is above it."""
    least, exponents = np.array(window(density)), np.array(density.alpha) - 1
    side = 1 - least.sum()
    middle, spread = (density.mean - least) / side, spreads(density) / side
    # The grid runs up the triangle, and across it from the left edge to the right.
    up = _steps(middle[2], spread[2])[:, None]
    across = _steps(middle[1] / middle[:2].sum(), spread[:2].min() / middle[:2].sum())
    local = (1 - up) * (1 - across), (1 - up) * across, up
    heights = sum(exponents[k] * np.log(least[k] + side * local[k]) for k in range(3))
    x, y = np.broadcast_arrays(local[1] + up / 2, simplex.HEIGHT * up)
    return levels_above(x, y, heights, np.log(LEVELS) + xlogy(exponents, summit(density)).sum())


def _steps(middle: float, spread: float) -> Array:
    """Points of (0, 1) that crowd near both ends and around `middle`."""
    points = np.concatenate([EVERYWHERE, middle + spread * NEAR_MIDDLE])
    return np.unique(points.clip(1e-9, 1 - 1e-9))


def draw(ax: Panel, density: Dirichlet, style: str, names: Sequence[str]) -> None:
    """A density too narrow to see is magnified, and a small map then shows where it lies."""
    least, color = np.array(window(density)), STYLES[style]["color"]
    ax.set(title=style)
    if least.any():
        side = 1 - least.sum()
        ax.set(title=f"{style}, magnified")
        # Each corner is labelled with the value that its own probability has there.
        values = np.round(least + side, 9)
        names = [f"{name} {short(value)}" for name, value in zip(names, values, strict=True)]
        ax.plot(*_on_map(np.eye(3)[[0, 1, 2, 0]]).T, color=GREY, linewidth=0.8)
        ax.plot(*_on_map(least + side / 3), "^", color=INK, markersize=3.5)
    simplex.simplex(ax, names, grid=False)
    for band, share in zip(bands(density), TINTS, strict=True):
        # A band thinner than a pixel still shows as its outline.
        edge = {"linewidth": 0.5, "edgecolor": tint(color, 0.5)} if share == TINTS[0] else {}
        ax.fill(*band.T, facecolor=tint(color, share), **edge)
    infinite = (np.array(density.alpha) < 1) & (least == 0)
    ax.strokes(EDGES[infinite], color=color, linewidth=3.5, zorder=3)


def place(density: Dirichlet, probabilities: Array | None) -> Array:
    """Where an estimate lies on this density's triangle: one point, or none if out of view."""
    least = np.array(window(density))
    if probabilities is None or (probabilities < least - 1e-12).any():
        return np.empty((0, 2))
    return simplex.to_position([(probabilities - least) / (1 - least.sum())])


def _on_map(probabilities: Array) -> Array:
    return 0.22 * simplex.to_position(probabilities) + (0, 0.62)
