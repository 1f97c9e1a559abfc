"""Runs in a notebook's kernel, and writes down what the site needs of its practice."""

from __future__ import annotations

import ast
import inspect
import math
import textwrap
from typing import Any

from mlmap_core.practice import catalog, replies
from mlmap_core.practice.cards.question import QuestionWidget
from mlmap_core.practice.cards.question_text import to_html
from mlmap_core.practice.cards.worksheet import Worksheet
from mlmap_core.practice.drills import Blank, Drill
from mlmap_core.practice.exercises import Exercise
from mlmap_core.practice.questions import NumberQuestion
from mlmap_core.widgets.cell_code import calls, parse

from .in_page.service import KINDS

Data = dict[str, Any]
Card = QuestionWidget | Worksheet
FIRST_SEED = 1  # so that every build, and the slides with and without answers, show one problem


def card_data(widget: object) -> Data:
    assert isinstance(widget, Card)
    return question_data(widget) if isinstance(widget, QuestionWidget) else _worksheet_data(widget)


def practice_data(asked: Data) -> Data:
    """The exercises that each cell checks, and what the page's Python needs of the notebook."""
    known = catalog.by_name(Exercise)
    exercises = []
    for source in asked["sources"]:
        checks = [call.args[0] for name, call in calls(source) if name == "check" and call.args]
        names = dict.fromkeys(map(ast.unparse, checks))
        exercises.append([_exercise_data(known[name][1]) for name in names if name in known])
    return {
        "exercises": exercises,
        "cells": [_plain_python(source) for source in asked["sources"]],
        "own": [
            (kind, name)
            for kind, cls in KINDS.items()
            for name in catalog.by_name(cls)
            if catalog.is_added(cls, name)
        ],
    }


def _plain_python(source: str) -> str:
    try:
        ast.parse(source)
    except SyntaxError:  # it has IPython's magic in it
        return ast.unparse(parse(source))
    return source


def _exercise_data(exercise: Exercise) -> Data:
    try:
        solution = textwrap.dedent(inspect.getsource(exercise.solution))
    except OSError:
        solution = ""
    return {"name": exercise.name, "hints": [*map(to_html, exercise.hints)], "solution": solution}


def question_data(widget: QuestionWidget) -> Data:
    """Python marks every option, or each number that has a reply of its own, for js/marking.js."""
    asked, card = widget.question, widget.card
    key: Data = {}
    givens: list[Any] = [*range(len(card.wording["options"])), None]
    if isinstance(asked, NumberQuestion):
        values = [float(value) for value in (asked.answer, *asked.mistakes)]
        tolerance = float(asked.tolerance)
        key["number"] = {"values": values, "tolerance": tolerance, "example": asked.format[1]}
        far_from_all = 2 * (max(map(abs, values)) + tolerance) + 1
        givens = [repr(value) for value in (*values, far_from_all)]
    results = [widget.result(given) for given in givens]
    shared = results[0]["explanations"]
    key |= {"answer": results[0]["answer"], "explanations": shared}
    key["results"] = [
        each | {"explanations": each["explanations"][len(shared) :]} for each in results
    ]
    return {"kind": "question", "wording": card.wording, "html": card.html, "key": key}


def _worksheet_data(widget: Worksheet) -> Data:
    sheet, state = widget.card.sheet, widget.card.get_state()
    about = {"kind": sheet["kind"], "name": sheet["name"], "seed": FIRST_SEED}
    data = {"kind": "worksheet", "code": state["_esm"], "styles": state["_css"]}
    if sheet["kind"] not in KINDS or sheet.get("homework"):
        return data | {"sheet": sheet}
    sheet = replies.reply({"type": "pose", **about})
    if sheet["kind"] == "drills":
        problem = catalog.find(Drill, sheet["name"]).pose(FIRST_SEED)
        answers = [_rounded(s) if isinstance(s, Blank) else s.answer for s in problem.steps]
        data["solution"] = [to_html(line) for line in problem.solution]
    else:
        shown = ({"type": "show", "position": k, **about} for k in range(len(sheet["steps"])))
        lines = map(replies.reply, shown)
        answers = [
            line["formula"]["html"] if "formula" in line else line["typed"] for line in lines
        ]
    return data | {"sheet": sheet, "answers": answers}  # as HTML


def _rounded(blank: Blank) -> str:
    decimals = 1 - math.floor(math.log10(blank.tolerance)) if blank.tolerance else 12
    return f"{round(blank.answer, decimals) + 0.0:.10g}".replace("-", "−")
