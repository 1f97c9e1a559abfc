"""Running a function on one case, so that nothing it does reaches the notebook."""

import contextlib
import copy
import io
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlmap_core.practice import values
from mlmap_core.practice.exercises import Function


@dataclass
class Outcome:
    value: Any = None
    error: BaseException | None = None
    changed_argument: int | None = None  # the position of the first that the function altered
    overflowed: bool = False
    printed: str = ""

    @property
    def is_finite(self) -> bool:
        return self.error is None and bool(np.isfinite(values.flatten(self.value)).all())

    def agrees_with(self, other: "Outcome", tolerance: float) -> bool:
        if self.error is not None or other.error is not None:
            return type(self.error) is type(other.error)
        return self.changed_argument == other.changed_argument and values.same(
            self.value, other.value, tolerance
        )


def run(function: Function, case: tuple[Any, ...]) -> Outcome:
    arguments = [copy.deepcopy(argument) for argument in case]
    outcome, printed = Outcome(), io.StringIO()
    with (
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(printed),
        warnings.catch_warnings(record=True) as caught,
        np.errstate(all="ignore", over="warn"),
    ):
        warnings.simplefilter("always")
        try:
            outcome.value = function(*arguments)
        except (Exception, SystemExit) as error:  # the stop button must still end an endless loop
            outcome.error = error
    outcome.printed = printed.getvalue()
    outcome.overflowed = any("overflow" in str(warning.message) for warning in caught)
    for position, (after, before) in enumerate(zip(arguments, case, strict=True)):
        if isinstance(before, np.ndarray | list | dict) and not values.same(after, before, 0):
            outcome.changed_argument = position
            break
    return outcome
