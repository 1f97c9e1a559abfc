"""Deciding whether a function solves an exercise and, if it does not, why.

This needs NumPy alone, so that the kernel, the grader and a web page all run the same code.
"""

import dis
import inspect
import math
from dataclasses import dataclass
from typing import Any, Literal

from mlmap_core.practice import shortcuts, values
from mlmap_core.practice.exercises import Exercise, Function
from mlmap_core.practice.explanations import OVERFLOW, explain
from mlmap_core.practice.outcome import Guard, Guards, Outcome, Trial, attempt, run, untimed

Status = Literal["solved", "not yet", "not started"]
SECONDS_TO_EXPLAIN = 20


@dataclass
class Verdict:
    status: Status
    message: str
    failure: Trial | None = None  # the case to show


def diagnose(exercise: Exercise, function: Function, guards: Guards = untimed) -> Verdict:
    """`guards(seconds)` gives the guard under which code runs. By default nothing stops a loop."""
    hers, ours, trials = guards(exercise.time_limit), guards(math.inf), []
    for case in exercise.cases:
        trials.append(_try(exercise, function, case, hers, ours))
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
    failure = next((trial for trial in trials if not trial.passed), None)
    if failure is None:
        overflowed = [trial for trial in trials if trial.actual.overflowed]
        if overflowed and not exercise.allow_overflow:
            message = "The results are right, but only by luck: a number overflows on the way."
            return Verdict("not yet", f"{message} {OVERFLOW}", overflowed[0])
        return Verdict("solved", _praise(trials))
    if all(_is_blank(function, trial.actual) for trial in trials):
        message = f"Put your code in place of `...` and run the cell again. {exercise.ban}"
        return Verdict("not started", message.strip())
    if not _takes(function, failure.case):
        parameters = ", ".join(inspect.signature(exercise.solution).parameters)
        return Verdict("not yet", f"The first line should be `def {exercise.name}({parameters}):`.")
    guard = guards(SECONDS_TO_EXPLAIN)  # Explaining runs her code again.
    explained = attempt(lambda: explain(exercise, function, trials, failure), function, guard)
    return Verdict("not yet", explained.value or "It fails this case.", failure)


def _try(
    exercise: Exercise, function: Function, case: tuple[Any, ...], hers: Guard, ours: Guard
) -> Trial:
    expected, actual = run(exercise.solution, case, ours), run(function, case, hers)
    trial = Trial(case, expected, actual)
    if expected.error is not None:
        trial.passed = bool(actual.error and issubclass(actual.error.kind, expected.error.kind))
    elif (accept := exercise.accept) is None:
        trial.passed = actual.agrees_with(expected, exercise.tolerance)
    elif actual.value is not None and actual.is_finite and actual.changed_argument is None:
        # An acceptance test may assume a sensible result, so its own failure is a refusal.
        judgement = run(lambda *case: accept(actual.value, *case), case, ours)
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


def evidence(exercise: Exercise, failure: Trial) -> list[tuple[str, str]]:
    """The failing case as labels and values, to show under the message."""
    expected, actual = failure.expected, failure.actual
    names = exercise.argument_names(failure.case)
    rows = [(name, values.show(value, 12)) for name, value in zip(names, failure.case, strict=True)]
    # More digits only where five would hide the difference.
    looks_right = values.show(actual.value) == values.show(expected.value)
    digits = 10 if looks_right and actual.changed_argument is None else 5
    if expected.error is not None:
        rows.append(("expected", expected.error.kind.__name__))
    elif exercise.accept is None:  # otherwise the reference is one answer of many, and a spoiler
        rows.append(("expected", values.show(expected.value, digits)))
    if actual.error is None:
        rows.append(("returned", values.show(actual.value, digits)))
    else:
        error = actual.error
        if not actual.timed_out:
            rows.append(("raised", f"{error.kind.__name__}: {error.message}".removesuffix(": ")))
        if error.line_number:
            label = "stopped at line" if actual.timed_out else "at line"
            rows.append((f"{label} {error.line_number}", error.line))
    if actual.printed.strip():
        lines = [line[:200] for line in actual.printed.strip().splitlines()]
        rows.append(("printed", "\n".join(lines if len(lines) <= 8 else [*lines[:7], "..."])))
    return rows
