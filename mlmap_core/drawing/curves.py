"""Moving curves, lines and points, styled by what they stand for."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from .style import MARKERS, STYLES


def curve(ax: Axes, role: str, **style: Any) -> Line2D:
    """An empty moving line in the style of `STYLES[role]`. Fill it with `set_data`."""
    return ax.plot([], [], **{**STYLES[role], "animated": True, **style})[0]


def dot(ax: Axes, role: str, **style: Any) -> Line2D:
    """An empty moving point for an estimate. Place it with `set_data([x], [y])`."""
    look = {"marker": MARKERS[role], "markersize": 8, "markeredgecolor": "white", "zorder": 5}
    return curve(ax, role, **{"linestyle": "none", "markeredgewidth": 0.7, **look, **style})


def stem(ax: Axes, role: str) -> Line2D:
    """An estimate as a marker on the axis and a line above it. Place it with `place_stem`."""
    size = {"mle": 10, "map": 7.5}.get(role, 5.5)  # each shows behind the next when they coincide
    style = {"linestyle": STYLES[role]["linestyle"], "markersize": size}
    return dot(ax, role, markevery=[0], clip_on=False, **style)


def place_stem(line: Line2D, x: float | None, height: float) -> None:
    """Hide the stem if `x` is None or out of view."""
    assert line.axes
    low, high = line.axes.get_xbound()
    line.set_visible(x is not None and low <= x <= high)
    line.set_data([x or 0] * 2, [0, min(height, line.axes.get_ybound()[1])])


class Density:
    """A curve with a pale fill down to zero. Infinite values run off the top of the axes."""

    def __init__(self, ax: Axes, role: str, fill: float = 0.12, **style: Any) -> None:
        self.ax = ax
        self.line = curve(ax, role, **style)
        self.fill = Polygon(
            [(0, 0)], color=self.line.get_color(), alpha=fill, linewidth=0, animated=True
        )
        ax.add_artist(self.fill)

    def set_data(self, x: ArrayLike, y: ArrayLike) -> None:
        x, y = np.asarray(x), np.minimum(y, 2 * self.ax.get_ybound()[1])
        self.line.set_data(x, y)
        self.fill.set_xy(np.column_stack([np.r_[x[0], x, x[-1]], np.r_[0, y, 0]]))

    def set_visible(self, visible: bool) -> None:
        self.line.set_visible(visible)
        self.fill.set_visible(visible)
