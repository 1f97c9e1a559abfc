"""Parameters that the user tunes by hand, in the units of whatever data they bring."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from mlmap_core import Scene, Slider, cached
from mlmap_core.explore.controls import checked
from mlmap_core.explore.scene_params import Changes, Params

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

    @property
    def step(self) -> float:
        return 10.0 ** math.floor(math.log10((self.high - self.low) / 50))

    def slider(self) -> Slider:
        span, step = self.high - self.low, self.step
        low, high = (round(end / step) * step for end in (self.low, self.high))
        low = max(low, step) if self.positive else low
        limits = (step / 1000 if self.positive else low - 100 * span, high + 100 * span)
        return Slider(self.label, round(low, 12), round(high, 12), step, limits=limits)


class GuessingScene(Scene):
    """Give `dials` by parameter, define `mle`, and read the parameters through `values`."""

    def __init__(self, **dials: Dial) -> None:
        self.dials = dials
        for dial in dials.values():
            setattr(self, dial.name, dial.slider())

    def mle(self, p: Params) -> Mapping[str, float]:
        """By parameter. A standard deviation of 0 means that the likelihood has no maximum."""
        raise NotImplementedError

    @cached
    def values(self, p: Params) -> Params:
        numbers = {}
        for name, dial in self.dials.items():
            if p[name] == "mle":
                best = self.mle(p)[name]
                numbers[name] = dial.low if dial.positive and best == 0 else best
            else:
                numbers[name] = dial.first_guess if p[name] is None else p[name]
        return Params(numbers)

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
                changes |= checked({name: getattr(self, dial.name)}, {name: value})
        return changes
