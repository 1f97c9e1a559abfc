"""Running a student's function, so that nothing it does reaches the notebook."""

import contextlib
import copy
import inspect
import io
import linecache
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlmap_core.practice import values
from mlmap_core.practice.exercises import Function


class TimeUp(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""


class Printed(io.StringIO):
    """Keeps the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: 2000 - self.tell()])
        return len(text)


Work = Callable[[], Any]
Guard = Callable[[Work, Printed], Any]  # does the work and keeps its printing; may raise TimeUp
Guards = Callable[[float], Guard]  # gives a guard whose calls share so many seconds


def untimed(seconds: float) -> Guard:
    """For a caller with one thread, which keeps the time from outside."""

    def guard(work: Work, printed: Printed) -> Any:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            return work()

    return guard


@dataclass(frozen=True)
class Raised:
    """What is kept of an exception. The exception itself would keep every local array alive."""

    kind: type[BaseException]
    message: str
    line_number: int | None = None  # the student's last line to run, passing over libraries
    line: str = ""

    @classmethod
    def of(cls, error: BaseException, function: Function) -> "Raised":
        try:
            message = str(error).strip()[:300]
        except Exception:  # as for ValueError(10**5000)
            message = ""
        namespace = getattr(inspect.unwrap(function), "__globals__", None)
        for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
            if frame.f_globals is namespace and number:
                line = linecache.getline(frame.f_code.co_filename, number).strip()
                return cls(type(error), message, number, line or f"in {frame.f_code.co_name}")
        return cls(type(error), message)


@dataclass
class Outcome:
    value: Any = None
    error: Raised | None = None
    changed_argument: int | None = None  # the position of the first that the function altered
    overflowed: bool = False
    printed: str = ""

    @property
    def timed_out(self) -> bool:
        return self.error is not None and self.error.kind is TimeUp

    @property
    def is_finite(self) -> bool:
        return self.error is None and bool(np.isfinite(values.flatten(self.value)).all())

    def agrees_with(self, other: "Outcome", tolerance: float) -> bool:
        if self.error is not None or other.error is not None:
            return bool(self.error and other.error and self.error.kind is other.error.kind)
        return self.changed_argument == other.changed_argument and values.same(
            self.value, other.value, tolerance
        )


@dataclass
class Trial:
    """One case, with what the reference and the student's function made of it."""

    case: tuple[Any, ...]
    expected: Outcome
    actual: Outcome
    passed: bool = False
    objection: str | None = None  # from the exercise's own acceptance test


def attempt(work: Work, function: Function, guard: Guard | None = None) -> Outcome:
    """Do some work that calls the student's `function`. Only the stop button gets through."""
    outcome, printed = Outcome(), Printed()

    def note_overflow(kind: str, flag: int) -> None:
        outcome.overflowed = True

    with np.errstate(all="ignore", over="call", call=note_overflow):
        try:
            outcome.value = guard(work, printed) if guard else work()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            outcome.error = Raised.of(error, function)
            traceback.clear_frames(error.__traceback__)
    outcome.printed = printed.getvalue()
    return outcome


def run(function: Function, case: tuple[Any, ...], guard: Guard | None = None) -> Outcome:
    """Call a function on its own copy of one case."""
    arguments = [copy.deepcopy(argument) for argument in case]
    with warnings.catch_warnings(action="ignore"):
        outcome = attempt(lambda: values.bounded(function(*arguments)), function, guard)
    for position, (after, before) in enumerate(zip(arguments, case, strict=True)):
        is_mutable = isinstance(before, np.ndarray | list | dict)
        if is_mutable and not values.same(values.bounded(after), values.bounded(before), 0):
            outcome.changed_argument = position
            break
    return outcome
