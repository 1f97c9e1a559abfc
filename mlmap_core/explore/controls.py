"""The controls that a scene declares, and the values that each accepts."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from reprlib import repr as quote  # which cuts what is long
from typing import Any, cast

import numpy as np

from mlmap_core.typed_numbers import read_number

Options = Sequence[Any] | Mapping[str, Any]

LOG_STEP = 0.025  # of a power of ten
LONGEST_TEXT = 10_000  # characters in a box. js/explorer/text_box.js sends at most one more.


@dataclass(frozen=True)
class Control:
    """`only_if` names a parameter that must be true for this control to have an effect."""

    label: str
    _: KW_ONLY
    default: Any = None
    only_if: str | None = None

    def first_value(self) -> Any:
        """The value to start from if there is no default."""
        return False

    def spec(self) -> dict[str, Any]:
        """What the page needs to build the control."""
        return {"kind": "checkbox"}

    def checked(self, name: str, value: Any) -> Any:
        """The value, or a ValueError if this control cannot take it."""
        return value

    def to_page(self, value: Any) -> Any:
        return value

    def from_page(self, sent: Any) -> Any:
        return sent

    def at(self, scene: Any, p: Any) -> Control:
        """The control as it is at these parameters."""
        return self


@dataclass(frozen=True)
class Slider(Control):
    """A number from `low` to `high`; a whole number, if the step is an int.

    With `log`, equal distances are equal factors. With wider `limits`, a call, a preset or a
    typed number may go past the ends, and the slider stretches. `step` may be a method of the
    scene that takes `p`.
    """

    low: float
    high: float
    step: float | Callable[[Any, Any], float] | None = None
    _: KW_ONLY
    log: bool = False
    limits: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if not (0 if self.log else -math.inf) < self.low < self.high < math.inf:
            above = ", both above 0," if self.log else ""
            raise ValueError(f"The slider {self.label!r} needs two ends{above} with low < high.")
        if not (self.step is None or callable(self.step) or self.step > 0):
            raise ValueError(f"The slider {self.label!r} needs a step above 0, not {self.step}.")

    @property
    def step_size(self) -> float:
        if self.step or self.log:
            return cast(float, self.step or LOG_STEP)
        if isinstance(self.low, int) and isinstance(self.high, int) and self.high - self.low > 1:
            return 1
        return 10.0 ** math.floor(math.log10((self.high - self.low) / 50))

    @property
    def is_whole(self) -> bool:
        return isinstance(self.step_size, int) and not self.log

    def first_value(self) -> float:
        return self.low

    def spec(self) -> dict[str, Any]:
        ends = {"low": float(self.low), "high": float(self.high)}
        return {"kind": "slider", **ends, "step": self.step_size, "log": self.log}

    def checked(self, name: str, value: Any) -> Any:
        low, high = self.limits or (self.low, self.high)
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and low <= value <= high) or (self.is_whole and value != int(value)):
            kind = "a whole number" if self.is_whole else "a number"
            raise ValueError(f"{name} must be {kind} from {low:,} to {high:,}, not {quote(value)}.")
        return int(value) if self.is_whole else value

    def to_page(self, value: Any) -> float:
        return float(value)

    def from_page(self, sent: Any) -> Any:
        """A position of the slider, or the text in the box beside it."""
        if not isinstance(sent, str):
            return sent if self.is_whole else float(sent)
        is_grouped = self.is_whole and re.fullmatch(r"\s*[-−]?[1-9]\d{0,2}(,\d{3})+\s*", sent)
        example = "1200" if self.is_whole else "0.5 or 1/2"
        number = read_number(sent.replace(",", "") if is_grouped else sent, example)
        return int(number) if self.is_whole and number.is_integer() else number

    def at(self, scene: Any, p: Any) -> Control:
        return replace(self, step=self.step(scene, p)) if callable(self.step) else self

    def snapped(self, value: float, now: float) -> float:
        """The nearest position, when the slider is stretched to hold `now`."""
        low, high = min(self.low, now), max(self.high, now)
        value, step = min(max(value, low), high), self.step_size
        if self.log:
            power = round(math.log10(value / self.low) / step) * step
            value = float(f"{self.low * 10**power:.3g}")
        else:
            value = round(self.low + round((value - self.low) / step) * step, 10) + 0
        return min(max(value, low), high)


@dataclass(frozen=True)
class Choice(Control):
    """A menu of values, or of values by their labels.

    `options` may be a method of the scene that takes `p`. Its `translate` then checks the value.
    """

    options: Options | Callable[[Any, Any], Options]

    @property
    def by_label(self) -> dict[str, Any]:
        assert not callable(self.options)
        if isinstance(self.options, Mapping):
            return dict(self.options)
        return {str(option): option for option in self.options}

    def first_value(self) -> Any:
        return None if callable(self.options) else next(iter(self.by_label.values()))

    def spec(self) -> dict[str, Any]:
        return {"kind": "choice", "options": list(self.by_label)}

    def checked(self, name: str, value: Any) -> Any:
        if not callable(self.options) and value not in self.by_label.values():
            allowed = ", ".join(map(repr, self.by_label.values()))
            raise ValueError(f"{name} must be one of {allowed}, not {quote(value)}.")
        return value

    def to_page(self, value: Any) -> Any:
        return next((label for label, option in self.by_label.items() if option == value), "")

    def from_page(self, sent: Any) -> Any:
        if sent not in self.by_label:
            raise ValueError(f"{quote(sent)} is no longer one of the options.")
        return self.by_label[sent]

    def at(self, scene: Any, p: Any) -> Control:
        return replace(self, options=self.options(scene, p)) if callable(self.options) else self


@dataclass(frozen=True)
class Checkbox(Control):
    """True or False."""

    def checked(self, name: str, value: Any) -> Any:
        if not isinstance(value, bool):
            raise ValueError(f"{name} must be True or False, not {quote(value)}.")
        return value


@dataclass(frozen=True)
class Text(Control):
    """A line of text, sent on Enter or on leaving the box."""

    placeholder: str = ""

    def first_value(self) -> str:
        return ""

    def spec(self) -> dict[str, Any]:
        return {"kind": "text", "placeholder": self.placeholder}

    def from_page(self, sent: Any) -> Any:
        if len(sent) > LONGEST_TEXT:
            raise ValueError(f"That is too long. A box takes at most {LONGEST_TEXT:,} characters.")
        return sent

    def checked(self, name: str, value: Any) -> Any:
        if not isinstance(value, str):
            raise ValueError(f"{name} must be text in quotes, not {quote(value)}.")
        return value


def checked(controls: Mapping[str, Control], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes as plain Python values; a ValueError if a control cannot take its own."""
    plain = dict(changes)
    for name in plain:
        if name in controls:
            value = plain[name].item() if isinstance(plain[name], np.generic) else plain[name]
            plain[name] = controls[name].checked(name, value)
    return plain
