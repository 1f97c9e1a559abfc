"""Controls that a scene supplies as stock ipywidgets, through `Scene.controls`."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

import ipywidgets
from ipywidgets import FloatLogSlider, FloatSlider, IntSlider

from mlmap_core.widgets.cell_widget import close_family

from .controls import Checkbox, Choice, Control, Slider, Text
from .params import Changes, same


class StockControls:
    """The page draws the common kinds itself, so that it can fetch their frames ahead.

    Their widgets still hold the value, and can set it. Any other kind is shown as it is, in `box`.
    """

    def __init__(self, widgets: Mapping[str, ipywidgets.ValueWidget]) -> None:
        self.widgets = dict(widgets)
        self.on_change: Callable[[Changes], None] = lambda _: None
        self._showing = False
        others = [widget for widget in self.widgets.values() if _stand_in(widget) is None]
        self.box = ipywidgets.Box(others, _dom_classes=["mlmap-stock"]) if others else None
        for name, widget in self.widgets.items():
            widget.observe(lambda change, name=name: self._moved(name, change.new), "value")

    def stand_ins(self) -> dict[str, Control]:
        found = {name: _stand_in(widget) for name, widget in self.widgets.items()}
        return {name: control for name, control in found.items() if control}

    def show(self, values: Changes, disabled: Collection[str]) -> None:
        self._showing = True
        try:
            for name, widget in self.widgets.items():
                widget.disabled = name in disabled
                if not same(widget.value, values[name]):
                    widget.value = values[name]
        finally:
            self._showing = False

    def close(self) -> None:
        for widget in filter(None, [self.box, *self.widgets.values()]):
            close_family(widget)

    def _moved(self, name: str, value: Any) -> None:
        if not self._showing:
            self.on_change({name: value})


def _stand_in(widget: Any) -> Control | None:
    label = getattr(widget, "description", "")
    if isinstance(widget, IntSlider | FloatSlider | FloatLogSlider) and widget.min < widget.max:
        if not isinstance(widget, FloatLogSlider):
            step = widget.step or (1 if isinstance(widget, IntSlider) else None)
            return Slider(label, widget.min, widget.max, step)
        low, high = (float(f"{widget.base**end:.3g}") for end in (widget.min, widget.max))
        step = widget.step and widget.step * math.log10(widget.base)
        return Slider(label, low, high, step or None, log=True)
    if isinstance(widget, ipywidgets.Dropdown):
        return Choice(label, dict(zip(widget._options_labels, widget._options_values, strict=True)))
    if isinstance(widget, ipywidgets.Checkbox):
        return Checkbox(label)
    return Text(label, widget.placeholder) if type(widget) is ipywidgets.Text else None
