"""The controls above the picture, kept in step with the parameters."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

import ipywidgets

from . import controls
from .scene import Changes

NO_PRESET = "Choose…"


class Panel:
    """A toolbar (presets, buttons) and a grid of controls. It reports only what the user does."""

    def __init__(
        self,
        widgets: Mapping[str, ipywidgets.ValueWidget],
        presets: Collection[str],
        buttons: Mapping[str, Callable[[], None]],
        on_change: Callable[[str, Any], None],
        on_preset: Callable[[str], None],
    ) -> None:
        self.widgets = dict(widgets)
        self.sliders = {
            name: widget for name, widget in widgets.items() if isinstance(widget, controls.SLIDERS)
        }
        self._usual_spans = {name: controls.span(slider) for name, slider in self.sliders.items()}
        self._on_change, self._on_preset = on_change, on_preset
        self._values: dict[str, Any] = {}
        self._showing = False

        for name, widget in self.widgets.items():
            widget.observe(lambda change, name=name: self._moved(name, change.new), "value")
        self.buttons = {label: _button(label, action) for label, action in buttons.items()}
        self.presets = None
        tools = list(self.buttons.values())
        if presets:
            self.presets = controls.choice("Preset", [NO_PRESET, *presets])
            self.presets.observe(self._preset_chosen, "value")
            tools.insert(0, self.presets)
        self.toolbar = ipywidgets.Box(tools, _dom_classes=["mlmap-toolbar"])
        self.grid = ipywidgets.Box(list(self.widgets.values()), _dom_classes=["mlmap-controls"])

    def checked(self, changes: Changes) -> dict[str, Any]:
        """The changes as plain values; a ValueError if a control cannot take its own."""
        return {
            name: controls.checked(name, self.widgets[name], value)
            if name in self.widgets
            else value
            for name, value in changes.items()
        }

    def snapped(self, changes: Changes) -> dict[str, Any]:
        """The changes, each moved to the nearest position of its slider."""
        return {
            name: controls.snap(self.sliders[name], value) if name in self.sliders else value
            for name, value in changes.items()
        }

    def show(
        self, values: Changes, disabled: Collection[str], preset: str | None, moved: str | None
    ) -> None:
        """Make the controls read `values`. The slider named `moved` is in the user's hand."""
        self._values = dict(values)
        self._showing = True
        try:
            for name, widget in self.widgets.items():
                widget.disabled = name in disabled
                if name not in self.sliders:
                    widget.value = values[name]
                elif name != moved or controls.tidy(widget, widget.value) != values[name]:
                    self._place_slider(name, values[name])
            if self.presets:
                self.presets.value = preset or NO_PRESET
        finally:
            self._showing = False

    def undo_rounding(self) -> None:
        """Give each slider that has rounded itself its true value again."""
        for name, slider in self.sliders.items():
            if controls.tidy(slider, slider.value) != controls.tidy(slider, self._values[name]):
                slider.value = self._values[name]

    def _place_slider(self, name: str, value: float) -> None:
        slider, (low, high) = self.sliders[name], self._usual_spans[name]
        wanted = controls.tidy(slider, min(low, value)), controls.tidy(slider, max(high, value))
        with slider.hold_sync():
            if wanted != controls.span(slider):
                controls.set_span(slider, *wanted)
            slider.value = value

    def _moved(self, name: str, value: Any) -> None:
        if self._showing or value == self._values[name]:
            return
        value = controls.tidy(self.widgets[name], value)
        if value != self._values[name] and not self._is_rounding(name, value):
            self._on_change(name, value)

    def _is_rounding(self, name: str, value: float) -> bool:
        """A slider that appears between two positions rounds itself and reports that as a move."""
        # From halfway between two positions, the browser may round either way.
        return name in self.sliders and any(
            value == controls.snap(self.sliders[name], self._values[name] * factor)
            for factor in (1 - 1e-9, 1 + 1e-9)
        )

    def _preset_chosen(self, change: Any) -> None:
        if not self._showing and change.new != NO_PRESET:
            self._on_preset(change.new)


def _button(label: str, action: Callable[[], None]) -> ipywidgets.Button:
    button = ipywidgets.Button(description=label)
    button.on_click(lambda _: action())
    return button
