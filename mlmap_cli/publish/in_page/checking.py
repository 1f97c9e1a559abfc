"""Runs what a student has typed for an exercise, and has the notebook's checker judge it."""

import re
from typing import Any

from mlmap_core.practice.checked_code import NotebookCode, digests_of
from mlmap_core.practice.diagnosis import diagnose
from mlmap_core.practice.exercises import Exercise
from mlmap_core.practice.notes import Listing, Note, table, verdict_note
from mlmap_core.practice.outcome import Guards, Outcome, Raised, attempt

from .statements import Statement, needed_by, statements_of

HER_FILE = "<your code>"
HAS_A_BUTTON = re.compile(r"(mm\.)?practice\.(check|hint|solution)\(")


class CannotCheck(Exception):
    """Her code did not get as far as the checker. Its arguments are what to tell her."""


def check(exercise: Exercise, source: str, above: list[str], guards: Guards) -> dict[str, Any]:
    """`above` holds the cells before hers. The reply lacks `code` if nothing was judged."""
    run = CellRun(exercise, guards)
    reply: dict[str, Any] = {}
    try:
        function = run.define(source, above)
        note = run.judge(function)
        reply["code"] = digests_of(exercise.name, function, NotebookCode([*run.cells, source]))
    except CannotCheck as reason:
        note = Note("not yet", f"`{exercise.name}` could not be checked.", list(reason.args))
    if run.printed.strip():
        note.blocks.append(table([("your code printed", run.printed.strip())]))
    return reply | {"status": note.tone, "html": note._repr_html_(), "text": repr(note)}


class CellRun:
    def __init__(self, exercise: Exercise, guards: Guards) -> None:
        self.exercise, self.guards = exercise, guards
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        self.cells: list[str] = []  # those above that are valid Python
        self.unmade: dict[str, str] = {}  # a name from above, and the package that it waits for
        self.printed = ""

    def define(self, source: str, above: list[str]) -> Any:
        try:
            hers = [s for s in statements_of(source, HER_FILE) if not HAS_A_BUTTON.match(s.text)]
        except SyntaxError as error:
            raise CannotCheck(*_unreadable(error)) from None
        name = self.exercise.name
        if not any(name in statement.binds for statement in hers):
            raise CannotCheck(f"Your code has no function `{name}`. Keep the name it came with.")
        self._prepare(hers, above)
        guard = self.guards(self.exercise.time_limit)
        for statement in hers:
            outcome = self._attempt(statement, guard, shows=statement is hers[-1])
            self.printed = (self.printed + outcome.printed)[:2000]
            if outcome.error:
                self._name_missing_package(outcome.error)
                raise CannotCheck(*_stopped(outcome, outcome.error, self.exercise.time_limit))
        if not callable(function := self.namespace.get(name)):
            raise CannotCheck(f"`{name}` should be a function. Write it with `def`.")
        return function

    def judge(self, function: Any) -> Note:
        try:
            verdict = diagnose(self.exercise, function, self.guards)
        except ModuleNotFoundError as error:  # as it looked for a forbidden shortcut
            raise self._lacks(str(error.name)) from None
        if verdict.failure and verdict.failure.actual.error:
            self._name_missing_package(verdict.failure.actual.error)
        verdict.message = verdict.message.replace("run the cell again", "press Check")
        return verdict_note(self.exercise, verdict)

    def _prepare(self, hers: list[Statement], above: list[str]) -> None:
        earlier = []
        for number, cell in enumerate(above):
            try:
                earlier += statements_of(cell, f"<cell {number}>")
                self.cells.append(cell)
            except SyntaxError:  # another exercise, half written
                continue
        guard = self.guards(self.exercise.time_limit)
        for statement in needed_by(hers, earlier):
            if error := self._attempt(statement, guard).error:
                for name in statement.binds:
                    self.namespace.pop(name, None)
                    self.unmade[name] = self._missing_package(error)

    def _attempt(self, statement: Statement, guard: Any, *, shows: bool = False) -> Outcome:
        def work() -> None:
            value = statement.run(self.namespace)
            if shows and value is not None:  # as the last line of a cell is shown
                print(repr(value))

        return attempt(work, eval("lambda: None", self.namespace), guard)

    def _missing_package(self, error: Raised) -> str:
        quoted = re.search(r"'(\w+)", error.message)
        if quoted and error.kind is NameError:
            return self.unmade.get(quoted[1], "")
        return quoted[1] if quoted and error.kind is ModuleNotFoundError else ""

    def _name_missing_package(self, error: Raised) -> None:
        package = self._missing_package(error)
        if package and package not in ("numpy", "mlmap_core"):  # or she has misspelt a part
            raise self._lacks(package)

    def _lacks(self, package: str) -> CannotCheck:
        advice = (
            f"Your code needs `{package}`, which the Python in this page does not have. It has "
            "NumPy and the standard library, and they are enough for this exercise. To use other "
            f"packages, work in the notebook. {self.exercise.ban}"
        )
        return CannotCheck(advice.strip())


def _unreadable(error: SyntaxError) -> list[str]:
    line = (error.text or "").rstrip()
    pointer = "^".rjust(min(error.offset or 1, len(line) + 1))
    return [f"Python cannot read line {error.lineno}: {error.msg}", Listing(f"{line}\n{pointer}")]


def _stopped(outcome: Outcome, error: Raised, seconds: float) -> list[str]:
    place = [(f"at line {error.line_number}", error.line)] if error.line_number else []
    if outcome.timed_out:
        late = f"Your code did not finish within {seconds:g} s. Look for a loop that never ends."
        return [late, table(place)] if place else [late]
    raised = ("raised", f"{error.kind.__name__}: {error.message}")
    return ["Your code stopped before the check began.", table([raised, *place])]
