"""Descend along a student's gradient, and say in plain words how that went."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlmap_core.explore.drawing.text import short
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import Optimizer, Path, minimize
from mlmap_core.practice import values
from mlmap_core.practice.containment import kernel_guard
from mlmap_core.practice.diagnosis import diagnose
from mlmap_core.practice.outcome import Outcome, attempt
from mlmap_course.shared.stacked_formulas import logistic_gradients
from mlmap_course.shared.two_class_problem import Problem
from mlmap_course.shared.wording import count, plain, significant

from .practice import EXERCISES

(EXERCISE,) = (exercise for exercise in EXERCISES if exercise.name == "my_gradient")
SECONDS = EXERCISE.time_limit


class Unusable(Exception):
    """The function returned something that is no gradient."""


@dataclass(frozen=True)
class Run:
    path: Path
    fault: str = ""  # empty if the gradient is right
    printed: str = ""


class StudentGradient:
    """`function(w, X, y)` should return ∇J, where X has its ones column first."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise ValueError(
                f"gradient must be a function of (w, X, y), not a {type(function).__name__}. "
                "Pass its name, with no brackets after it."
            )
        self.function = function
        self.hangs = False  # once it has, no slider waits for it again

    def run(self, problem: Problem, objective: Objective, optimizer: Optimizer) -> Run:
        """`objective` may lack the intercept. The student's function then sees it as 0."""
        held = problem.X.shape[1] - objective.X.shape[1]
        visited: list[Array] = []
        answers: list[tuple[Array, Array]] = []
        called_at = time.monotonic()

        def theirs(w: Array, _: Array, y: Array) -> Array:
            nonlocal called_at
            called_at = time.monotonic()
            visited.append(w)
            w = np.append(np.zeros(held), w)
            answer = checked(self.function(w.copy(), problem.X.copy(), y.copy()), w.shape)
            answers.append((w, answer))
            return answer[held:]

        their_objective = replace(objective, data_gradient=theirs)
        limit = kernel_guard(0 if self.hangs else SECONDS)
        outcome = attempt(lambda: minimize(their_objective, optimizer), self.function, limit)
        printed = plain(outcome.printed.strip().partition("\n")[0], 40)
        if outcome.error is None:
            fault = compared(answers, problem) or self._fault_elsewhere
            return Run(outcome.value, fault, printed)
        if outcome.timed_out and time.monotonic() - called_at > SECONDS / 2:
            self.hangs = True
        weights = np.array(visited) if visited else np.array([optimizer.start], dtype=float)
        path = Path(weights, objective.loss(weights), "max_steps")
        return Run(path, self._why(outcome, len(answers)), printed)

    @cached_property
    def _fault_elsewhere(self) -> str:
        """One path tries only a few weights, and with b held at 0 it tries no intercept at all."""
        verdict = diagnose(replace(EXERCISE, time_limit=SECONDS), self.function, kernel_guard)
        if verdict.status == "solved":
            return ""
        if verdict.failure is None:
            return f"Your gradient does not pass the exercise. {verdict.message}".replace("`", "")
        if verdict.failure.actual.timed_out:
            self.hangs = True
            return self._why(verdict.failure.actual, 0)
        w = ", ".join(map(short, verdict.failure.case[0]))
        return (
            f"Your gradient matches ∇J along this path, but fails the exercise at w = ({w}), where "
            "the intercept comes first. Run practice.check(my_gradient) to see why."
        )

    def _why(self, outcome: Outcome, steps: int) -> str:
        if self.hangs:
            return (
                f"Your gradient did not return within {short(SECONDS)} seconds, and is not called "
                "any more. Look for an endless loop, then run this cell again."
            )
        error = outcome.error
        if error is None or outcome.timed_out:
            return f"Your gradient is slow: {count(steps, 'step')} used up the time allowed."
        when = f"After {count(steps, 'step')}, your" if steps else "Your"
        if error.kind is Unusable:
            return f"{when} gradient {error.message}"
        where = f" on line {error.line_number} of its cell" if error.line_number else ""
        detail = f": {plain(error.message, 130)}" if error.message else "."
        return f"{when} gradient raised {error.kind.__name__}{where}{detail}"


def checked(result: Any, shape: tuple[int, ...]) -> Array:
    if result is None or result is Ellipsis:
        raise Unusable("returns nothing yet. Write it, run its cell, then run this cell again.")
    result = values.bounded(result)
    try:
        answer = np.asarray(result).astype(float, casting="same_kind")
    except (TypeError, ValueError):
        raise Unusable(
            f"returned {plain(values.show(result), 40)}, not an array of numbers."
        ) from None
    if answer.shape != shape:
        raise Unusable(
            f"returned shape {answer.shape}, but w has shape {shape}. It needs one number for "
            "each weight."
        )
    if not np.isfinite(answer).all():
        raise Unusable("returned NaN or infinity. Look for an overflow, or a division by zero.")
    return answer


def compared(answers: list[tuple[Array, Array]], problem: Problem) -> str:
    """What is wrong with the gradients that the student gave along the path, if anything."""
    theirs = np.array([answer for _, answer in answers])
    with np.errstate(over="ignore"):
        true = logistic_gradients(np.array([w for w, _ in answers]), problem.X, problem.y)
    tolerance = 1e-6 * np.abs(problem.X).sum()
    wrong = (np.abs(theirs - true) > tolerance).any(axis=1)
    if not wrong.any():
        return ""
    factor = np.sum(theirs * true) / (np.sum(true**2) or 1)
    if abs(factor) > 1e-9 and np.allclose(theirs / factor, true, atol=tolerance):
        if factor < 0:
            return "Your gradient has its sign flipped, so a step against it makes the fit worse."
        return (
            f"Your gradient is {significant(factor)} times ∇J: the right direction, but the wrong "
            "length. ∇J is a plain sum over the points."
        )
    step = int(wrong.argmax())
    yours, right = (", ".join(map(significant, rows[step])) for rows in (theirs, true))
    return f"At step {step} your gradient is ({yours}), but ∇J is ({right})."
