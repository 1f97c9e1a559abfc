"""Many separate strokes as the data of one line, which is far quicker to draw than many lines."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ...models.checks import Array


def strokes(pieces: ArrayLike) -> Array:
    """From (strokes, points, 2) to the x and y of one line, with a gap after each stroke."""
    pieces = np.asarray(pieces, dtype=float)
    gaps = np.full((len(pieces), 1, 2), np.nan)
    return np.concatenate([pieces, gaps], axis=1).reshape(-1, 2).T


def uprights(x: Array, low: ArrayLike, high: ArrayLike) -> Array:
    """A vertical stroke at each x."""
    x, low, high = np.broadcast_arrays(x, low, high)
    return strokes(np.transpose([[x, x], [low, high]]))
