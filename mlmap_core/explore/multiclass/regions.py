"""Decision regions, shaded more deeply where the model is surer."""

from __future__ import annotations

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from matplotlib.path import Path

from ...drawing.classes import region
from ...drawing.curves import curve
from ...drawing.style import CLASS_COLORS, GREY
from ...models.checks import Array

PALEST = 0.1  # the share of a class's colour wherever it wins
DEEPER = {0.9: 0.21, 0.99: 0.32}  # and where its probability is above each level
GRID = 32  # points along each axis; the log-odds are nearly linear between them
GAP = np.full((1, 2), np.nan)


class ShadedRegions:
    """Exact borders between the classes, and a deeper tone for each level in `DEEPER`."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.fills = PathCollection([], linewidths=0, snap=False, zorder=1, animated=True)
        ax.add_collection(self.fills, autolim=False)
        self.borders = curve(ax, "current", linewidth=1.3, zorder=2.5)

    def set_weights(self, W: Array) -> None:
        """`W` is (K, 3): each class's intercept and two weights, in the axes' units."""
        polygons = winning_polygons(W, self.ax)
        x, y = np.linspace(*self.ax.get_xbound(), GRID), np.linspace(*self.ax.get_ybound(), GRID)
        b, w1, w2 = W.T[:, :, None, None]
        scores = b + w1 * x + w2 * y[:, None]
        paths, colors = [], []
        for k, corners in enumerate(polygons):
            if len(corners) < 3:
                continue
            paths.append(Path(corners))
            colors.append(tint(CLASS_COLORS[k], PALEST))
            log_odds = scores[k] - np.logaddexp.reduce(np.delete(scores, k, axis=0))
            tracer = contourpy.contour_generator(x, y, log_odds, fill_type="OuterCode")
            for level, share in DEEPER.items():
                # The log-odds are concave, so no piece has a hole.
                for outline in tracer.filled(np.log(level / (1 - level)), np.inf)[0]:
                    paths.append(Path(np.asarray(outline)))
                    colors.append(tint(CLASS_COLORS[k], share))
        self.fills.set_paths(paths)
        self.fills.set_facecolor(colors)
        self.borders.set_data(*borders(W, polygons).T)


def winning_polygons(W: Array, ax: Axes) -> list[Array]:
    """The corners of the part of `ax` where each class has the highest score."""
    (x0, x1), (y0, y1) = ax.get_xbound(), ax.get_ybound()
    view = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    return [region(W, k, view) for k in range(len(W))]


def borders(W: Array, polygons: list[Array]) -> Array:
    """Each edge that two regions share, once, as the points of a line with gaps."""
    points = [np.empty((0, 2))]
    for k, corners in enumerate(polygons):
        reach = np.append(1, np.abs(corners).max(axis=0, initial=0))
        for lead in W[k] - W[:k]:
            rounding = 1e-12 * np.abs(lead) @ reach
            points += [corners[np.abs(lead[0] + corners @ lead[1:]) <= rounding], GAP]
    return np.concatenate(points)


def tint(color: str, share: float) -> tuple[float, float, float]:
    """A mixture with white. Opaque fills draw faster than transparent ones."""
    red, green, blue = (1 - share * (1 - level) for level in to_rgb(color))
    return red, green, blue


def sure_keys() -> dict[str, Patch]:
    """The legend's entries for the deeper tones."""
    return {
        f"{level:.0%} sure": Patch(color=tint(GREY, 1.3 * share), linewidth=0)
        for level, share in DEEPER.items()
    }
