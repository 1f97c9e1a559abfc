"""Deciding whether a function solves an exercise and, if it does not, why."""

import dis
import inspect
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mlmap_core.practice import shortcuts, values
from mlmap_core.practice.exercises import Exercise, Function
from mlmap_core.practice.outcome import Outcome, run
from mlmap_core.practice.time_limit import TimeLimit

Status = Literal["solved", "not yet", "not started"]


@dataclass
class Trial:
    """One case, with what the reference and the student's function made of it."""

    case: tuple[Any, ...]
    expected: Outcome
    actual: Outcome
    passed: bool = False
    objection: str | None = None  # from the exercise's own acceptance test


@dataclass
class Verdict:
    status: Status
    message: str
    failure: Trial | None = None  # the case to show


def diagnose(exercise: Exercise, function: Function) -> Verdict:
    limit, trials = TimeLimit(exercise.time_limit), []
    for case in exercise.cases:
        trials.append(_try(exercise, function, case, limit))
        if trials[-1].actual.timed_out:
            message = (
                f"It did not finish within the time limit of {exercise.time_limit:g} s, and was "
                "stopped. Look for a loop that never ends."
            )
            return Verdict("not yet", message, trials[-1])
    if shortcut := shortcuts.first_used(function, exercise.forbidden):
        message = (
            f"It uses `{shortcut}`, which is a good choice in your own projects. Here the aim is "
            "to see how it works, so write that step yourself."
        )
        return Verdict("not yet", message)
    if all(trial.passed for trial in trials):
        overflowed = [trial for trial in trials if trial.actual.overflowed]
        if overflowed and not exercise.allow_overflow:
            message = (
                "The results are right, but only by luck: a number overflows on the way. "
                "`np.exp` gives `inf` for anything above 710."
            )
            return Verdict("not yet", message, overflowed[0])
        return Verdict("solved", _praise(trials))
    if all(_is_blank(function, trial.actual) for trial in trials):
        message = f"Put your code in place of `...` and run the cell again. {exercise.ban}"
        return Verdict("not started", message.strip())
    failure = next(trial for trial in trials if not trial.passed)
    if not _takes(function, failure.case):
        parameters = ", ".join(inspect.signature(exercise.solution).parameters)
        return Verdict("not yet", f"The first line should be `def {exercise.name}({parameters}):`.")
    message = (
        _known_mistake(exercise, trials, failure)
        or _fault(exercise, failure)
        or failure.objection
        or _pattern(exercise, trials)
        or _tally(trials)
    )
    return Verdict("not yet", message, failure)


def _try(exercise: Exercise, function: Function, case: tuple[Any, ...], limit: TimeLimit) -> Trial:
    trial = Trial(case, run(exercise.solution, case), run(function, case, limit))
    expected, actual = trial.expected, trial.actual
    if expected.error is not None:
        trial.passed = bool(actual.error and issubclass(actual.error.kind, expected.error.kind))
    elif exercise.accept is None:
        trial.passed = actual.agrees_with(expected, exercise.tolerance)
    elif actual.value is not None and actual.is_finite and actual.changed_argument is None:
        # An acceptance test may assume a sensible result, so its own failure is a refusal.
        judgement = run(lambda *case: exercise.accept(actual.value, *case), case)  # type: ignore[misc]
        trial.passed = judgement.error is None and judgement.value is None
        trial.objection = judgement.value
    return trial


def _praise(trials: list[Trial]) -> str:
    message = "It passes the check." if len(trials) == 1 else f"It passes all {len(trials)} cases."
    if any(trial.actual.overflowed for trial in trials):
        message += (
            " NumPy warned of an overflow on the way, though the results survived it. "
            "Can you avoid the warning too?"
        )
    return message


def _is_blank(function: Function, outcome: Outcome) -> bool:
    if outcome.value is ... or (outcome.error and outcome.error.kind is NotImplementedError):
        return True
    idle = {"RESUME", "NOP", "LOAD_CONST", "LOAD_COMMON_CONSTANT", "RETURN_CONST", "RETURN_VALUE"}
    return (
        outcome.value is None
        and outcome.error is None
        and inspect.isfunction(function)
        and all(step.opname in idle for step in dis.get_instructions(function))
    )


def _takes(function: Function, case: tuple[Any, ...]) -> bool:
    try:
        inspect.signature(function).bind(*case)
    except TypeError:
        return False
    except ValueError:  # a built-in that publishes no signature
        pass
    return True


def _known_mistake(exercise: Exercise, trials: list[Trial], failure: Trial) -> str | None:
    """The message of the known mistake that behaves most like the student's function.

    They must fail alike on the case shown. They may differ where either breaks down, so that a
    flipped sign is still recognized in a function that also mishandles the edges.
    """
    best_message, best_score = None, 0
    for mistake, message in exercise.mistakes.items():
        score = 0
        for trial in trials:
            outcome = run(mistake, trial.case)
            if trial.actual.agrees_with(outcome, exercise.tolerance):
                score += 1
            elif trial is failure or (trial.actual.is_finite and outcome.is_finite):
                break
        else:
            if score > best_score:
                best_message, best_score = message, score
    return best_message


def _fault(exercise: Exercise, failure: Trial) -> str | None:
    """What is wrong with the failing case, where that is more than a wrong number."""
    expected, actual = failure.expected, failure.actual
    if expected.error is not None:
        name = expected.error.kind.__name__
        return f"This input has no answer, so the function should raise `{name}`."
    if actual.error is not None and actual.error.kind is SystemExit:
        return "It calls `exit`, which is for ending Python itself. Use `return` to end a function."
    if actual.error is not None:
        return "It stops with an error."
    if actual.value is None:
        return "It returns `None`. Is a `return` missing?"
    if actual.changed_argument is not None:
        name = argument_names(exercise, failure.case)[actual.changed_argument]
        return (
            f"It changes its argument `{name}`, which the caller still needs. Operators such as "
            "`-=` alter an array in place: make a new array instead."
        )
    wanted, got = values.shape(expected.value), values.shape(actual.value)
    if wanted != got and failure.objection is None:
        message = (
            f"It returns {values.describe(actual.value)}, and should return "
            f"{values.describe(expected.value)}."
        )
        return message + _shape_advice(expected.value, actual.value)
    broke_down = ~np.isfinite(values.flatten(actual.value))
    if wanted == got and (broke_down & np.isfinite(values.flatten(expected.value))).any():
        if actual.overflowed:
            return "A number overflows on the way. `np.exp` gives `inf` for anything above 710."
        if not np.isnan(values.flatten(actual.value)).any():
            return "The result is infinite. Look for a logarithm of 0 or a division by 0."
    if np.isnan(values.flatten(actual.value)).any():
        return "The result has a `nan`, which comes of `0 / 0`, `0 * inf` or `inf - inf`."
    return None


def _shape_advice(expected: Any, actual: Any) -> str:
    wanted, got = values.as_numbers(expected), values.as_numbers(actual)
    if wanted is None or got is None or isinstance(expected, tuple):
        return ""
    if wanted.shape == got.shape[::-1]:
        return " Is it transposed?"
    if wanted.squeeze().shape == got.squeeze().shape:
        return " Only an axis of length 1 differs."
    if wanted.ndim == 0:
        return " Is a sum missing?"
    return " Check the `axis` of each sum, and the order of each product."


def _pattern(exercise: Exercise, trials: list[Trial]) -> str | None:
    """A slip that explains all the numbers at once: a sign, a factor or an added constant."""
    pairs = [
        (values.flatten(trial.actual.value), values.flatten(trial.expected.value))
        for trial in trials
        if trial.actual.is_finite
        and trial.expected.is_finite
        and values.shape(trial.actual.value) == values.shape(trial.expected.value)
    ]
    if exercise.accept is not None or len(pairs) < 2:
        return None
    got, wanted = (np.concatenate(side) for side in zip(*pairs, strict=True))
    if np.unique(wanted[wanted != 0]).size < 2 or values.same(got, wanted, exercise.tolerance):
        return None
    largest, smallest = np.abs(wanted).argmax(), np.abs(wanted).argmin()
    with np.errstate(all="ignore"):
        factor, offset = got[largest] / wanted[largest], got[smallest] - wanted[smallest]
        if values.same(got, -wanted, exercise.tolerance):
            return "The sign is flipped: every result is minus what it should be."
        if values.same(got, wanted, 1e-3):
            return "It is very close. Does it round, or add a small constant somewhere?"
        if factor != 0 and values.same(got, factor * wanted, exercise.tolerance):
            return f"Every result is {factor:.4g} times what it should be."
        if values.same(got, wanted + offset, exercise.tolerance):
            return f"Every result is too {'large' if offset > 0 else 'small'} by {abs(offset):.4g}."
    return None


def _tally(trials: list[Trial]) -> str:
    passed = sum(trial.passed for trial in trials)
    if passed == 0:
        return "Try this case by hand, and compare each step with your code."
    return f"It passes {passed} of the {len(trials)} cases. What is different about this one?"


def argument_names(exercise: Exercise, case: tuple[Any, ...]) -> list[str]:
    names = list(inspect.signature(exercise.solution).parameters)
    return [names[i] if i < len(names) else f"argument {i + 1}" for i in range(len(case))]
