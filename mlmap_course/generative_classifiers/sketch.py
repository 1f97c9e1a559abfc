"""An image of 8 by 8 pixels that can be drawn on.

Its parameters are `drawn`, the rows of the image; `tool`; and `pen`, which holds the pen's row
and column, and the number of the pixel at which its stroke began.
"""

from __future__ import annotations

from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.explore.drawing.panel import Panel, parted
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_core.widgets.web_widget import WebWidget, read_module

SIDE = 8
EDGES = np.arange(SIDE + 1) - 0.5
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
TOOLS = {"Draw": "draw", "Erase": "erase", "Move": "move"}
JS = Path(__file__).with_name("js")

Pen = tuple[int, int, int]
NO_PIXEL = -1


class PenInput(WebWidget):
    """Shows nothing. In the explorer that holds it, every tap and every arrow key draws."""

    _esm = read_module(JS / "pen.js")
    _css = (JS / "pen.css").read_text(encoding="utf-8")


def as_text(pixels: Array) -> str:
    """Such as "..###... .#...#.. " and six more rows."""
    return " ".join("".join(row) for row in np.where(pixels.reshape(SIDE, SIDE), "#", "."))


def as_pixels(drawn: Any) -> Array:
    signs = "".join(drawn.split()) if isinstance(drawn, str) else ""
    if len(signs) != SIDE**2 or set(signs) - {"#", "."}:
        raise ValueError('drawn must be 8 rows of 8 signs, with "#" for ink and "." for none.')
    return np.array([sign == "#" for sign in signs], dtype=float)


def checked_pen(pen: Any) -> Pen:
    match pen:
        case (Integral() as row, Integral() as column, Integral() as began) if int(row) in range(
            SIDE
        ) and int(column) in range(SIDE):
            return int(row), int(column), int(began)
    raise ValueError(f"pen must be like (0, 3, -1), with a row and a column from 0 to 7: {pen!r}.")


def places(pixels: ArrayLike) -> tuple[Array, Array]:
    """The x and y of the middle of each pixel that is not 0."""
    rows, columns = np.divmod(np.flatnonzero(pixels), SIDE)
    return columns.astype(float), SIDE - 1.0 - rows


def squares(ax: Panel, areas: Array, **look: Any) -> None:
    """A square in each pixel, which covers this share of it. It is far quicker than `imshow`."""
    halves = np.sqrt(areas[areas != 0])[:, None, None] / 2
    ax.fill(*parted(np.column_stack(places(areas))[:, None] + halves * CORNERS).T, **look)


def show_grid(ax: Panel, title: str) -> None:
    view = (-0.6, SIDE - 0.4)
    ax.set(xlim=view, ylim=view, aspect="equal", axis=False, title=title)
    lines = np.array([[(edge, EDGES[0]), (edge, EDGES[-1])] for edge in EDGES])
    ax.strokes(np.concatenate([lines, lines[..., ::-1]]), color="#b8b8b8", linewidth=0.5)


def add_pen(ax: Panel, p: Params, pixels: Array) -> None:
    """The pen, which the arrow keys move, and a handle on each pixel to begin a stroke there."""
    row, column, _ = p.pen
    ax.dot(column, SIDE - 1 - row, style="mle", marker="o", markersize=6)
    ax.handle("the pen", column, SIDE - 1 - row, partial(_stroke, p, pixels, NO_PIXEL))
    for pixel in range(SIDE**2):
        row, column = divmod(pixel, SIDE)
        label, move = f"row {row + 1}, column {column + 1}", partial(_stroke, p, pixels, pixel)
        ax.handle(label, column, SIDE - 1 - row, move, minor=True)


def _stroke(p: Params, pixels: Array, began: int, x: float, y: float) -> Changes:
    """A quick hand skips pixels, so each move is joined to the last one of its stroke."""
    row, column = np.clip([SIDE - 1 - round(y), round(x)], 0, SIDE - 1).tolist()
    goes_on = began == NO_PIXEL or (began == p.pen[2] and began != SIDE * row + column)
    start = p.pen[:2] if goes_on else divmod(began, SIDE)
    length = max(abs(row - start[0]), abs(column - start[1]))
    rows, columns = np.linspace(start, (row, column), length + 1).round().astype(int).T
    after = pixels.copy()
    if p.tool != "move":
        after[SIDE * rows + columns] = p.tool == "draw"
    drawn = p.drawn if (after == pixels).all() else as_text(after)
    return {"pen": (row, column, p.pen[2] if began == NO_PIXEL else began), "drawn": drawn}
