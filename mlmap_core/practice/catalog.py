"""Every question, exercise, derivation and drill, found by name."""

import difflib
import functools
import importlib
from dataclasses import dataclass, field
from typing import Any, TypeVar

from mlmap_core.discovery import COURSE, course_folder
from mlmap_core.practice.derivations import Derivation
from mlmap_core.practice.drills import Drill
from mlmap_core.practice.exercises import Exercise
from mlmap_core.practice.questions import Question

Item = TypeVar("Item", Question, Exercise, Derivation, Drill)
FILES: dict[type, str] = {Derivation: "derivations", Drill: "drills"}
LISTS = ["QUESTIONS", "EXERCISES", "DERIVATIONS", "DRILLS"]


@dataclass
class Lesson:
    name: str
    items: list[Any] = field(default_factory=list)


_added = Lesson("added_exercises")


def add(*items: Question | Exercise | Derivation | Drill) -> None:
    """Make your own practice known by name, until the kernel restarts.

    Each item takes the place of any other of its kind and name, the course's own included.
    """
    for item in items:
        if not isinstance(item, Question | Exercise | Derivation | Drill):
            raise TypeError(
                "practice.add takes a ChoiceQuestion, a NumberQuestion, an Exercise, a Derivation "
                "or a Drill, or several with commas between them, "
                f"and was given a {type(item).__name__}."
            )
    _added.items.extend(items)


@functools.cache
def course(file: str = "practice") -> list[Lesson]:
    """The content of every lesson's practice.py, or of its derivations.py or drills.py."""
    found = []
    for lesson in sorted(path.parent.name for path in course_folder().glob(f"*/{file}.py")):
        module = importlib.import_module(f"{COURSE}.{lesson}.{file}")
        found.append(Lesson(lesson, [x for name in LISTS for x in getattr(module, name, [])]))
    return found


def by_name(kind: type[Item]) -> dict[str, tuple[str, Item]]:
    """Everything of one kind, each with the name of its lesson."""
    return {
        item.name: (lesson.name, item)
        for lesson in [*course(FILES.get(kind, "practice")), _added]
        for item in lesson.items
        if isinstance(item, kind)
    }


def is_added(kind: type[Item], name: str) -> bool:
    return any(isinstance(item, kind) and item.name == name for item in _added.items)


def find(kind: type[Item], name: str) -> Item:
    known = by_name(kind)
    if name in known:
        return known[name][1]
    message = f"There is no {kind.__name__.lower()} called `{name}`."
    for similar in difflib.get_close_matches(str(name).lower(), known, n=1):
        message += f" Did you mean `{similar}`?"
    raise LookupError(message)
