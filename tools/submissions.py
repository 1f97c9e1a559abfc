"""Made-up submissions, for the tests of grading and its benchmark."""

import base64
import csv
import io
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution
from PIL import Image

from mlmap_cli.homework import derivations
from mlmap_cli.homework.command import main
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
    for step in filter(derivations.is_step, key.cells):
        about = step.metadata.mlmap_step
        answer = step.source.partition(f"{step.metadata.title}: ")[2]
        type_line(handout, about.derivation, about.position, answer)
    return handout


def type_line(notebook: NotebookNode, derivation: str, position: int, typed: str) -> None:
    """Leave in the record what the card would."""
    empty = {"version": 1, "questions": [], "exercises": [], "derivations": {}}
    record = notebook.metadata.setdefault("mlmap_record", nbformat.from_dict(empty))
    steps = record.derivations.setdefault(derivation, NotebookNode(steps=[])).steps
    steps += [{"typed": ""} for _ in range(position + 1 - len(steps))]
    steps[position] = {"typed": typed, "status": "open", "wrong": 0}


def cell_named(notebook: NotebookNode, name: str) -> NotebookNode:
    return next(cell for cell in notebook.cells if cell.id == name)


def hand_in(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def add_after(notebook: NotebookNode, name: str, *added: str | NotebookNode) -> None:
    """A string is a code cell."""
    position = notebook.cells.index(cell_named(notebook, name)) + 1
    notebook.cells[position:position] = [
        nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in added
    ]


def photo(width: int = 40) -> bytes:
    Image.new("RGB", (width, 30), "teal").save(file := io.BytesIO(), "png")
    return file.getvalue()


def paste_photo(cell: NotebookNode, content: bytes) -> None:
    cell.source += "\n![image.png](attachment:image.png)"
    cell.attachments = {"image.png": {"image/png": base64.b64encode(content).decode()}}


def graded(assignment: Assignment, export: Path, *options: str) -> dict[str, dict[str, str]]:
    """Run `mlmap-homework grade`, and return the rows of its scores by the student's name."""
    main(["grade", assignment.name, str(export), f"--course={assignment.root}", *options])
    with assignment.result("scores.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def mark_by_hand(assignment: Assignment, row: dict[str, str], points: float) -> None:
    """As the formgrader does, give each part that waits these points, or as many as it has."""
    name, student = assignment.name, row["feedback"].split("/")[1]
    with assignment.gradebook() as gradebook:
        for grade in gradebook.find_submission_notebook(name, name, student).grades:
            if grade.needs_manual_grade:
                grade.manual_score, grade.needs_manual_grade = min(points, grade.max_score), False
        gradebook.db.commit()
