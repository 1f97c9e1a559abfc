"""`mlmap-homework build`: an assignment's key and handout, written into a course folder."""

import copy
import secrets
import tempfile
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import NbGraderPreprocessor

from mlmap_cli.homework import HomeworkError, cells
from mlmap_cli.homework.course import Assignment, Settings, files_in, start
from mlmap_cli.homework.upgrade import upgrade
from mlmap_cli.launch import atomic


class Kept(Exception):
    """An earlier release built this assignment, and students may have that handout."""


class DropHiddenTests(NbGraderPreprocessor):
    """nbgrader would hand each one out as an empty cell. Grading puts them back."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.cells = [cell for cell in nb.cells if not cells.is_hidden_test(cell)]
        return nb, resources


STEPS = [*GenerateAssignment.preprocessors.default(), DropHiddenTests]


def build(source: Path, root: Path, seed: int | None = None, replace: bool = False) -> Assignment:
    from mlmap_cli.homework.sources import make_key  # the formgrader has no need of matplotlib

    upgrade(root)
    assignment, settings = Assignment(root, source.stem), Settings.of(root)
    kept_seed = settings.seeds.get(assignment.name)
    if seed and kept_seed and seed != kept_seed:
        raise HomeworkError(
            f"{assignment.name} was built in {root} with the seed {kept_seed}, and may have "
            "been handed out. Leave --seed out, or use a new folder for a new term."
        )
    seed = settings.seeds[assignment.name] = seed or kept_seed or secrets.randbits(128)
    with tempfile.TemporaryDirectory() as folder:
        key = make_key(source, seed, Path(folder))
        data = {name: path.read_bytes() for name, path in files_in(Path(folder)).items()}
    if assignment.path("source").exists():
        old = assignment.read("source")
        key.metadata.mlmap_homework.term = old.metadata.mlmap_homework.term
        if _changes_the_problem(assignment, old, key, data):
            if assignment.name in settings.upgraded and not replace:
                raise Kept
            if assignment.students():
                raise HomeworkError(
                    f"{assignment.name} has been graded, and this source has other cells or other "
                    "data than the students had. Only text, solutions and tests can be changed now."
                )
            settings.upgraded.pop(assignment.name, None)
    start(root)
    settings.save(root)
    handout = _handout(assignment, key)
    for step, notebook in (("source", key), ("release", handout)):
        assignment.write(notebook, step)
        for name, content in data.items():
            atomic.write(assignment.folder(step) / name, content)
    return assignment


def _handout(assignment: Assignment, key: NotebookNode) -> NotebookNode:
    """These steps also enter the parts in the gradebook."""
    with assignment.gradebook() as gradebook:
        gradebook.update_or_create_assignment(assignment.name)
    notebook, resources = copy.deepcopy(key), assignment.resources()
    for step in STEPS:
        try:
            notebook, resources = step().preprocess(notebook, resources)
        except Exception as error:
            raise HomeworkError(f"nbgrader cannot hand out {assignment.name}: {error}") from error
    return notebook


def _changes_the_problem(
    assignment: Assignment, old: NotebookNode, new: NotebookNode, data: dict[str, bytes]
) -> bool:
    def outline(notebook: NotebookNode) -> list[tuple[str, str]]:
        return [
            (cell.id, cell.source if cells.is_given_code(cell) else "") for cell in notebook.cells
        ]

    given = assignment.data_files()
    changed = [name for name in data if name in given and given[name].read_bytes() != data[name]]
    return bool(changed) or outline(old) != outline(new)
