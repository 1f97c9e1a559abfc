"""The shaded region between two moving curves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.typing import ColorType

from ...models.checks import Array


class Band:
    """`patch` serves as a legend's key."""

    def __init__(self, ax: Axes, color: ColorType) -> None:
        self.patch = Polygon([(0, 0)], color=color, alpha=0.2, linewidth=0, animated=True)
        ax.add_artist(self.patch)

    def set_data(self, x: Array, low: Array, high: Array) -> None:
        self.patch.set_xy(np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]]))
