"""What an author writes to set a drill: a pencil problem with fresh numbers each time."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from mlmap_core.practice.derivations import ChoiceStep, Mark
from mlmap_core.typed_numbers import is_close, read_number, suitable_format


@dataclass(frozen=True)
class Blank:
    """A number to find. `mistakes` maps each wrong value to the slip that leads to it."""

    prompt: str
    answer: float
    _: KW_ONLY
    tolerance: float = 0.005
    mistakes: Mapping[float, str] = field(default_factory=dict)

    def asked(self) -> dict[str, Any]:
        hint, _ = suitable_format([self.answer, *self.mistakes], self.tolerance)
        return {"prompt": self.prompt, "format": hint}

    def mark(self, typed: str) -> Mark:
        try:
            value = read_number(typed)
        except ValueError as error:
            return Mark("unread", str(error))
        if is_close(value, self.answer, self.tolerance):
            return Mark("right", "")
        for mistake in sorted(self.mistakes, key=lambda mistake: abs(mistake - value)):
            if is_close(value, mistake, self.tolerance):
                return Mark("wrong", self.mistakes[mistake], "listed")
        if is_close(-value, self.answer, self.tolerance):
            return Mark("wrong", "The sign is flipped.", "sign")
        if is_close(value, self.answer, 4 * self.tolerance):
            return Mark("wrong", "That is near. Keep more digits as you work.", "rounding")
        return Mark("wrong", "")


@dataclass(frozen=True, kw_only=True)
class Problem:
    """One posing of a drill. `given` holds its numbers, so that a test can work it afresh."""

    prompt: str
    steps: Sequence[Blank | ChoiceStep]
    solution: Sequence[str]
    table: Sequence[Sequence[object]] = ()
    given: Mapping[str, Any] = field(default_factory=dict)

    def mark(self, position: int, typed: str) -> Mark:
        return self.steps[position].mark(typed)


@dataclass(frozen=True, kw_only=True)
class Drill:
    """A kind of problem. `make` takes a random generator, and returns a Problem."""

    name: str
    title: str
    make: Callable[[np.random.Generator], Problem]

    def pose(self, seed: int) -> Problem:
        """Numbers at which a listed mistake could pass for the answer are drawn again."""
        rng = np.random.default_rng(seed)
        for _ in range(200):
            problem = self.make(rng)
            if all(_tells_apart(step) for step in problem.steps if isinstance(step, Blank)):
                return problem
        raise ValueError(
            f"In 200 draws of the drill {self.name!r}, an answer was never finite and apart "
            "from all of its mistakes."
        )


def _tells_apart(blank: Blank) -> bool:
    near = (is_close(mistake, blank.answer, 2 * blank.tolerance) for mistake in blank.mistakes)
    return math.isfinite(blank.answer) and not any(near)
