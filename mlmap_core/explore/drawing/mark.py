"""One thing drawn on a panel, as data that can be compared with the last frame's."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes

from mlmap_core.explore.rendering import geometry, templates
from mlmap_core.explore.rendering.geometry import Array, Operation, units

from .view import View


class Mark(NamedTuple):
    """A call of `method` on matplotlib's axes. Equal marks in equal views look the same."""

    method: str
    style: templates.Style
    data: bytes = b""  # of the points (n, 2)
    extra: Any = None  # the sizes of markers, the cells of an image, or a Call
    shares: str = ""  # see View.pixels
    clip: bool = True

    @property
    def points(self) -> Array:
        return np.frombuffer(self.data).reshape(-1, 2)

    def operations(self, view: View) -> list[Operation]:
        if isinstance(self.extra, Call):
            return templates.drawn(lambda ax: self.extra.apply(ax, self.method, view))
        if not self.data:
            return []
        operations = self._from_template(view.pixels(self.points, self.shares))
        if self.clip:
            box = list(map(units, view.box))
            operations = [each | {"clip": box} for each in operations]
        return operations

    def _from_template(self, pixels: Array) -> list[Operation]:
        if self.method == "plot":
            return templates.line(pixels, self.style, self.extra and np.frombuffer(self.extra))
        if self.method == "imshow":
            shape, cells = self.extra
            (corner, opposite), rgba = pixels, np.frombuffer(cells, np.uint8).reshape(shape)
            return [geometry.image(rgba, corner, *np.diag(opposite - corner))]
        return (templates.polygons if self.method == "fill" else templates.text)(pixels, self.style)


class Call:
    """The arguments of a method that has no template, so that matplotlib draws it in full."""

    def __init__(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> None:
        self.args, self.kwargs = args, kwargs
        self._key = frozen((args, kwargs))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and self._key == other._key

    def apply(self, ax: Axes, method: str, view: View) -> None:
        x, y = ("log" if scale.log else "linear" for scale in view)
        ax.set(xlim=(1, 2), ylim=(1, 2), xscale=x, yscale=y)  # the last limits may not suit a log
        ax.set(xlim=view.x.limits, ylim=view.y.limits)
        templates.place(ax, view.box)
        kwargs = dict(self.kwargs)
        if isinstance(shares := kwargs.get("transform"), str):
            named = {"x": ax.get_yaxis_transform(), "y": ax.get_xaxis_transform()}
            kwargs["transform"] = named.get(shares, ax.transAxes)
        getattr(ax, method)(*self.args, **kwargs)
        ax.set(xlim=view.x.limits, ylim=view.y.limits, aspect="auto")  # some methods set them


def frozen(value: Any) -> Hashable:
    """A key that is equal for equal arguments. What cannot be compared gets a new key each time."""
    if isinstance(value, np.ndarray) and value.dtype != object and not np.ma.isMA(value):
        return value.shape, value.dtype.str, value.tobytes()
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    if isinstance(value, Mapping):
        return tuple((name, frozen(entry)) for name, entry in value.items())
    return value if isinstance(value, str | int | float | np.generic | None) else object()


def hashable(style: Mapping[str, Any]) -> templates.Style:
    """Keyword arguments of matplotlib's, as the key of a template."""
    entries = tuple(style.items())
    try:
        hash(entries)
    except TypeError:
        return tuple((name, _hashable(value)) for name, value in entries)
    return entries


class _FrozenDict(dict[str, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozen(self))


def _hashable(value: Any) -> Hashable:
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(map(_hashable, value))
    return _FrozenDict(value) if isinstance(value, dict) else value


def colored(values: Array, cmap: Any, vmin: float | None, vmax: float | None) -> Any:
    """A grid of numbers as RGBA bytes. NaN is transparent."""
    low = np.nanmin(values) if vmin is None else vmin
    high = np.nanmax(values) if vmax is None else vmax
    return matplotlib.colormaps.get_cmap(cmap)((values - low) / (high - low or 1), bytes=True)
