"""What a student does with an exercise, none of which raises, and one that does."""

import inspect
import textwrap
from collections import Counter
from collections.abc import Callable

from IPython.display import display

from mlmap_core.practice import catalog, progress, shortcuts, values
from mlmap_core.practice.containment import kernel_guard
from mlmap_core.practice.diagnosis import Verdict, diagnose
from mlmap_core.practice.exercises import Exercise, Function
from mlmap_core.practice.notes import Listing, Note, verdict_note

_hints_given: Counter[str] = Counter()


def check(function: Function) -> None:
    """Try your function on several inputs, and say whether it is right or what went wrong."""
    _respond(function, lambda exercise: _check(exercise, function))


def require(function: Function, exercise: Exercise | str | None = None) -> None:
    """Raise AssertionError, with the diagnosis of `check`, unless the function is right.

    It is for tests that award points. `exercise` is an `Exercise` or the name of one, and by
    default the one that has the function's name. Nothing is shown or recorded.
    """
    __tracebackhide__ = True  # pytest and IPython then point at the test
    if not callable(function):
        raise AssertionError(
            f"This needs a function, and was given {values.describe(values.bounded(function))}."
        )
    if not isinstance(exercise, Exercise):
        exercise = catalog.find(Exercise, exercise or _name_of(function))
    note = verdict_note(exercise, _diagnose(exercise, function))
    if note.tone != "solved":
        raise AssertionError("\n".join([note.title, *repr(note).splitlines()[1:]]))


def hint(function: Function) -> None:
    """Show a hint for the exercise. Ask again for another."""
    _respond(function, _hint)


def solution(function: Function) -> None:
    """Show one solution of the exercise. Your own function stays as it is."""
    _respond(function, _solution)


def _respond(function: Function, write: Callable[[Exercise], Note]) -> None:
    if not callable(function):
        advice = "Give its name alone, with no quotes around it and no brackets after it."
        display(Note("not yet", "This needs the function itself.", [advice]))
        return
    try:
        exercise = catalog.find(Exercise, _name_of(function))
    except LookupError as error:
        advice = "An exercise is found by its function's name, so keep the name it came with."
        display(Note("not yet", str(error), [advice]))
        return
    display(write(exercise))


def _check(exercise: Exercise, function: Function) -> Note:
    verdict = _diagnose(exercise, function)
    progress.note_check(exercise, function, verdict.status)
    note = verdict_note(exercise, verdict)
    if verdict.status != "solved" and exercise.hints:
        note.blocks.append(f"For a hint, run `practice.hint({exercise.name})`.")
    return note


def _diagnose(exercise: Exercise, function: Function) -> Verdict:
    shortcuts.require_known(exercise.forbidden, may_import=True)
    return diagnose(exercise, function, kernel_guard)


def _name_of(function: Function) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _hint(exercise: Exercise) -> Note:
    total = len(exercise.hints)
    given = _hints_given[exercise.name] = min(_hints_given[exercise.name] + 1, total)
    blocks = [f"{number}. {text}" for number, text in enumerate(exercise.hints[:given], start=1)]
    if given < total:
        blocks.append("Run this again for another hint.")
    else:
        blocks.append(f"To see a solution, run `practice.solution({exercise.name})`.")
    title = f"Hint {given} of {total}" if total else "There are no hints"
    return Note("help", f"{title} for `{exercise.name}`", blocks)


def _solution(exercise: Exercise) -> Note:
    try:
        source = textwrap.dedent(inspect.getsource(exercise.solution))
    except OSError:
        return Note("help", f"The source of the solution to `{exercise.name}` is not available.")
    return Note("help", f"One solution to `{exercise.name}`", [Listing(source.rstrip())])
