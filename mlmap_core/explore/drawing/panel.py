"""What a scene draws on: matplotlib's marks, the course's own, and things to drag."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.explore.rendering.geometry import Array

from .handles import Along, Handle, Move
from .plotting import Plotting
from .style import GREY, INK, MARKERS, STYLES

Drag = str | tuple[str | None, str | None]  # the parameter that follows x; or those of x and of y

GAP = np.full((1, 2), np.nan)
# Estimates often coincide. At these sizes each still shows behind the next.
STEM_SIZES = {"mle": 13, "map": 9, "mean": 4.5}


class Panel(Plotting):
    def handle(
        self,
        label: str,
        x: float,
        y: float,
        move: Move | Drag,
        *,
        along: Along = "xy",
        minor: bool = False,
    ) -> None:
        """A spot that the mouse, a finger or the arrow keys can move.

        `move` names the parameters that follow it, or takes the new x and y and returns the
        changes. `label` is unique in the scene, and is read out by screen readers. A `minor`
        handle is one of many, such as a data point, and shows only on approach.
        """
        if not callable(move):
            names = (move, None) if isinstance(move, str) else move
            along = "xy" if all(names) else "x" if names[0] else "y"
            move = functools.partial(_named, names)
        self.handles.append(Handle(label, x, y, move, along, minor))

    def dot(self, x: Any, y: Any, /, **look: Any) -> None:
        """An estimate as a point, with the marker of its `style`. `drag` gives it a `handle`."""
        style, drag = look.setdefault("style", "current"), look.pop("drag", None)
        usual = {"marker": MARKERS.get(style, "o"), "markersize": 8, "linestyle": "none"}
        edge = {"markeredgecolor": "white", "markeredgewidth": 0.7, "zorder": 5}
        self.plot(x, y, **usual | edge | look)
        if drag:
            names = [drag] if isinstance(drag, str) else filter(None, drag)
            self.handle(look.get("label") or " and ".join(names), x, y, drag)

    def stem(self, x: float | None, height: float, style: str, **look: Any) -> None:
        """An estimate as a marker on the axis and a line above it, if there is one in view.

        With `floor`, it stands at that height instead.
        """
        at = [x] if x is not None and min(self.xlim) <= x <= max(self.xlim) else []
        floor, top = look.pop("floor", self.ylim[0]), self.ylim[1]
        line = {"zorder": 5, "clip_on": False, "label": look.get("label")}
        self.plot(at * 2, [floor, min(height, top)] * len(at), style=style, **line)
        usual = {"markersize": STEM_SIZES.get(style, 7), "markeredgewidth": 0.4, "clip_on": False}
        self.dot(at, [floor] * len(at), style=style, **usual | look)

    def density(
        self, x: ArrayLike, y: ArrayLike, style: str, *, fill: float = 0.12, **look: Any
    ) -> None:
        """A curve with a pale fill down to zero. Infinite values run off the top."""
        x, y = np.asarray(x), np.minimum(y, 2 * self.ylim[1])
        color = look.get("color", STYLES[style]["color"])
        below = np.concatenate([x[:1], x, x[-1:]]), np.concatenate([[0], y, [0]])
        self.fill(*below, color=color, alpha=fill)
        self.plot(x, y, style=style, **look)

    def bars(
        self,
        centres: ArrayLike,
        lengths: ArrayLike,
        widths: ArrayLike = 0.8,
        *,
        horizontal: bool = False,
        **look: Any,
    ) -> None:
        """Bars from zero, of one colour. It is many times quicker than `bar`."""
        centres, lengths, widths = np.broadcast_arrays(np.ravel(centres), lengths, widths)
        across = centres[:, None] + widths[:, None] * [-0.5, -0.5, 0.5, 0.5, np.nan]
        along = lengths[:, None] * [0, 1, 1, 0, np.nan]
        corners = across.ravel(), along.ravel()
        self.fill(*(corners[::-1] if horizontal else corners), **look)

    def strokes(self, pieces: ArrayLike, **look: Any) -> None:
        """Many separate lines as one mark, from an array (lines, points, 2)."""
        self.plot(*parted(np.asarray(pieces, dtype=float)).T, **look)

    def arrows(
        self, tails: ArrayLike, tips: ArrayLike, *, width: float = 2, short: float = 0, **look: Any
    ) -> None:
        """Arrows between points (n, 2), `width` points wide, that end `short` points early."""
        size = 72 * np.array(self.inches) / np.diff([self.xlim, self.ylim]).ravel()  # points a unit
        tails, tips = np.broadcast_arrays(np.reshape(tails, (-1, 2)), np.reshape(tips, (-1, 2)))
        reach = (tips - tails) * size
        length = np.hypot(*reach.T)[:, None]
        end = np.maximum(length - short, 0)
        head = np.minimum(4.5 * width, end)  # a short arrow is a small head
        along = end * [0, 1, 1, 1, 1, 1, 0] - head * [0, 1, 1, 0, 1, 1, 0]
        across = head / 9 * np.array([-1, -1, -3.5, 0, 3.5, 1, 1])
        forward = (reach / np.where(length, length, 1))[:, None]
        outlines = along[..., None] * forward + across[..., None] * forward[..., ::-1] * (-1, 1)
        self.fill(*parted(tails[:, None] + outlines / size).T, **{"color": INK, "zorder": 4} | look)

    def contours(self, lines: Array, **look: Any) -> None:
        """Level lines, from an array (points, 2) in which a row of NaN ends each line."""
        self.plot(*lines.T, **{"color": GREY, "linewidth": 0.7, "zorder": 1.5} | look)


def _named(names: tuple[str | None, str | None], *place: float) -> Mapping[str, Any]:
    return {name: value for name, value in zip(names, place, strict=True) if name}


def parted(pieces: Any) -> Array:
    """Lines or polygons, each (points, 2), as one array with a gap after each."""
    if isinstance(pieces, np.ndarray) and pieces.ndim == 3:
        gaps = np.full((len(pieces), 1, 2), np.nan)
        return np.concatenate([pieces, gaps], axis=1).reshape(-1, 2)
    return np.concatenate([np.empty((0, 2)), *(part for piece in pieces for part in (piece, GAP))])
