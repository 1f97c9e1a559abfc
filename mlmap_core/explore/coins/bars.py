"""A row of bars as one artist, which draws many times faster than `ax.bar`."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike


class Bars:
    """Bars that start at zero. `patch` serves as a legend's key."""

    def __init__(
        self, ax: Axes, color: ColorType, *, alpha: float = 1, horizontal: bool = False
    ) -> None:
        self.horizontal = horizontal
        self.patch = Polygon([(0, 0)], facecolor=color, alpha=alpha, linewidth=0, animated=True)
        ax.add_artist(self.patch)

    def set_data(self, centres: ArrayLike, lengths: ArrayLike, widths: ArrayLike) -> None:
        centres, lengths, widths = np.broadcast_arrays(np.ravel(centres), lengths, widths)
        across = centres[:, None] + widths[:, None] * [-0.5, -0.5, 0.5, 0.5]
        along = lengths[:, None] * [0, 1, 1, 0]
        outline = np.column_stack([across.ravel(), along.ravel()])
        self.patch.set_visible(len(outline) > 0)
        self.patch.set_xy(outline[:, ::-1] if self.horizontal else outline)
