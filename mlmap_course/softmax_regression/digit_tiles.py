"""Images of 8 by 8 pixels, side by side."""

from __future__ import annotations

import matplotlib
import numpy as np

from mlmap_core.explore.drawing.panel import Panel, parted
from mlmap_core.explore.drawing.style import FAINT, INK
from mlmap_core.models.checks import Array

SIDE = 8
ACROSS, DOWN = SIDE + 1, SIDE + 5  # from one tile to the next, in pixels
CORNERS = np.array([(ACROSS * (digit % 5), DOWN * (digit // 5)) for digit in range(10)])
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
WEIGHT_COLORS = matplotlib.colormaps["RdBu_r"]
STRONGEST = 1.5  # the weight with the deepest colour, the same in every run


def tiles(ax: Panel, new: Array, weights: Array, probabilities: Array, *, stacked: bool) -> None:
    """The `new` image, (64,), and each digit's `weights`, (10, 64), over a bar of its probability.

    The panel's y runs downwards, as the rows of an image do.
    """
    if stacked:
        left, top = 2 * ACROSS, -DOWN - 0.5
        ax.set(axis=False, xlim=(-1, 45), ylim=(23.5, -16), aspect="equal")
    else:
        left, top = -DOWN, DOWN / 2
        ax.set(axis=False, xlim=(-14.5, 44.5), ylim=(24, -2.5), aspect="equal")
    frames = np.vstack([CORNERS, (left, top)])[:, None] - 0.2 + (SIDE + 0.4) * SQUARE
    ax.fill(*parted(frames).T, color=FAINT, zorder=-1)
    ax.text(left + SIDE / 2, top - 0.9, "New image", ha="center", fontweight="bold")
    extent = (left, left + SIDE, top + SIDE, top)
    ax.imshow(new.reshape(SIDE, SIDE), "Greys", vmin=0, vmax=1, extent=extent)

    cells = np.full((DOWN + SIDE, 4 * ACROSS + SIDE), np.nan)
    for digit, (x, y) in enumerate(CORNERS):
        cells[y : y + SIDE, x : x + SIDE] = weights[digit].reshape(SIDE, SIDE)
        ax.text(x + SIDE / 2, y - 0.6, str(digit), ha="center", fontsize=11)
    extent = (0, cells.shape[1], len(cells), 0)
    ax.imshow(cells, WEIGHT_COLORS, vmin=-STRONGEST, vmax=STRONGEST, extent=extent)
    ax.fill([], [], color=WEIGHT_COLORS(0.88), label="positive weight")
    ax.fill([], [], color=WEIGHT_COLORS(0.12), label="negative")

    ax.fill(*_bars(np.ones(10)).T, color=FAINT)
    ax.fill(*_bars(probabilities.round(2)).T, color=INK, label="probability")


def _bars(shares: Array) -> Array:
    sizes = np.column_stack([SIDE * shares, np.full(10, 0.9)])
    return parted((CORNERS + np.array([0, SIDE + 0.6]))[:, None] + sizes[:, None] * SQUARE)
