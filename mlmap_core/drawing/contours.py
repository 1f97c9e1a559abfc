"""Contour lines that are quick enough to redraw on every drag."""

from __future__ import annotations

from typing import Any

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from .style import GREY


class Contours:
    """Level lines as one artist. Pass `animated=False` if they seldom change."""

    def __init__(self, ax: Axes, **style: Any) -> None:
        look = {"color": GREY, "linewidth": 0.7, "zorder": 1.5, "animated": True}
        self.line: Line2D = ax.plot([], [], **{**look, **style})[0]

    def set_data(self, x: ArrayLike, y: ArrayLike, z: ArrayLike, levels: ArrayLike) -> None:
        """`z[j, i]` is the height at `(x[i], y[j])`, as for `ax.contour`."""
        tracer = contourpy.contour_generator(x, y, z, line_type="Separate")
        gap = np.full((1, 2), np.nan)
        pieces = [
            part
            for level in np.ravel(levels)
            for line in tracer.lines(level)
            for part in (line, gap)
        ]
        self.line.set_data(*np.concatenate([gap, *pieces]).T)
