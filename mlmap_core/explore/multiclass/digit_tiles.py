"""Images of 8 by 8 pixels, side by side."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.patches import Polygon, Rectangle

from ...drawing.style import FAINT, INK
from ...models.checks import Array

SIDE = 8
ACROSS, DOWN = SIDE + 1, SIDE + 5  # from one tile to the next, in pixels
BAR_GAP, BAR_HEIGHT = 0.6, 0.9
CORNERS = [(ACROSS * (digit % 5), DOWN * (digit // 5)) for digit in range(10)]


def pixel_grid(ax: Axes, rows: int, columns: int, cmap: str, low: float, high: float) -> QuadMesh:
    """Square pixels from the top left. A mesh this small draws much faster than an image."""
    mesh = ax.pcolormesh(np.zeros((rows, columns)), cmap=cmap, vmin=low, vmax=high, animated=True)
    ax.set(xlim=(-0.1, columns + 0.1), ylim=(rows + 0.1, -0.1), aspect="equal")
    ax.set_axis_off()
    return mesh


def outline(ax: Axes, left: float, top: float) -> None:
    """A thin frame just outside a tile."""
    corner, side = (left - 0.2, top - 0.2), SIDE + 0.4
    ax.add_artist(Rectangle(corner, side, side, fc=FAINT, lw=0, clip_on=False))


class Mosaic:
    """Ten tiles of weights, each with its digit above it and a bar for a probability below."""

    def __init__(self, ax: Axes, strongest: float) -> None:
        # Zeros under the mask: matplotlib computes with those cells too, and garbage may overflow.
        self.cells = np.ma.array(np.zeros((DOWN + SIDE, 4 * ACROSS + SIDE)), mask=True)
        self.mesh = pixel_grid(ax, DOWN + SIDE, 4 * ACROSS + SIDE, "RdBu_r", -strongest, strongest)
        ax.set_ylim(DOWN + SIDE + 2, -2.4)
        for digit, (left, top) in enumerate(CORNERS):
            outline(ax, left, top)
            ax.text(left + SIDE / 2, top - 0.6, str(digit), ha="center", color=INK, fontsize=11)
            ax.add_artist(Rectangle((left, top + SIDE + BAR_GAP), SIDE, BAR_HEIGHT, fc=FAINT))
        self.bars = [Polygon([(0, 0)], color=INK, linewidth=0, animated=True) for _ in CORNERS]
        for bar in self.bars:
            ax.add_artist(bar)

    def set_data(self, weights: Array, probabilities: Array) -> None:
        """`weights` is (10, 64), and `probabilities` (10,)."""
        for digit, (left, top) in enumerate(CORNERS):
            self.cells[top : top + SIDE, left : left + SIDE] = weights[digit].reshape(SIDE, SIDE)
            right, upper = left + SIDE * probabilities[digit], top + SIDE + BAR_GAP
            lower = upper + BAR_HEIGHT
            self.bars[digit].set_xy([(left, upper), (right, upper), (right, lower), (left, lower)])
            self.bars[digit].set_visible(probabilities[digit] > 0.005)
        self.mesh.set_array(self.cells)
