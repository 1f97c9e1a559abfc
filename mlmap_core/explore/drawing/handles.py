"""Spots on a picture that can be dragged: in the data's units, and as the page sees them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from mlmap_core.explore.rendering.geometry import DPI

from .view import View

Along = Literal["x", "y", "xy"]
Move = Callable[[float, float], Mapping[str, Any]]  # from a new place to the changes


class Handle(NamedTuple):
    label: str
    x: float
    y: float
    move: Move
    along: Along
    minor: bool


class PlacedHandle(NamedTuple):
    """Places run from 0 to 1, from the top left of the picture."""

    label: str
    left: float
    top: float
    along: Along
    minor: bool
    drop: Move


def placed(
    handles: Sequence[Handle], view: View, inches: tuple[float, float]
) -> list[PlacedHandle]:
    """One that is out of view waits at the edge of its panel, where it can still be reached."""
    if not handles:
        return []
    width, height = DPI * inches[0], DPI * inches[1]
    x, y = view.pixels(np.array([(handle.x, handle.y) for handle in handles], dtype=float)).T
    lefts, tops = view.x.within(x) / width, 1 - view.y.within(y) / height

    def place(handle: Handle, left: float, top: float) -> PlacedHandle:
        def drop(left: float, top: float) -> Mapping[str, Any]:
            x = view.x.value(left * width) if "x" in handle.along else handle.x
            y = view.y.value((1 - top) * height) if "y" in handle.along else handle.y
            return handle.move(x, y)

        return PlacedHandle(handle.label, left, top, handle.along, handle.minor, drop)

    return list(map(place, handles, lefts.round(4).tolist(), tops.round(4).tolist()))
