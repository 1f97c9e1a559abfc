"""What an author writes to set a derivation, and how a line of it is marked."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from string import ascii_uppercase
from typing import Any, Literal

import numpy as np

from mlmap_core.practice.formulas.reading import read_line
from mlmap_core.practice.formulas.slips import curves, name_slip
from mlmap_core.practice.formulas.target import Ranges, Target
from mlmap_core.practice.formulas.tree import Node, Unread
from mlmap_core.practice.formulas.typesetting import math, to_tex
from mlmap_core.practice.questions import Option

Names = str | Sequence[str]


@dataclass(frozen=True)
class Mark:
    """`slip` is the kind of mistake, where it could be named."""

    status: Literal["right", "wrong", "unread"]
    message: str
    slip: str = ""
    curves: dict[str, Any] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Step:
    """One line: `left`, in TeX, equals `answer`, which is typed as a student would type it."""

    left: str
    answer: str
    _: KW_ONLY
    prompt: str = ""
    hint: Names = ()
    explanation: str = ""
    mistakes: Mapping[str, str] = field(default_factory=dict)
    constant_in: Names = ()
    proportional_in: Names = ()
    without: Names = ()
    symbols: Ranges = field(default_factory=dict)
    defined: Mapping[str, str] = field(default_factory=dict)

    def asked(self) -> dict[str, Any]:
        names = listed(self.proportional_in or self.constant_in)
        free = " or ".join(math(Node("symbol", text=name)) for name in names)
        kind, sign = ("Factors", r"\propto") if self.proportional_in else ("Terms", "=")
        prompt = f"{self.prompt} {kind} without {free} may be left out." if free else self.prompt
        return {"prompt": prompt.strip(), "left": self.left, "label": f"${self.left} {sign}$"}


@dataclass(frozen=True)
class ChoiceStep:
    """A step that asks for a reason. Exactly one option is correct."""

    prompt: str
    options: Sequence[Option]
    _: KW_ONLY
    hint: Names = ()

    def __post_init__(self) -> None:
        if not 2 <= len(self.options) <= 6 or sum(o.correct for o in self.options) != 1:
            raise ValueError(f"{self.prompt!r} needs two to six options, exactly one correct.")

    @property
    def answer(self) -> str:
        return ascii_uppercase[[option.correct for option in self.options].index(True)]

    def asked(self) -> dict[str, Any]:
        return {"prompt": self.prompt, "options": [option.text for option in self.options]}

    def mark(self, letter: str) -> Mark:
        option = dict(zip(ascii_uppercase, self.options, strict=False)).get(letter.strip().upper())
        if option is None:
            return Mark("unread", "Choose one of the options.")
        return Mark("right" if option.correct else "wrong", option.explanation)


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


@dataclass(frozen=True, kw_only=True)
class Derivation:
    """Steps that a student types one by one. docs/writing-derivations.md describes each field."""

    name: str
    prompt: str
    steps: Sequence[Step | ChoiceStep]
    title: str = ""
    symbols: Ranges = field(default_factory=dict)
    data: Ranges = field(default_factory=dict)
    defined: Mapping[str, str] = field(default_factory=dict)
    _targets: dict[int, Target] = field(default_factory=dict, init=False, repr=False, compare=False)

    def handout(self) -> dict[str, Any]:
        """What is asked, as JSON, with no answer or hint. `practice.derivation` can show it."""
        steps = [
            step.asked() | (self.target(position).notation.names if isinstance(step, Step) else {})
            for position, step in enumerate(self.steps)
        ]
        return {"name": self.name, "title": self.title, "prompt": self.prompt, "steps": steps}

    def worked(self, position: int) -> str:
        """A step's answer, as text with its mathematics between dollar signs."""
        step = self.steps[position]
        if isinstance(step, ChoiceStep):
            return next(f"{step.answer}. {o.text}" for o in step.options if o.correct)
        return f"{step.asked()['label'][:-1]} {to_tex(self.target(position).answer)}$"

    @np.errstate(all="ignore")
    def target(self, position: int) -> Target:
        """Made at first use, so that loading a lesson parses nothing."""
        step: Any = self.steps[position]
        if position not in self._targets:
            symbols = {**self.symbols, **step.symbols}
            defined = {k: v for k, v in self.defined.items() if k not in step.symbols}
            varied = listed(step.proportional_in or step.constant_in), bool(step.proportional_in)
            try:
                target = Target(step.answer, symbols, self.data, defined | step.defined, varied)
                for mistake in filter(lambda text: target.equal(target.read(text)), step.mistakes):
                    raise ValueError(f"The mistake {mistake!r} equals the answer.")
            except ValueError as error:
                raise ValueError(f"In step {position} of {self.name!r}: {error}") from None
            self._targets[position] = target
        return self._targets[position]

    @np.errstate(all="ignore")
    def mark(self, position: int, typed: str) -> Mark:
        """Mark a line as the step at this position, counted from 0. A choice takes a letter."""
        step = self.steps[position]
        if isinstance(step, ChoiceStep):
            return step.mark(typed)
        target = self.target(position)
        try:
            return self._mark_line(step, target, typed)
        except Unread as error:
            return Mark("unread", str(error))
        except ValueError:  # NumPy's, for arrays of two lengths
            return Mark("unread", "One index cannot count both the points and the classes.")

    def _mark_line(self, step: Step, target: Target, typed: str) -> Mark:
        (*earlier, (hers, *others)), labelled = read_line(typed, target.notation, step.left)
        right = target.equal(hers)
        if not right and any(map(target.equal, others)):
            raise Unread(f"This has two readings, and was read as {math(hers)}. Add brackets.")
        for side in earlier:
            if not any(target.equal(reading, hers) for reading in side):
                if not labelled:
                    raise Unread(f"This is an equation. Type only what ${step.left}$ equals.")
                if right:
                    return Mark("wrong", f"{math(side[0])} does not equal {math(hers)}.", "chain")
        if right:
            for symbol in (part for part in hers.walk() if part.text in listed(step.without)):
                raise Unread(f"That is true. Now write it without {math(symbol)}.")
            return Mark("right", step.explanation)
        known = [(text, message, "listed") for text, message in step.mistakes.items()]
        for done in self.steps[: self.steps.index(step)]:
            if isinstance(done, Step):
                known.append((done.answer, f"This is still ${done.left}$, from above.", "step"))
        for text, message, slip in known:
            with contextlib.suppress(Unread):  # another step may have other symbols
                if target.equal(hers, target.read(text)):
                    return Mark("wrong", message, slip, curves(hers, target))
        slip, message = name_slip(hers, target, step.left, f"{self.prompt} {step.prompt}")
        return Mark("wrong", message, slip, curves(hers, target))
