"""The figure that a scene's `plot` is given, and the picture that comes of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mlmap_core.explore.rendering.geometry import DPI, Layer

from .axes_and_legend import LEGEND_ROW, Key, axes_layer, legend_layer, legend_rows, title_layer
from .handles import PlacedHandle, placed
from .mark import Mark
from .panel import Panel
from .style import INK
from .view import View

# In inches. Type has its size in points, so a narrower sheet makes it larger on the screen.
USUAL = 8.0, 3.4
NARROW, STACKED_HEIGHT, STACKED_LEFT, TITLE_ROOM = 4.0, 2.1, 0.68, 0.28

Layers = dict[tuple[Mark, View], Layer]


class Picture(NamedTuple):
    inches: tuple[float, float]
    narrow: bool
    layers: list[Layer]
    handles: list[PlacedHandle]
    legend: float  # its height. On a narrow sheet, the panels share the rest equally.
    titles: list[str]  # one for each panel

    def fits(self, sheet: "Sheet") -> bool:
        return self.narrow == sheet.narrow and (self.narrow or self.inches == sheet.inches)


class Sheet:
    """One frame's panels. They stand in a row or, if the screen is `narrow`, in a column.

    A row of panels fills `inches`, which on a slide is the room that the slide has left.
    """

    def __init__(self, narrow: bool = False, inches: tuple[float, float] = USUAL) -> None:
        self.narrow, self.inches = narrow, inches
        self._panels: list[Panel] = []
        self._order: Sequence[str] = ()

    def panel(self, **settings: Any) -> Panel:
        """The one panel of a picture, with the settings of `Panel.set`."""
        (panel,) = self.panels(1, left=0.72, bottom=0.52)
        panel.set(**settings)
        return panel

    def panels(
        self,
        *widths: float,
        left: float = 0.62,
        right: float = 0.16,
        bottom: float = 0.48,
        top: float | None = None,
        gap: float | Sequence[float] = 0.76,
    ) -> list[Panel]:
        """Panels of these relative widths. Margins are in inches.

        The top margin holds the legend and, if there are several panels, their titles.
        """
        if self._panels:
            raise ValueError("Ask for all the panels at once, as in figure.panels(2, 1).")
        top = (0.36 if len(widths) == 1 else 0.6) if top is None else top
        margins = [left, *np.broadcast_to(gap, len(widths) - 1).tolist()]
        unit, x = (self.inches[0] - right - sum(margins)) / sum(widths), 0.0
        for index, (margin, width) in enumerate(zip(margins, widths, strict=True)):
            if self.narrow:
                x, high = max(margin, STACKED_LEFT), STACKED_HEIGHT + 0.4 * (len(widths) == 1)
                y = bottom + (len(widths) - 1 - index) * (high + bottom + TITLE_ROOM)
                box = [x, y, NARROW - x - max(right, 0.24), high]
                bare = [0.05, y - bottom + 0.05, NARROW - 0.1, high + bottom - 0.05]
            else:
                box = [x + margin, bottom, width * unit, self.inches[1] - bottom - top]
                bare = [x + margin, 0.05, width * unit, self.inches[1] - top - 0.05]
                x += margin + width * unit
            self._panels.append(Panel(box, bare))
        self._top = self._panels[0].box[1] + self._panels[0].box[3]
        return list(self._panels)

    def legend(self, *labels: str) -> None:
        """Put these labels first. The others follow in the order in which they were drawn."""
        self._order = labels

    def picture(self, known: Layers) -> Picture:
        """`known` holds the layers of the last frame, and afterwards those of this one."""
        if not self._panels:
            raise ValueError("The scene's plot made no panel. Begin with ax = figure.panel().")
        width = NARROW if self.narrow else self.inches[0]
        keys = self._keys()
        rows = legend_rows(keys, width * DPI, wrap=self.narrow) if keys else ()
        legend = round(len(rows) * LEGEND_ROW / DPI, 2)
        inches = width, round(self._top + TITLE_ROOM + legend, 2) if self.narrow else self.inches[1]
        layers, handles = [legend_layer(rows, width * DPI, inches[1] * DPI)], []
        earlier = known.copy()
        known.clear()
        for panel in self._panels:
            view = panel.view()
            layers += self._axes_and_title(panel, view, width)
            for _, mark in sorted(panel.marks, key=lambda entry: entry[0]):
                key = mark, view
                layers.append(earlier.get(key) or Layer(mark.operations(view)))
                known[key] = layers[-1]
            handles += placed(panel.handles, view, inches)
        layers = [layer for layer in layers if layer.json != "[]"]
        titles = [panel.settings.get("title", "") for panel in self._panels]
        return Picture(inches, self.narrow, layers, handles, legend, titles)

    def _keys(self) -> tuple[Key, ...]:
        marks: dict[str, tuple[Mark, ...]] = dict.fromkeys(self._order, ())
        for label, mark in (key for panel in self._panels for key in panel.labelled):
            sample = Mark(mark.method, mark.style)
            if sample not in marks.setdefault(label, ()):
                marks[label] += (sample,)
        return tuple((label, entry) for label, entry in marks.items() if entry)

    def _axes_and_title(self, panel: Panel, view: View, width: float) -> list[Layer]:
        layers, has_axes = [], panel.settings.get("axis", True)
        if has_axes:
            layers.append(axes_layer(view, panel.axis_of("x"), panel.axis_of("y")))
        if title := panel.settings.get("title"):
            left, bottom, wide, high = view.box
            room = min(wide + 0.7 * DPI, width * DPI - left) if has_axes else wide
            x, align = (left, "left") if has_axes else (left + wide / 2, "center")
            look = ("color", panel.settings.get("title_color", INK)), *panel.looks.get("title", ())
            layers.append(title_layer(x, bottom + high, room, title, look, align))
        return layers
