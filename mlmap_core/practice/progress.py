"""What a student has answered and solved. In JupyterLab, labextension/report.js redraws it."""

import ast
from dataclasses import dataclass, field
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from mlmap_core.practice import catalog, record
from mlmap_core.practice.checked_code import NotebookCode, digests_of
from mlmap_core.practice.exercises import Exercise, Function
from mlmap_core.practice.notes import Note, table
from mlmap_core.practice.questions import Question
from mlmap_core.practice.record import Entry
from mlmap_core.widgets.cell_code import calls

REPORT_MIMETYPE = "application/vnd.mlmap.report+json"
CHANGED = "changed since it was solved: check it again"
OUTDATED = "outdated: the question has changed"
THIS_KERNEL_ONLY = (
    "This covers only the work done since the kernel started. "
    "In JupyterLab and Notebook 7, the notebook remembers earlier work too."
)

_checks: dict[str, Entry] = {}  # by this kernel, and so newer than any in the notebook


@dataclass(repr=False)
class Report(Note):
    for_page: dict[str, Any] = field(default_factory=dict)  # what only the kernel can tell

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        return {REPORT_MIMETYPE: self.for_page}


def note_check(exercise: Exercise, function: Function, status: str) -> None:
    """Remember the verdict on this function, in the notebook too if it keeps a record."""
    sources = getattr(record.current_notebook(), "sources", [])
    cells = NotebookCode(sources)
    code = digests_of(exercise.name, function, cells)
    check = _checks[exercise.name] = {"name": exercise.name, "status": status, "code": code}
    is_as_written = cells.holds(code) or not cells.defines(exercise.name)
    record.save_check({**check, "sources": sources if is_as_written else None})


def report() -> None:
    """List this notebook's exercises, questions, derivations and drills, and where you stand."""
    notebook, answers = record.current_notebook(), record.answers()
    checks = {entry["name"]: entry for entry in getattr(notebook, "exercises", [])} | _checks
    code = NotebookCode(notebook.sources if notebook else [])
    exercises = _names(Exercise, "check", [*checks])
    questions = _names(Question, "question", [entry["name"] for entry in answers])
    solving = {name: _exercise_status(checks.get(name), code) for name in exercises}
    answering = {name: _question_status(name, answers) for name in questions}
    sections = {
        "Exercises solved": [(n, s, s == "solved") for n, s in solving.items()],
        "Questions answered": [(n, s, s[:5] in ("right", "wrong")) for n, s in answering.items()],
    }
    for kind in record.unsaved_work:
        work = record.work(kind).items()
        sections[f"{kind.title()} done"] = [(n, w["summary"], w["done"]) for n, w in work]

    blocks: list[str] = []
    for heading, rows in sections.items():
        if rows:
            count = sum(done for _, _, done in rows)
            blocks += [f"{heading}: {count} of {len(rows)}", table([row[:2] for row in rows])]
    everything = [row for rows in sections.values() for row in rows]
    if all(status in ("not checked", "not started", "not answered") for _, status, _ in everything):
        blocks = ["Nothing has been checked or answered yet."]
    tone = "solved" if everything and all(done for _, _, done in everything) else "not started"
    for_page = {
        "editions": {name: _edition(name) for name in answering},
        "changed": [name for name, status in solving.items() if status == CHANGED],
    }
    caveat = [] if notebook else [THIS_KERNEL_ONLY]
    display(Report(tone, blocks[0], blocks[1:] + caveat, for_page if notebook else {}))


def _names(kind: Any, function: str, begun: list[str]) -> list[str]:
    """What the cells pass to `function` or, with no sight of them, all of each lesson begun."""
    known, notebook = catalog.by_name(kind), record.current_notebook()
    if notebook is None:
        lessons = {known[name][0] for name in begun if name in known}
        return [name for name, (lesson, _) in known.items() if lesson in lessons]
    found = [call for source in notebook.sources for f, call in calls(source) if f == function]
    passed = [ast.unparse(call.args[0]).strip("'") for call in found if call.args]
    return [name for name in passed if name in known] + begun


def _edition(name: str) -> str | None:
    _, question = catalog.by_name(Question).get(name, ("", None))
    return getattr(question, "edition", None)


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
    entries = [entry for entry in entries if _edition(name) in (None, entry["edition"])]
    if not entries:
        return OUTDATED
    first, latest = entries[-1]["first"], entries[-1].get("latest") or {}
    was_right = entries[-1].get("was_right") or latest.get("correct")
    if first["given"] is None:
        if not was_right and latest.get("given") is None:
            return "revealed after a vote"
        return f"{'right' if was_right else 'wrong'}, after a vote had revealed it"
    if first["correct"]:
        return "right at the first try"
    return "wrong at first, then right" if was_right else "wrong at first"
