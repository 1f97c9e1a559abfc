"""What a student has answered and solved, in this kernel and in earlier ones."""

import ast
from collections.abc import Iterable

from IPython.core.getipython import get_ipython
from IPython.display import display

from mlmap_core.practice import catalog, record
from mlmap_core.practice.checked_code import NotebookCode, digests_of
from mlmap_core.practice.exercises import Exercise, Function
from mlmap_core.practice.notes import Note, table
from mlmap_core.practice.questions import Question
from mlmap_core.practice.record import Entry
from mlmap_core.widgets.cell_code import calls

CHANGED = "changed since it was solved: check it again"
OUTDATED = "outdated: the question has changed"
THIS_KERNEL_ONLY = (
    "This covers only the work done since the kernel started. "
    "In JupyterLab and Notebook 7, the notebook remembers earlier work too."
)

_checks: dict[str, Entry] = {}  # by this kernel, and so newer than any in the notebook


def note_check(exercise: Exercise, function: Function, status: str) -> None:
    """Remember the verdict on this function, in the notebook too if it keeps a record."""
    notebook = record.current_notebook()
    code = digests_of(exercise.name, function, NotebookCode(notebook.sources if notebook else []))
    _checks[exercise.name] = {"name": exercise.name, "status": status, "code": code}
    record.save_check(_checks[exercise.name])


def report() -> None:
    """List this notebook's exercises and questions, and how far you have come with each."""
    notebook = record.current_notebook()
    sources = notebook.sources if notebook else []
    checks = {entry["name"]: entry for entry in notebook.exercises} if notebook else {}
    checks |= _checks
    answers = record.answers()
    exercises = [*_passed_to("check", sources), *checks]
    questions = [*_passed_to("question", sources), *(entry["name"] for entry in answers)]
    if notebook is None:
        exercises, questions = _with_their_lessons(exercises, questions)

    code = NotebookCode(sources)
    solving = {name: _exercise_status(checks.get(name), code) for name in exercises}
    answering = {name: _question_status(name, answers) for name in questions}
    solved = sum(status == "solved" for status in solving.values())
    answered = sum(status.startswith(("right", "wrong")) for status in answering.values())
    blocks: list[str] = []
    if solving:
        blocks += [f"Exercises solved: {solved} of {len(solving)}", table([*solving.items()])]
    if answering:
        heading = f"Questions answered: {answered} of {len(answering)}"
        blocks += [heading, table([*answering.items()])]
    done = bool(blocks) and (solved, answered) == (len(solving), len(answering))
    title, *blocks = blocks or ["Nothing has been checked or answered."]
    if notebook is None:
        blocks.append(THIS_KERNEL_ONLY)
    display(Note("solved" if done else "not started", title, blocks))


def _passed_to(function: str, sources: Iterable[str]) -> list[str]:
    """The names of the exercises or questions that the cells pass to `check` or `question`."""
    known = catalog.by_name(Exercise) if function == "check" else catalog.by_name(Question)
    arguments = [
        ast.unparse(call.args[0]).strip("'")
        for source in sources
        for name, call in calls(source)
        if name == function and call.args
    ]
    return [name for name in arguments if name in known]


def _with_their_lessons(exercises: list[str], questions: list[str]) -> tuple[list[str], list[str]]:
    """With no sight of the cells, list the whole of each lesson that has been begun."""
    all_exercises, all_questions = catalog.by_name(Exercise), catalog.by_name(Question)
    begun = {all_exercises[name][0] for name in exercises if name in all_exercises}
    begun |= {all_questions[name][0] for name in questions if name in all_questions}
    return (
        [name for name, (lesson, _) in all_exercises.items() if lesson in begun],
        [name for name, (lesson, _) in all_questions.items() if lesson in begun],
    )


def _exercise_status(check: Entry | None, code: NotebookCode) -> str:
    if check is None:
        return "not checked"
    if check["status"] != "solved":
        return check["status"]
    name, checked = check["name"], check["code"]
    function = getattr(get_ipython(), "user_ns", {}).get(name)
    if callable(function):
        # A helper that this kernel has not defined yet is no change.
        running = digests_of(name, function, NotebookCode([]))
        if any(not set(digest) <= set(checked.get(n, [])) for n, digest in running.items()):
            return CHANGED
    if code.defines(name):
        return "solved" if code.holds(checked) else CHANGED
    return "solved" if callable(function) or name in _checks else CHANGED


def _question_status(name: str, answers: list[Entry]) -> str:
    entries = [entry for entry in answers if entry["name"] == name and entry.get("first")]
    if not entries:
        return "not answered"
    if known := catalog.by_name(Question).get(name):
        entries = [entry for entry in entries if entry["edition"] == known[1]._edition]
    if not entries:
        return OUTDATED
    first, latest = entries[-1]["first"], entries[-1].get("latest")
    if first["given"] is None:
        if not latest or latest["given"] is None:
            return "revealed after a vote"
        return f"{'right' if latest['correct'] else 'wrong'}, after a vote had revealed it"
    if first["correct"]:
        return "right at the first try"
    return "wrong at first, then right" if latest and latest["correct"] else "wrong at first"
