"""A Dirichlet density as bands of colour on the triangle, be it flat, needle-thin or infinite."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from scipy.special import xlogy

from ...drawing import simplex
from ...drawing.axes import ceiling
from ...drawing.curves import curve
from ...drawing.style import GREY, INK, STYLES
from ...drawing.text import short
from ...models.categorical import Dirichlet
from ...models.checks import Array

LEVELS = (0.02, 0.15, 0.4, 0.65, 0.9)  # shares of the peak's height
TINTS = (0.1, 0.22, 0.36, 0.5, 0.64)
WHOLE = (0.0, 0.0, 0.0)


def spreads(density: Dirichlet) -> Array:
    """The standard deviation of each probability."""
    return np.sqrt(density.mean * (1 - density.mean) / (sum(density.alpha) + 1))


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
def bands(density: Dirichlet) -> list[Path]:
    """For each of the levels, the part of the window where the density is above it."""
    least, exponents = np.array(window(density)), np.array(density.alpha) - 1
    side = 1 - least.sum()
    middle, spread = (density.mean - least) / side, spreads(density) / side
    # The grid runs up the triangle, and across it from the left edge to the right.
    up = _steps(middle[2], spread[2])[:, None]
    across = _steps(middle[1] / middle[:2].sum(), spread[:2].min() / middle[:2].sum())
    local = np.stack(np.broadcast_arrays((1 - up) * (1 - across), (1 - up) * across, up), axis=-1)
    heights = np.log(least + side * local) @ exponents - xlogy(exponents, summit(density)).sum()
    x, y = np.moveaxis(simplex.to_position(local), -1, 0)
    tracer = contourpy.contour_generator(x, y, heights, fill_type="OuterCode")
    return [
        Path.make_compound_path(*map(Path, *tracer.filled(np.log(level), np.inf)))
        for level in LEVELS
    ]


def _steps(middle: float, spread: float) -> Array:
    """Points of (0, 1) that crowd near both ends and around `middle`."""
    everywhere = (1 - np.cos(np.linspace(0, np.pi, 41))) / 2
    near = middle + spread * np.linspace(-4, 4, 33)
    return np.unique(np.clip(np.r_[everywhere, near], 1e-9, 1 - 1e-9))


class TriangleDensity:
    """A density too narrow to see is magnified, and a small map then shows where it lies."""

    def __init__(self, ax: Axes, role: str, names: Sequence[str]) -> None:
        self.ax, self.role, self.names = ax, role, names
        simplex.triangle(ax, names, grid=False, animated=True)
        color = np.array(to_rgb(STYLES[role]["color"]))
        self.patches = [
            PathPatch(Path([(0, 0)]), facecolor=tuple(1 - tint * (1 - color)), linewidth=0)
            for tint in TINTS
        ]
        # A band thinner than a pixel still shows as its outline.
        self.patches[0].set(linewidth=0.5, edgecolor=tuple(0.5 + color / 2))
        for patch in self.patches:
            ax.add_artist(patch).set_animated(True)
        self.infinite = curve(ax, role, linestyle="-", linewidth=3.5, zorder=3)
        self.map = Polygon(self._on_map(np.eye(3)), fill=False, edgecolor=GREY, linewidth=0.8)
        ax.add_artist(self.map)
        self.map_spot = ax.plot([], [], "^", color=INK, markersize=3.5)[0]

    def set_window(self, least: tuple[float, ...]) -> None:
        """Label each corner with the value that its own probability has there."""
        magnified, side = least != WHOLE, 1 - sum(least)
        title = self.role + (", magnified" if magnified else "")
        self.ax.set_title(title, y=1, pad=8, color=INK, fontsize=10, fontweight="bold")
        for text, name, low in zip(self.ax.texts, self.names, least, strict=True):
            text.set_text(f"{name} {short(round(low + side, 9))}" if magnified else name)
        self.map.set_visible(magnified)
        self.map_spot.set(data=self._on_map(np.array([least]) + side / 3).T, visible=magnified)

    def set_data(self, density: Dirichlet) -> None:
        self.least = np.array(window(density))
        for patch, path in zip(self.patches, bands(density), strict=True):
            patch.set_path(path)
        edges = [
            point
            for k in np.flatnonzero((np.array(density.alpha) < 1) & (self.least == 0))
            for point in (*np.delete(simplex.CORNERS, k, axis=0), (np.nan, np.nan))
        ]
        self.infinite.set_data(*np.reshape(edges, (-1, 2)).T)

    def place(self, marker: Line2D, probabilities: Array | None) -> None:
        """Put a marker at an estimate. It is hidden if there is none, or it is out of view."""
        if probabilities is None or (probabilities < self.least - 1e-12).any():
            marker.set_data([], [])
        else:
            local = (probabilities - self.least) / (1 - self.least.sum())
            marker.set_data(*simplex.to_position([local]).T)

    @staticmethod
    def _on_map(probabilities: Array) -> Array:
        return 0.22 * simplex.to_position(probabilities) + (0, 0.62)
