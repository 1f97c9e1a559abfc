"""Marks as operations, at a small share of what it costs to draw an artist.

matplotlib draws one artist for each style, once. Its operations then serve as a template, into
which each frame puts its own points.
"""

import contextlib
import functools
import threading
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from . import geometry
from .geometry import DPI, FAR, Array, Operation, units
from .tracing import trace

Style = tuple[tuple[str, Hashable], ...]  # matplotlib's keyword arguments, in a form that hashes

CROWD = 3000  # of more markers than this, those that would hide each other are left out
_SIDE = 12  # inches
_SAMPLE = np.array([(0, 10, 10), (0, 0, 10)])
_lock = threading.RLock()  # callbacks run on another thread than cells do


@functools.cache
def _axes() -> tuple[Axes, set[Artist]]:
    figure = Figure(figsize=(_SIDE, _SIDE), dpi=DPI)
    ax = FigureCanvasAgg(figure).figure.add_axes((0, 0, 1, 1))
    return ax, set(ax.get_children())


def _added() -> list[Artist]:
    ax, own_parts = _axes()
    return [child for child in ax.get_children() if child not in own_parts]


@contextlib.contextmanager
def scratch_axes() -> Iterator[Axes]:
    """Empty axes, for one thread at a time."""
    with _lock:
        ax = _axes()[0]
        ax.set_prop_cycle(color=["#222222"])
        try:
            yield ax
        finally:
            for artist in _added():
                artist.remove()
            ax.containers.clear()


def drawn(draw: Callable[[Axes], Any]) -> list[Operation]:
    """The operations of whatever artists `draw` adds to some empty axes."""
    with scratch_axes() as ax:
        draw(ax)
        artists = sorted(_added(), key=Artist.get_zorder)
        return [each for artist in artists for each in trace(artist, (_SIDE * DPI,) * 2)]


def place(ax: Axes, box: tuple[float, ...]) -> None:
    """Put the axes of `drawn` at this left, bottom, width and height, in pixels."""
    left, bottom, width, height = np.divide(box, _SIDE * DPI)
    ax.set_position((left, bottom, width, height))


@functools.lru_cache(maxsize=2048)
def template(method: str, style: Style) -> list[Operation]:
    look: dict[str, Any] = dict(style, transform=IdentityTransform(), clip_on=False)
    if method == "text":
        words = look.pop("s")
        return drawn(lambda ax: ax.text(0, 0, words, **{"parse_math": False, **look}))
    fmt = [look.pop("fmt")] if "fmt" in look else []
    return drawn(lambda ax: getattr(ax, method)(*_SAMPLE, *fmt, **look))


def line(points: Array, style: Style, percents: Array | None = None) -> list[Operation]:
    """`ax.plot` through these pixels. `percents` scale each marker."""
    operations = []
    for part in template("plot", style):
        if "at" not in part:
            operations.append(part | geometry.outline(Path(points), filled=False))
            continue
        shown = np.flatnonzero((np.abs(points) < FAR).all(axis=1))
        if len(shown) > CROWD:
            cells = np.rint(points[shown] / 2) @ [1, FAR]
            shown = shown[np.sort(np.unique(cells, return_index=True)[1])]
        operations.append(part | {"at": geometry.moves(points[shown])})
        if percents is not None:
            operations[-1]["percents"] = np.rint(percents[shown]).astype(int).tolist()
    return operations


def polygons(points: Array, style: Style) -> list[Operation]:
    """`ax.fill` of these pixels. A row of NaN parts one polygon from the next."""
    shape = geometry.outline(Path(points), filled=True)
    return [part | shape | {"closed": True} for part in template("fill", style)]


def text(points: Array, style: Style) -> list[Operation]:
    """`ax.text` at each of these pixels. The words are the entry "s" of the style."""
    return [
        _moved(part, units(x), units(y))
        for x, y in points.tolist()
        if abs(x) < FAR and abs(y) < FAR
        for part in template("text", style)
    ]


def _moved(part: Operation, right: int, up: int) -> Operation:
    if "text" in part:
        return part | {"x": part["x"] + right, "y": part["y"] + up}
    x, y, *rest = part["path"]  # the box behind a text
    return part | {"path": [x + right, y + up, *rest]}
