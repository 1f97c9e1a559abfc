"""Short ways to make the stock ipywidgets that explorers use, and the values that each accepts."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import ipywidgets
import numpy as np

SLIDERS = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.FloatLogSlider)
Range = tuple[float, float]


def slider(
    label: str, low: float, high: float, step: float, *, limits: Range | None = None
) -> ipywidgets.ValueWidget:
    """A slider, of whole numbers if `step` is an int.

    With wider `limits`, a call or a preset may go past its ends, and the slider stretches.
    """
    if isinstance(step, int):
        widget = ipywidgets.IntSlider(min=low, max=high, step=step, description=label)
    else:
        decimals = len(np.format_float_positional(step).partition(".")[2])
        widget = ipywidgets.FloatSlider(
            min=low, max=high, step=step, description=label, readout_format=f".{max(decimals, 2)}f"
        )
    widget.limits = limits or (low, high)
    return widget


def log_slider(
    label: str, low: float, high: float, *, limits: Range | None = None
) -> ipywidgets.ValueWidget:
    """A slider on which equal distances are equal factors."""
    widget = ipywidgets.FloatLogSlider(
        value=low,
        min=math.log10(low),
        max=math.log10(high),
        step=0.025,
        description=label,
        readout_format=".3r",
    )
    widget.limits = limits or (low, high)
    return widget


def choice(label: str, options: Sequence[Any] | Mapping[str, Any]) -> ipywidgets.ValueWidget:
    """A drop-down list of values, or of values by their labels."""
    pairs = list(options.items()) if isinstance(options, Mapping) else options
    return ipywidgets.Dropdown(options=pairs, description=label)


def checkbox(label: str) -> ipywidgets.ValueWidget:
    return ipywidgets.Checkbox(description=label, indent=False)


def text(label: str, placeholder: str) -> ipywidgets.ValueWidget:
    """A line of text, sent on Enter or on leaving the box."""
    return ipywidgets.Text(description=label, placeholder=placeholder, continuous_update=False)


def span(widget: ipywidgets.ValueWidget) -> Range:
    """The values at the two ends of a slider."""
    if isinstance(widget, ipywidgets.FloatLogSlider):
        return tidy(widget, widget.base**widget.min), tidy(widget, widget.base**widget.max)
    return widget.min, widget.max


def set_span(widget: ipywidgets.ValueWidget, low: float, high: float) -> None:
    if isinstance(widget, ipywidgets.FloatLogSlider):
        low, high = math.log(low, widget.base), math.log(high, widget.base)
    widget.min, widget.max = low, high


def tidy(widget: ipywidgets.ValueWidget, value: Any) -> Any:
    """Drop the rounding noise of the browser's slider arithmetic."""
    if isinstance(widget, ipywidgets.FloatLogSlider):
        return float(f"{value:.3g}")
    return round(value, 10) + 0.0 if isinstance(widget, ipywidgets.FloatSlider) else value


def snap(widget: ipywidgets.ValueWidget, value: float) -> float:
    """The position of a slider that is nearest to `value`."""
    low, high = span(widget)
    value = min(max(value, low), high)
    is_log = isinstance(widget, ipywidgets.FloatLogSlider)
    position = math.log(value, widget.base) if is_log else value
    if widget.step:
        position = widget.min + round((position - widget.min) / widget.step) * widget.step
    return min(max(tidy(widget, widget.base**position if is_log else position), low), high)


def checked(name: str, widget: ipywidgets.ValueWidget, value: Any) -> Any:
    """`value` as a plain Python value, or a ValueError if this control cannot take it."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(widget, SLIDERS):
        low, high = getattr(widget, "limits", None) or span(widget)
        whole = isinstance(widget, ipywidgets.IntSlider)
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and low <= value <= high) or (whole and value != int(value)):
            kind = "a whole number" if whole else "a number"
            raise ValueError(f"{name} must be {kind} from {low:,} to {high:,}, not {value!r}.")
        return int(value) if whole else value
    if isinstance(widget, ipywidgets.Checkbox) and not isinstance(value, bool):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    if isinstance(widget, ipywidgets.Text) and not isinstance(value, str):
        raise ValueError(f"{name} must be text in quotes, not {value!r}.")
    if isinstance(widget, ipywidgets.Dropdown) and value not in options(widget):
        allowed = ", ".join(map(repr, options(widget)))
        raise ValueError(f"{name} must be one of {allowed}, not {value!r}.")
    return value


def options(widget: ipywidgets.Dropdown) -> tuple[Any, ...]:
    """The values, not the labels, of a drop-down list."""
    return widget._options_values
