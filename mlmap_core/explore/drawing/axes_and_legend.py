"""What surrounds the marks: each panel's axes and title, and the legend."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from mlmap_core.explore.rendering import templates
from mlmap_core.explore.rendering.geometry import DPI, UNITS_A_PIXEL, Layer, Operation
from mlmap_core.explore.rendering.templates import Style

from .mark import Mark
from .style import GREY, INK
from .view import Scale, View

POINT = DPI / 72
TICK, TICK_SIZE, LABEL_SIZE, KEY_SIZE = 4 * POINT, 9, 10, 9.5
KEY_LENGTH, KEY_PAD, KEY_GAP, LEGEND_ROW = 21 * POINT, 5 * POINT, 14 * POINT, 16 * POINT
CENTRED: dict[str, Any] = {"horizontalalignment": "center"}
SPINE = (("color", GREY), ("linewidth", 0.8))


class Axis(NamedTuple):
    """`ticks` is None for round numbers, or "whole". `names` are those of the ticks."""

    label: str
    ticks: tuple[float, ...] | str | None
    names: tuple[str, ...] | Callable[[float], str]
    pad: float  # points, between the ticks and their names
    label_look: Style
    names_look: Style


def length(words: str, size: float, **style: Any) -> float:
    """Of a line of text, in pixels."""
    parts = templates.template("text", (("s", words), ("fontsize", size), *style.items()))
    return max((part.get("length", 0) for part in parts), default=0) / UNITS_A_PIXEL


def abridged(words: str, room: float, size: float = LABEL_SIZE, **style: Any) -> str:
    """The words on one line, cut to fit into `room` pixels."""
    words = shown = " ".join(words.splitlines())[:200]
    while words and (needed := length(shown, size, **style)) > room:
        words = words[: min(len(words) - 1, math.ceil(len(words) * room / needed))]
        shown = words.rstrip() + "…"
    return shown


def _text(x: float, y: float, words: str, size: float, **style: Any) -> list[Operation]:
    look = {"s": words, "fontsize": size, "color": INK, **style}
    return templates.text(np.array([(x, y)]), tuple(look.items()))


@functools.lru_cache(maxsize=256)
def axes_layer(view: View, x: Axis, y: Axis) -> Layer:
    """Two quiet spines, with as many ticks as have room for their names."""
    left, bottom, width, height = view.box
    across, up = _ticks(view.x, x, horizontal=True), _ticks(view.y, y, horizontal=False)
    strokes = [[(left, bottom), (left + width, bottom)], [(left, bottom), (left, bottom + height)]]
    strokes += [[(at, bottom), (at, bottom - TICK)] for at, _ in across]
    strokes += [[(left, at), (left - TICK, at)] for at, _ in up]
    points = np.array([point for stroke in strokes for point in (*stroke, (np.nan, np.nan))])
    operations = [each | {"crisp": True} for each in templates.line(points, SPINE)]

    below, beside = bottom - TICK - (3.5 + x.pad) * POINT, left - TICK - (2.5 + y.pad) * POINT
    va, drop = ("top", 0) if x.names_look else ("baseline", 0.76 * TICK_SIZE * POINT)
    for at, name in across:
        look = CENTRED | {"verticalalignment": va, **dict(x.names_look)}
        operations += _text(at, below - drop, name, TICK_SIZE, **look)
    for at, name in up:
        look = {"horizontalalignment": "right", **dict(y.names_look)}
        operations += _text(beside, at - 0.36 * TICK_SIZE * POINT, name, TICK_SIZE, **look)
    below -= (TICK_SIZE + 3) * POINT * any(name for _, name in across) + 8 * POINT
    beside -= max((length(name, TICK_SIZE) for _, name in up), default=0) + 5 * POINT
    x_label, y_label = abridged(x.label, width + 0.5 * DPI), abridged(y.label, height + 0.3 * DPI)
    look = CENTRED | dict(x.label_look)
    operations += _text(left + width / 2, below, x_label, LABEL_SIZE, **look)
    upright = CENTRED | {"rotation": 90, "rotation_mode": "anchor", **dict(y.label_look)}
    return Layer(operations + _text(beside, bottom + height / 2, y_label, LABEL_SIZE, **upright))


@functools.lru_cache(maxsize=256)
def title_layer(x: float, y: float, room: float, title: str, look: Style, align: str) -> Layer:
    title = abridged(title, room, fontweight="bold")
    style = {"fontweight": "bold", "horizontalalignment": align, **dict(look)}
    return Layer(_text(x, y + 6 * POINT, title, LABEL_SIZE, **style))


def _ticks(scale: Scale, axis: Axis, *, horizontal: bool) -> list[tuple[float, str]]:
    """The pixel and the name of each tick."""
    for most in (5, 4, 3, 2, 1):
        chosen = axis.ticks if isinstance(axis.ticks, tuple) else _round_values(scale, axis, most)
        names = (
            map(axis.names, chosen) if callable(axis.names) else axis.names or [""] * len(chosen)
        )
        named = zip(scale.pixels(np.array(chosen, dtype=float)).tolist(), names, strict=True)
        ticks = [(at, name) for at, name in named if -0.01 < at - scale.start < scale.length + 0.01]
        widest = max((length(name, TICK_SIZE) for _, name in ticks), default=0)
        gaps = np.abs(np.diff([at for at, _ in ticks]))
        if not horizontal or isinstance(axis.ticks, tuple) or all(gaps > widest + 5 * POINT):
            break
    return ticks


def _round_values(scale: Scale, axis: Axis, most: int) -> Sequence[float]:
    low, high = sorted(scale.limits)
    if scale.log and high >= 20 * low:
        first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
        stride = max(1, math.ceil((last - first) / most))
        return [10.0**power for power in range(first, last + 1) if power % stride == 0]
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=axis.ticks == "whole")
    return list(locator.tick_values(low, high))


Key = tuple[str, tuple[Mark, ...]]  # a label, and the marks that stand beside it


@functools.lru_cache(maxsize=64)
def legend_rows(keys: tuple[Key, ...], width: float, *, wrap: bool) -> tuple[tuple[Key, ...], ...]:
    """The keys in rows that fit the picture. If they may not wrap, the longest are cut."""
    room = width - KEY_LENGTH - 2 * KEY_GAP
    while True:
        rows: list[list[Key]] = [[]]
        for label, marks in keys:
            key = abridged(label.strip(), room, KEY_SIZE), marks
            if rows[-1] and _row_length([*rows[-1], key]) > width - 4 * POINT:
                rows.append([])
            rows[-1].append(key)
        if wrap or len(rows) == 1 or room < KEY_LENGTH:
            return tuple(map(tuple, rows))
        room *= 0.85


def _row_length(row: Sequence[Key]) -> float:
    keys = (KEY_LENGTH + KEY_PAD + length(label, KEY_SIZE) + KEY_GAP for label, _ in row)
    return sum(keys) - KEY_GAP


@functools.lru_cache(maxsize=64)
def legend_layer(rows: tuple[tuple[Key, ...], ...], width: float, top: float) -> Layer:
    """Across the top of the picture, where no curve can run into it."""
    operations = []
    for index, row in enumerate(rows):
        x, y = (width - _row_length(row)) / 2, top - (index + 0.6) * LEGEND_ROW
        for label, marks in row:
            for mark in marks:
                operations += _sample(mark, x, y)
            x += KEY_LENGTH + KEY_PAD
            operations += _text(x, y - 0.36 * KEY_SIZE * POINT, label, KEY_SIZE)
            x += length(label, KEY_SIZE) + KEY_GAP
    return Layer(operations)


def _sample(mark: Mark, x: float, y: float) -> list[Operation]:
    if mark.method == "fill":
        corners = np.array([(0, -1), (1, -1), (1, 1), (0, 1)]) * (KEY_LENGTH, 3.5 * POINT)
        return templates.polygons(corners + (x, y), mark.style)
    ends = np.array([(x, y), (x + KEY_LENGTH, y)])
    stroke = [each for each in templates.line(ends, mark.style) if "at" not in each]
    middle = templates.line(ends.mean(axis=0, keepdims=True), mark.style)
    return stroke + [each for each in middle if "at" in each]
