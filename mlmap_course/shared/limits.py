"""Limits for a panel."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.explore.drawing.view import Range


def ceiling(value: float, least: float = 0) -> float:
    """The next limit above `value` out of 1, 2, 5, 10, ...: coarse, so that it seldom moves."""
    value = max(value, least)
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)


def padded(values: ArrayLike, margin: float = 0.1) -> Range:
    """Limits that hold all the values, with this share of their range to spare on each side."""
    low, high = float(np.min(values)), float(np.max(values))
    spare = margin * (high - low) or margin * abs(low) or 1.0
    return low - spare, high + spare
