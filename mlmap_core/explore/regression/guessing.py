"""Parameters that the user tunes by hand, in the units of whatever data they bring."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import ipywidgets

from ...widgets.controls import checked, slider
from ...widgets.params import Params
from ...widgets.scene import Changes, Scene

#: A number; "mle", which follows the data; or None, for a poor first guess.
Guess = float | Literal["mle"] | None


@dataclass(frozen=True)
class Dial:
    """The slider of a `Guess`. It has a name of its own, because it can only hold numbers."""

    name: str
    label: str
    low: float
    high: float
    first_guess: float
    positive: bool = False

    def widget(self) -> ipywidgets.ValueWidget:
        span = self.high - self.low
        step = 10.0 ** math.floor(math.log10(span / 50))
        low, high = (round(end / step) * step for end in (self.low, self.high))
        low = max(low, step) if self.positive else low
        limits = (step / 1000 if self.positive else low - 100 * span, high + 100 * span)
        widget = slider(self.label, round(low, 12), round(high, 12), step, limits=limits)
        if step >= 1:
            widget.readout_format = ".0f"
        return widget


class GuessingScene(Scene):
    """Set `dials` by parameter, define `mle`, and read the parameters through `values`."""

    dials: Mapping[str, Dial]

    def mle(self, p: Params) -> Mapping[str, float]:
        """By parameter. A standard deviation of 0 means that the likelihood has no maximum."""
        raise NotImplementedError

    def values(self, p: Params) -> Params:
        numbers = {}
        for name, dial in self.dials.items():
            if p[name] == "mle":
                best = self.mle(p)[name]
                numbers[name] = dial.low if dial.positive and best == 0 else best
            else:
                numbers[name] = dial.first_guess if p[name] is None else p[name]
        return Params(numbers)

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        self._sliders = {dial.name: dial.widget() for dial in self.dials.values()}
        return dict(self._sliders)

    def derived(self, p: Params) -> Changes:
        return {self.dials[name].name: value for name, value in self.values(p).items()}

    def translate(self, p: Params, changes: Changes) -> Changes:
        changes = dict(changes)
        for name, dial in self.dials.items():
            if dial.name in changes:
                changes[name] = changes.pop(dial.name)
            value = changes.get(name)
            if isinstance(value, str) and value != "mle":
                raise ValueError(f"{name} must be a number or 'mle', not {value!r}.")
            if value is not None and not isinstance(value, str):
                changes[name] = checked(name, self._sliders[dial.name], value)
        return changes
