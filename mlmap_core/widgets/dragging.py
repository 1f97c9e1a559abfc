"""Between a handle in data units and its place on the picture, from the top left, 0 to 1."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.transforms import Transform

from .scene import Changes, Handle


def describe(handle: Handle) -> dict[str, Any]:
    """What the browser needs to show a handle."""
    left, top = place(handle)
    return {
        "label": handle.label,
        "left": round(left, 4),
        "top": round(top, 4),
        "along": handle.along,
        "minor": handle.minor,
    }


def place(handle: Handle) -> tuple[float, float]:
    """A handle that is out of view waits at the edge of its axes, where it can still be reached."""
    x, y = np.nan_to_num([handle.x, handle.y])
    inside = np.clip(x, *handle.ax.get_xbound()), np.clip(y, *handle.ax.get_ybound())
    left, bottom = _data_to_picture(handle).transform(inside)
    return float(left), float(1 - bottom)


def drop(handle: Handle, left: float, top: float) -> Changes:
    """The changes that result from moving a handle to this place."""
    x, y = _data_to_picture(handle).inverted().transform((left, 1 - top))
    x = _rounded(x, *handle.ax.get_xbound()) if "x" in handle.along else handle.x
    y = _rounded(y, *handle.ax.get_ybound()) if "y" in handle.along else handle.y
    return handle.move(x, y)


def _data_to_picture(handle: Handle) -> Transform:
    return handle.ax.transData + handle.ax.figure.transFigure.inverted()


def _rounded(value: float, low: float, high: float) -> float:
    """Within the limits, and with no more digits than a hand can aim."""
    decimals = 3 - math.floor(math.log10(high - low))
    return float(min(max(round(value, decimals), low), high))
