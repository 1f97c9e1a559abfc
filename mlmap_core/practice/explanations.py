"""Saying what is wrong with a function that has failed a case."""

import copy
import dis
import re
import tomllib
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from mlmap_core.practice import values
from mlmap_core.practice.exercises import Exercise, Function
from mlmap_core.practice.outcome import Trial, attempt, run
from mlmap_core.practice.repairs import find_slip

OVERFLOW = "`np.exp` gives `inf` for anything above 710."
ADVICE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
ODDITIES: dict[str, Callable[[Any], Any]] = {
    "is empty": lambda x: x.size == 0,
    "is large": lambda x: (abs(x) >= 30).any(),
    "is long": lambda x: x.size >= 500,
    "is tiny in places": lambda x: ((abs(x) < 1e-6) & (x != 0)).any(),
    "is or holds 0": lambda x: (x == 0).any(),
    "is exactly 1": lambda x: x.size > 0 and (x == 1).all(),
    "is or holds a negative number": lambda x: (x < 0).any(),
    "has a constant column": lambda x: x.ndim == 2 and (x == x[:1]).all(axis=0).any(),
    "is not a diagonal matrix": lambda x: x.ndim == 2 and (x * (1 - np.eye(*x.shape))).any(),
}


def explain(exercise: Exercise, function: Function, trials: list[Trial], failure: Trial) -> str:
    if exact := (
        _known_mistake(exercise, trials, failure)
        or _changed_argument(exercise, function, failure)
        or _wrong_type(exercise, function, failure)
        or failure.objection
    ):
        return exact
    symptom = _fault(failure) or next(_patterns(exercise, trials), None)
    is_overflow = failure.actual.overflowed and failure is not trials[0]
    if symptom and symptom == ADVICE["errors"]["truth value of an"]:  # No small edit cures that.
        return symptom
    cause = _unused(exercise, function) if failure is trials[0] else None
    cause = cause or (None if is_overflow else find_slip(exercise, function, trials))
    if not cause and trials[0].passed and not (symptom or "").startswith("It refuses"):
        cause = _clipping(function, failure) or _oddity(exercise, trials, failure)
    return " ".join(filter(None, [symptom, cause])) or _where(exercise, trials, failure)


def _known_mistake(exercise: Exercise, trials: list[Trial], failure: Trial) -> str | None:
    """The message of the known mistake that behaves most like the student's function.

    They must agree up to the case shown, unless either breaks down. The edge cases come later,
    and she may have treated those apart, so two wrong numbers in common are then enough.
    """
    scores = {}
    for mistake, message in exercise.mistakes.items():
        alike, differs, is_early = [], False, True
        for trial in trials:
            outcome = run(mistake, trial.case)
            if trial.actual.agrees_with(outcome, exercise.tolerance):
                alike.append(trial)
            elif trial is failure or (trial.actual.is_finite and outcome.is_finite):
                differs = True
                if is_early:
                    break
            is_early = is_early and trial is not failure
        else:
            if not differs or sum(t.actual.is_finite and not t.passed for t in alike) > 1:
                scores[message] = len(alike)
    return max(scores, key=scores.__getitem__, default=None)


def _changed_argument(exercise: Exercise, function: Function, failure: Trial) -> str | None:
    if (position := failure.actual.changed_argument) is None:
        return None
    name, case = exercise.argument_names(failure.case)[position], copy.deepcopy(failure.case)
    if isinstance(case[position], np.ndarray):
        case[position].flags.writeable = False  # so that the line which writes to it stops
    error = attempt(lambda: function(*case), function).error
    where = f" Line {error.line_number} does that: `{error.line}`." if error and error.line else ""
    return (
        f"It changes its argument `{name}`, which the caller still needs.{where} A second name for "
        f"an array, or a slice of it, shares its numbers. Work on `{name}.copy()`."
    )


def _wrong_type(exercise: Exercise, function: Function, failure: Trial) -> str | None:
    named = enumerate(zip(exercise.argument_names(failure.case), failure.case, strict=True))
    for (place, (name, given)), rule in product(named, ADVICE["types"]):
        if isinstance(given, np.ndarray) and given.dtype.kind == rule["kind"]:
            other = given.astype(rule["works_with"])
            case = (*failure.case[:place], other, *failure.case[place + 1 :])
            is_mended = run(function, case).agrees_with(failure.expected, exercise.tolerance)
            if is_mended and (other == given).all():
                return f"It fails only because `{name}` holds {rule['holds']}"
    return None


def _fault(failure: Trial) -> str | None:
    """What is wrong with the failing case, where that is more than a wrong number."""
    expected, actual = failure.expected, failure.actual
    if expected.error:
        name = expected.error.kind.__name__
        return f"This input has no answer, so the function should raise `{name}`."
    if error := actual.error:
        words = f"{error.kind.__name__}: {error.message} | {error.line}"
        return next(text for pattern, text in ADVICE["errors"].items() if re.search(pattern, words))
    if actual.value is None:
        return "It returns `None`. Is a `return` missing?"
    wanted, got = values.shape(expected.value), values.shape(actual.value)
    if wanted != got:
        return (
            f"It returns {values.describe(actual.value)}, and should return "
            f"{values.describe(expected.value)}.{_shape_advice(expected.value, actual.value)}"
        )
    broken = values.flatten(actual.value)[np.isfinite(values.flatten(expected.value))]
    if np.isfinite(broken).all() and not np.isnan(values.flatten(actual.value)).any():
        return None if expected.is_finite else "The right result is infinite here. Do not clip it."
    if actual.overflowed:
        return f"A number overflows on the way. {OVERFLOW}"
    if np.isinf(broken).any():
        return "The result is infinite. Look for a logarithm of 0 or a division by 0."
    return "The result has a `nan`. Look for `0 / 0`, `0 * inf`, or a log or root of a negative."


def _shape_advice(expected: Any, actual: Any) -> str:
    wanted, got = values.as_numbers(expected), values.as_numbers(actual)
    if wanted is None or got is None or isinstance(expected, tuple):
        return ""
    if wanted.shape == got.shape[::-1]:
        return " Is it transposed?"
    if wanted.squeeze().shape == got.squeeze().shape:
        return " Only an axis of length 1 differs."
    return " Check the `axis` of each sum." if wanted.ndim else " Is a sum missing?"


def _patterns(exercise: Exercise, trials: list[Trial]) -> Iterator[str]:
    """Slips that explain all the numbers at once."""
    pairs = [
        (values.flatten(trial.actual.value), values.flatten(trial.expected.value))
        for trial in trials
        if trial.actual.is_finite and trial.expected.is_finite
        if values.shape(trial.actual.value) == values.shape(trial.expected.value)
    ]
    if exercise.accept or len(pairs) < 2:
        return
    got, wanted = (np.concatenate(side) for side in zip(*pairs, strict=True))
    if np.unique(wanted[wanted != 0]).size < 2 or values.same(got, wanted, exercise.tolerance):
        return
    largest, smallest = np.abs(wanted).argmax(), np.abs(wanted).argmin()
    factor, offset = got[largest] / wanted[largest], got[smallest] - wanted[smallest]
    if np.allclose(got, wanted, 1e-3, 1e-4):
        yield "It is very close. Does it round, or add a small constant somewhere?"
    for message, pattern in {
        "The sign is flipped: every result is minus what it should be.": -wanted,
        f"Every result is {factor:.4g} times what it should be.": (factor or 1) * wanted,
        f"Every result is too {'large' if offset > 0 else 'small'} by {abs(offset):.4g}.": (
            wanted + offset
        ),
        "Every result is rounded to a whole number.": wanted.round(),
        "The numbers are right, but in reverse order.": np.hstack([w[::-1] for _, w in pairs]),
    }.items():
        if values.same(got, pattern, exercise.tolerance):
            yield message


def _unused(exercise: Exercise, function: Function) -> str | None:
    code = getattr(function, "__code__", None)
    if code is None or exercise.accept:
        return None
    used = {*code.co_cellvars}
    for step in dis.get_instructions(code):
        used.update(np.ravel(step.argval) if "LOAD_FAST" in step.opname else [])
    arguments = code.co_varnames[: min(code.co_argcount, len(exercise.cases[0]))]
    unused = [name for name in arguments if name not in used]
    return f"It never uses its argument `{unused[0]}`." if unused else None


def _clipping(function: Function, failure: Trial) -> str | None:
    code = getattr(function, "__code__", None)
    is_tiny = code and any(type(x) is float and 0 < x <= 1e-6 for x in code.co_consts)
    if failure.actual.is_finite and code and (is_tiny or "clip" in code.co_names):
        return "It clips a value, or uses a tiny constant, and that changes an extreme case."
    return None


def _oddity(exercise: Exercise, trials: list[Trial], failure: Trial) -> str | None:
    """What sets this case apart from every one that passes."""

    def has(trial: Trial, place: int, test: Callable[[Any], Any]) -> bool:
        numbers = values.as_numbers(trial.case[place]) if place < len(trial.case) else None
        return numbers is not None and bool(test(numbers))

    names = enumerate(exercise.argument_names(failure.case))
    for (oddity, test), (place, name) in product(ODDITIES.items(), names):
        if has(failure, place, test) and not any(t.passed and has(t, place, test) for t in trials):
            return f"Unlike in the cases that it passes, `{name}` {oddity} here."
    return None


def _where(exercise: Exercise, trials: list[Trial], failure: Trial) -> str:
    got, wanted = failure.actual.value, failure.expected.value
    advice = "Try this case by hand, and compare each step with your code."
    if isinstance(wanted, tuple) or np.ndim(wanted) == 1:
        wrong = [
            k for k, part in enumerate(wanted) if not values.same(got[k], part, exercise.tolerance)
        ]
        if len(wrong) == 1 < len(wanted):
            return f"Only part `[{wrong[0]}]` of the result is wrong. {advice}"
    if trials[0].passed:
        return f"It passes {sum(t.passed for t in trials)} of the {len(trials)} cases. {advice}"
    return f"It fails the first and simplest case, so check the general formula. {advice}"
