"""Decision regions, shaded more deeply where the model is sure."""

from __future__ import annotations

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from ...drawing.classes import Regions
from ...drawing.style import CLASS_COLORS, GREY
from ...models import softmax
from ...models.checks import Array
from ...models.objective import with_ones

SURE = 0.9
GRID = 40  # points along each axis; the log-odds are nearly linear between them


class ShadedRegions:
    """Exact borders between the classes, and a second tone where one has probability `SURE`."""

    def __init__(self, ax: Axes, classes: int) -> None:
        self.ax = ax
        self.regions = Regions(ax, classes)
        self.cores = [
            PathPatch(Path([(0, 0)]), color=color, alpha=0.17, lw=0, zorder=1.1, animated=True)
            for color in CLASS_COLORS[:classes]
        ]
        for core in self.cores:
            ax.add_artist(core)

    def set_weights(self, W: Array) -> None:
        """`W` is (K, 3): each class's intercept and two weights, in the axes' units."""
        self.regions.set_weights(W)
        x, y = np.meshgrid(
            np.linspace(*self.ax.get_xbound(), GRID), np.linspace(*self.ax.get_ybound(), GRID)
        )
        P = softmax.softmax(softmax.scores(W, with_ones(np.column_stack([x.ravel(), y.ravel()]))))
        rest = P @ (1 - np.eye(len(W)))  # 1 − P would round to zero
        log_odds = (np.log(P + 1e-300) - np.log(rest + 1e-300)).T.reshape(-1, GRID, GRID)
        level = np.log(SURE / (1 - SURE))
        for k, core in enumerate(self.cores):
            is_sure_somewhere = k < len(W) and log_odds[k].max() > level
            core.set_visible(is_sure_somewhere)
            if is_sure_somewhere:
                tracer = contourpy.contour_generator(x, y, log_odds[k], fill_type="OuterCode")
                pieces = zip(*tracer.filled(level, np.inf), strict=True)
                core.set_path(Path.make_compound_path(*(Path(*piece) for piece in pieces)))


def sure_key() -> dict[str, Patch]:
    """The legend's entry for the deeper tone."""
    return {f"{SURE:.0%} sure": Patch(color=GREY, alpha=0.4, linewidth=0)}
