"""Every question and exercise, found by name."""

import difflib
import functools
import importlib
from dataclasses import dataclass, field
from typing import TypeVar

from mlmap_core.discovery import practice_modules
from mlmap_core.practice.exercises import Exercise
from mlmap_core.practice.questions import ChoiceQuestion, NumberQuestion, Question

Item = TypeVar("Item", Question, Exercise)


@dataclass
class Lesson:
    name: str
    items: list[Question | Exercise] = field(default_factory=list)


_added = Lesson("added_exercises")


def add(*items: ChoiceQuestion | NumberQuestion | Exercise) -> None:
    """Make your own questions and exercises known by name, until the kernel restarts.

    Each takes the place of any other of its kind and name, the course's own included.
    """
    for item in items:
        if not isinstance(item, Question | Exercise):
            raise TypeError(
                "practice.add takes a ChoiceQuestion, a NumberQuestion or an Exercise, "
                f"or several with commas between them, and was given a {type(item).__name__}."
            )
    _added.items.extend(items)


@functools.cache
def course() -> list[Lesson]:
    """The content of every lesson's practice.py."""
    found = []
    for lesson, module_name in practice_modules().items():
        module = importlib.import_module(module_name)
        items = [*getattr(module, "QUESTIONS", []), *getattr(module, "EXERCISES", [])]
        found.append(Lesson(lesson, items))
    return found


def by_name(kind: type[Item]) -> dict[str, tuple[str, Item]]:
    """Everything of one kind, each with the name of its lesson."""
    return {
        item.name: (lesson.name, item)
        for lesson in [*course(), _added]
        for item in lesson.items
        if isinstance(item, kind)
    }


def find(kind: type[Item], name: str) -> Item:
    known = by_name(kind)
    if name in known:
        return known[name][1]
    message = f"There is no {kind.__name__.lower()} called `{name}`."
    for similar in difflib.get_close_matches(str(name).lower(), known, n=1):
        message += f" Did you mean `{similar}`?"
    raise LookupError(message)
