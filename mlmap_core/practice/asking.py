"""Putting a question on the page, and marking the answer."""

import functools
import math

from mlmap_core.practice import catalog
from mlmap_core.practice.cards.question import Marking, QuestionWidget, Wording
from mlmap_core.practice.cards.question_link import Case
from mlmap_core.practice.questions import ChoiceQuestion, NumberQuestion, Question
from mlmap_core.typed_numbers import read_number, suitable_format


def question(name: str) -> QuestionWidget:
    """The question of this name. Make it the last line of a cell to show it."""
    asked = catalog.find(Question, name)
    if isinstance(asked, ChoiceQuestion):
        options, hint = [option.text for option in asked.options], ""
        mark = functools.partial(_mark_choice, asked)
    else:
        assert isinstance(asked, NumberQuestion)
        hint, example = suitable_format([asked.answer, *asked.mistakes], asked.tolerance)
        options, mark = [], functools.partial(_mark_number, asked, example)
    case = Case(str(asked.explorer), asked.preset, asked.params) if asked.explorer else None
    return QuestionWidget(Wording(name, asked._edition, asked.prompt, options, hint), mark, case)


def _mark_choice(asked: ChoiceQuestion, chosen: int | None) -> Marking:
    answer = [option.correct for option in asked.options].index(True)
    return Marking(chosen == answer, answer, [option.explanation for option in asked.options])


def _mark_number(asked: NumberQuestion, example: str, typed: str) -> Marking:
    value = read_number(typed, example)
    correct = asked._is_close(value, asked.answer)
    explanations = [asked.explanation]
    nearest = min(asked.mistakes, key=lambda mistake: abs(mistake - value), default=None)
    if not correct and nearest is not None and asked._is_close(value, nearest):
        explanations.append(asked.mistakes[nearest])
    # One digit finer than the tolerance.
    decimals = 1 - math.floor(math.log10(asked.tolerance)) if asked.tolerance else 12
    shown = f"{round(asked.answer, decimals) + 0.0:.10g}".replace("-", "−")
    return Marking(correct, shown, explanations)
