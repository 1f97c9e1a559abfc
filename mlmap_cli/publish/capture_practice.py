"""Runs in a notebook's kernel, and writes down what the site needs of its practice."""

from __future__ import annotations

from typing import Any

from mlmap_core.practice import catalog
from mlmap_core.practice.cards.question import QuestionWidget
from mlmap_core.practice.cards.question_text import to_html
from mlmap_core.practice.exercises import Exercise
from mlmap_core.practice.questions import NumberQuestion

Data = dict[str, Any]
Card = QuestionWidget


def card_data(widget: object) -> Data:
    assert isinstance(widget, QuestionWidget)
    return question_data(widget)


def practice_data(asked: Data) -> Data:
    return {
        name: [to_html(hint) for hint in exercise.hints]
        for name, (_, exercise) in catalog.by_name(Exercise).items()
    }


def question_data(widget: QuestionWidget) -> Data:
    """All that js/marking.js needs to mark an answer."""
    asked, card = widget.question, widget.card
    number = asked if isinstance(asked, NumberQuestion) else None
    result = widget.result(repr(float(number.answer)) if number else None)
    key = {"answer": result["answer"], "explanations": result["explanations"]}
    if number:
        key["number"] = {
            "value": float(number.answer),
            "tolerance": float(number.tolerance),
            "example": number.format[1],
            "mistakes": [[float(value), to_html(why)] for value, why in number.mistakes.items()],
        }
    return {"kind": "question", "wording": card.wording, "html": card.html, "key": key}
