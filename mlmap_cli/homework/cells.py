"""The kinds of cell in an assignment, told by nbgrader's metadata."""

from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_notebook
from nbgrader.utils import is_grade, is_solution

KEY_CELL = "key_functions"  # the hidden cell that defines KEY for the tests after it
VISIBLE_TEST = "visible-test"
CARD = "derivation-card"
FOR_THE_MARKER = "for-the-marker"
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def notebook_of(content: list[NotebookNode], **metadata: Any) -> NotebookNode:
    metadata |= {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    return nbformat.from_dict(new_notebook(cells=content, metadata=metadata))


def grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def is_hidden_test(cell: NotebookNode) -> bool:
    return is_grade(cell) and not is_solution(cell)


def is_written_answer(cell: NotebookNode) -> bool:
    return is_solution(cell) and cell.cell_type == "markdown"


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def is_visible_test(cell: NotebookNode) -> bool:
    return has_tag(cell, VISIBLE_TEST)


def is_hers(cell: NotebookNode) -> bool:
    """An answer, or a cell that the student added."""
    return is_solution(cell) or grade_id(cell) is None


def is_given_code(cell: NotebookNode) -> bool:
    """Imports and data."""
    is_test = is_hidden_test(cell) or is_visible_test(cell)
    return cell.cell_type == "code" and not (is_hers(cell) or is_test or has_tag(cell, CARD))


def points(cell: NotebookNode) -> float:
    return cell.metadata.get("nbgrader", {}).get("points", 0)


def problem_number(title: str) -> str:
    """To sort parts by: a title begins with its problem's number and a stop."""
    return title.partition(".")[0].zfill(3)


def mark(cell: NotebookNode, name: str, *, solution: bool, points: float | None = None) -> None:
    """Give a cell its name and its part in nbgrader's scheme."""
    scheme: dict[str, Any] = {
        "schema_version": 3,
        "grade_id": name,
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "task": False,
    }
    cell.id = name
    cell.metadata["nbgrader"] = scheme | ({} if points is None else {"points": points})
