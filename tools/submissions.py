"""Made-up submissions, for the tests of grading and its benchmark."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from mlmap_cli.homework.course import Assignment
from tools.lessons import REPOSITORY

HOMEWORK = REPOSITORY / "homework"


def assignment_sources() -> list[Path]:
    return sorted(HOMEWORK.glob("hw*.md"))


def solved(assignment: Assignment) -> NotebookNode:
    """The handout, with the key's answers typed in."""
    handout, key = assignment.read("release"), assignment.read("source")
    for cell in filter(is_solution, handout.cells):
        answer = cell_named(key, cell.id).source.partition("**Rubric.**")[0]
        cell.source = "\n".join(line for line in answer.splitlines() if " SOLUTION" not in line)
    return handout


def cell_named(notebook: NotebookNode, name: str) -> NotebookNode:
    return next(cell for cell in notebook.cells if cell.id == name)


def hand_in(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
