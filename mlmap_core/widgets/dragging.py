"""Between a handle in data units and its place on the picture, from the top left, 0 to 1."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.transforms import Transform

from .scene import Changes, Handle


def describe(handles: Sequence[Handle]) -> list[dict[str, Any]]:
    """What the browser needs to show the handles."""
    by_axes = itertools.groupby(handles, lambda handle: handle.ax)
    places = [spot for _, group in by_axes for spot in _places(list(group))]
    return [
        {
            "label": handle.label,
            "left": round(left, 4),
            "top": round(top, 4),
            "along": handle.along,
            "minor": handle.minor,
        }
        for handle, (left, top) in zip(handles, places, strict=True)
    ]


def place(handle: Handle) -> tuple[float, float]:
    """A handle that is out of view waits at the edge of its axes, where it can still be reached."""
    return _places([handle])[0]


def _places(handles: Sequence[Handle]) -> list[tuple[float, float]]:
    """For handles on the same axes. One transform serves them all, which is far quicker."""
    ax = handles[0].ax
    spots = np.nan_to_num([(handle.x, handle.y) for handle in handles])
    low, high = np.transpose([ax.get_xbound(), ax.get_ybound()])
    inside = np.clip(spots, low, high)
    on_picture = _data_to_picture(handles[0]).transform(inside)
    return [(left, 1 - bottom) for left, bottom in on_picture.tolist()]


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
