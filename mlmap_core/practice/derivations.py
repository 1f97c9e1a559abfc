"""What an author writes to set a derivation, and how a line of it is marked."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from string import ascii_uppercase
from typing import Any, Literal

from mlmap_core.practice.formulas.cases import Range
from mlmap_core.practice.formulas.reading import Line, read_line
from mlmap_core.practice.formulas.target import Target
from mlmap_core.practice.formulas.tree import Node, Unread
from mlmap_core.practice.formulas.typesetting import to_tex
from mlmap_core.practice.questions import Option
from mlmap_core.practice.slips import name_slip, small_case

Names = str | Sequence[str]


@dataclass(frozen=True)
class Mark:
    """`slip` is the kind of mistake, where it could be named."""

    status: Literal["right", "wrong", "unread"]
    message: str
    slip: str = ""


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
    symbols: Mapping[str, Range] = field(default_factory=dict)
    defined: Mapping[str, str] = field(default_factory=dict)

    def asked(self) -> dict[str, Any]:
        ending = " Terms without {} may be left out." if self.constant_in else ""
        ending = " Factors without {} may be left out." if self.proportional_in else ending
        names = listed(self.proportional_in or self.constant_in)
        free = " or ".join(f"${to_tex(Node('symbol', text=name))}$" for name in names)
        prompt = (self.prompt + ending.format(free)).strip()
        return {"prompt": prompt, "left": self.left, "proportional": bool(self.proportional_in)}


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
    symbols: Mapping[str, Range] = field(default_factory=dict)
    data: Mapping[str, Range] = field(default_factory=dict)
    defined: Mapping[str, str] = field(default_factory=dict)
    _targets: dict[int, Target] = field(default_factory=dict, init=False, repr=False, compare=False)

    def handout(self) -> dict[str, Any]:
        """What is asked, as JSON, with no answer or hint. `practice.derivation` can show it."""
        steps = [step.asked() for step in self.steps]
        for position, asked in enumerate(steps):
            if "left" in asked:
                notation = self.target(position).notation
                asked |= {"scalars": notation.scalars, "arrays": notation.arrays}
        return {"name": self.name, "title": self.title, "prompt": self.prompt, "steps": steps}

    def worked(self, position: int) -> str:
        """A step's answer, as text with its mathematics between dollar signs."""
        step = self.steps[position]
        if isinstance(step, ChoiceStep):
            return next(f"{step.answer}. {o.text}" for o in step.options if o.correct)
        sign = r"\propto" if step.proportional_in else "="
        return f"${step.left} {sign} {to_tex(self.target(position).answer)}$"

    def target(self, position: int) -> Target:
        """Made at first use, so that loading a lesson parses nothing."""
        step = self.steps[position]
        assert isinstance(step, Step)
        if position not in self._targets:
            symbols = {**self.symbols, **step.symbols}
            defined = {k: v for k, v in self.defined.items() if k not in step.symbols}
            varied = listed(step.proportional_in or step.constant_in)
            defined, scaled = defined | dict(step.defined), bool(step.proportional_in)
            try:
                target = Target(step.answer, symbols, self.data, defined, varied, scaled)
                for mistake in step.mistakes:
                    if target.equal(target.read(mistake)):
                        raise ValueError(f"The mistake {mistake!r} equals the answer.")
            except ValueError as error:
                raise ValueError(f"In step {position} of {self.name!r}: {error}") from None
            self._targets[position] = target
        return self._targets[position]

    def mark(self, position: int, typed: str) -> Mark:
        """Mark a line as the step at this position, counted from 0. A choice takes a letter."""
        step = self.steps[position]
        if isinstance(step, ChoiceStep):
            return step.mark(typed)
        target = self.target(position)
        try:
            return self._mark_line(step, target, read_line(typed, target.notation, step.left))
        except Unread as error:
            return Mark("unread", str(error))
        finally:
            for cases in target.cases:
                cases.forget()

    def _mark_line(self, step: Step, target: Target, line: Line) -> Mark:
        *earlier, (hers, *others) = line.sides
        right = target.equal(hers)
        if not right and any(map(target.equal, others)):
            raise Unread(
                f"This can be read in two ways, and was read as ${to_tex(hers)}$. Add brackets."
            )
        for side in earlier:
            if not any(target.equal(reading, hers) for reading in side):
                if not line.labelled:
                    raise Unread(f"This is an equation. Type only what ${step.left}$ equals.")
                if right:
                    unequal = f"${to_tex(side[0])}$ does not equal ${to_tex(hers)}$."
                    return Mark("wrong", f"The end is right, but {unequal}", "chain")
        if not right:
            return self._diagnose(step, target, hers)
        for symbol in hers.walk():
            if symbol.op == "symbol" and symbol.text in listed(step.without):
                raise Unread(f"That is true. Now write it without ${to_tex(symbol)}$.")
        return Mark("right", step.explanation)

    def _diagnose(self, step: Step, target: Target, hers: Node) -> Mark:
        for mistake, message in step.mistakes.items():
            if target.equal(hers, target.read(mistake)):
                return Mark("wrong", message, "listed")
        slip, message = name_slip(hers, target, step.left, f"{self.prompt} {step.prompt}")
        return Mark("wrong", message or small_case(hers, target), slip)
