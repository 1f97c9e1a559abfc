"""What an author writes to ask a question, and how an answer is marked.

In every text, `$...$` is mathematics and backticks mark code. The rest is shown as typed.
"""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from mlmap_core.typed_numbers import is_close, read_number, suitable_format


class Marking(NamedTuple):
    correct: bool
    answer: int | str  # the position of the right option, or the right number as text
    explanations: list[str]  # of each option; or of the right number, then of a known mistake


@dataclass(frozen=True)
class Option:
    """One answer on offer. `explanation` says why it is right, or what misleads people into it."""

    text: str
    explanation: str
    _: KW_ONLY
    correct: bool = False


@dataclass(frozen=True, kw_only=True)
class Question:
    """What both kinds of question have.

    `explorer` names the function that makes an explorer, or the class of its scene. Revealing the
    answer sets that explorer to its defaults, then to `preset`, then to `params`.
    """

    name: str
    prompt: str
    explorer: str | None = None
    preset: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.explorer is None and (self.preset or self.params):
            raise ValueError(f"Question {self.name!r} has a preset or params but no explorer.")

    def _digest(self, *meaning: Any) -> str:
        """Of all that gives an answer its sense. Explanations may change without outdating one."""
        return hashlib.sha256(json.dumps([self.prompt, *meaning]).encode()).hexdigest()[:12]


@dataclass(frozen=True, kw_only=True)
class ChoiceQuestion(Question):
    """A question with two to six options, shown in the order given. Exactly one is correct."""

    options: Sequence[Option]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 2 <= len(self.options) <= 6:
            raise ValueError(
                f"Question {self.name!r} needs two to six options, and has {len(self.options)}."
            )
        correct = sum(option.correct for option in self.options)
        if correct != 1:
            raise ValueError(
                f"Question {self.name!r} needs exactly one option with correct=True, "
                f"and has {correct}."
            )

    @property
    def edition(self) -> str:
        return self._digest(*([option.text, bool(option.correct)] for option in self.options))

    def mark(self, chosen: int | None) -> Marking:
        """Mark the option at this position. None reveals the answer, as after a vote."""
        answer = [bool(option.correct) for option in self.options].index(True)
        return Marking(chosen == answer, answer, [option.explanation for option in self.options])


@dataclass(frozen=True, kw_only=True)
class NumberQuestion(Question):
    """A question whose answer is a number. Anything within `tolerance` of `answer` is right.

    `mistakes` maps each known wrong value to its own explanation.
    """

    answer: float
    explanation: str
    tolerance: float = 0.005
    mistakes: Mapping[float, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not math.isfinite(self.answer) or not self.tolerance >= 0:
            raise ValueError(
                f"Question {self.name!r} needs a finite answer and a tolerance of 0 or more."
            )
        for value in self.mistakes:
            if is_close(value, self.answer, self.tolerance):
                raise ValueError(
                    f"In question {self.name!r} the mistake {value:g} would count as right: "
                    f"it is within {self.tolerance:g} of the answer. Lower the tolerance."
                )

    @property
    def edition(self) -> str:
        # Rounded, since the last digits of a computed answer differ between machines.
        return self._digest(f"{float(self.answer):.9g}", f"{float(self.tolerance):.9g}")

    @property
    def format(self) -> tuple[str, str]:
        return suitable_format([self.answer, *self.mistakes], self.tolerance)

    def mark(self, typed: str) -> Marking:
        """Mark a number as a student types it. Raises ValueError if it cannot be read."""
        value = read_number(typed, example=self.format[1])
        correct = is_close(value, self.answer, self.tolerance)
        explanations = [self.explanation]
        nearest = min(self.mistakes, key=lambda mistake: abs(mistake - value), default=None)
        if not correct and nearest is not None and is_close(value, nearest, self.tolerance):
            explanations.append(self.mistakes[nearest])
        # One digit finer than the tolerance.
        decimals = 1 - math.floor(math.log10(self.tolerance)) if self.tolerance else 12
        shown = f"{round(self.answer, decimals) + 0.0:.10g}".replace("-", "−")
        return Marking(correct, shown, explanations)
