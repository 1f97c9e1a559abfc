"""One thing drawn on a panel, as data that can be compared with the last frame's."""

import pickle
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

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

    def reach(self) -> Array:
        """Points (n, 2) that the limits should hold."""
        return self.extra.corners(self.method) if isinstance(self.extra, Call) else self.points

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


@dataclass(frozen=True)
class Call:
    """The arguments of a method that has no template, so that matplotlib draws it in full."""

    args: tuple[Any, ...] = field(compare=False)
    kwargs: Mapping[str, Any] = field(compare=False)
    key: Hashable  # equal for equal arguments

    def apply(self, ax: Axes, method: str, view: View) -> None:
        x, y = ("log" if scale.log else "linear" for scale in view)
        ax.set(xlim=(1, 2), ylim=(1, 2), xscale=x, yscale=y)  # the last limits may not suit a log
        ax.set(xlim=view.x.limits, ylim=view.y.limits)
        templates.place(ax, view.box)
        self._draw(ax, method)
        ax.set(xlim=view.x.limits, ylim=view.y.limits, aspect="auto")  # some methods set them

    def corners(self, method: str) -> Array:
        with templates.scratch_axes() as ax:
            ax.set(xscale="linear", yscale="linear")
            ax.dataLim = Bbox.null()
            self._draw(ax, method)
            return ax.dataLim.get_points().copy()

    def _draw(self, ax: Axes, method: str) -> None:
        kwargs = dict(self.kwargs)
        if isinstance(shares := kwargs.get("transform"), str):
            named = {"x": ax.get_yaxis_transform(), "y": ax.get_xaxis_transform()}
            kwargs["transform"] = {"": ax.transData, "xy": ax.transAxes, **named}[shares]
        getattr(ax, method)(*self.args, **kwargs)


def call(args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Call:
    try:
        return Call(args, kwargs, pickle.dumps((args, kwargs)))
    except (pickle.PicklingError, AttributeError, TypeError):  # so it is drawn anew each time
        return Call(args, kwargs, object())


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
        return hash(repr(self))


def _hashable(value: Any) -> Hashable:
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(map(_hashable, value))
    return _FrozenDict(value) if isinstance(value, dict) else value
