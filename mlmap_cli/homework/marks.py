"""A submission's points, into nbgrader's gradebook and out of it."""

import warnings
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from mlmap_cli.homework import cells
from mlmap_cli.homework.findings import diagnosis, first_error


@dataclass(frozen=True)
class Part:
    name: str
    title: str
    points: float
    is_written: bool
    score: float | None  # None while it waits for the marker
    diagnosis: str | None
    comment: str | None


def save(
    gradebook: Gradebook, name: str, student: str, done: NotebookNode, unchanged: set[str]
) -> None:
    """A marker's decision on one of the `unchanged` parts stands, if its test agrees as before."""
    with warnings.catch_warnings():
        # SQLAlchemy says this of nbgrader's way of adding a submission, which works.
        warnings.filterwarnings("ignore", "Object of type .* not in session")
        gradebook.update_or_create_student(student)
        gradebook.update_or_create_submission(name, student)
    submission = gradebook.find_submission_notebook(name, name, student)
    by_name = {cell.id: cell for cell in done.cells}
    for_the_marker = set(done.metadata.mlmap_for_the_marker)
    for grade in submission.grades:
        cell = by_name[grade.name]
        is_passed = cells.is_hidden_test(cell) and not first_error(cell)
        automatic = None if cell.id in for_the_marker else cells.points(cell) * is_passed
        if cell.id not in unchanged or automatic != grade.auto_score:
            grade.needs_manual_grade = automatic is None or grade.manual_score is not None
        grade.auto_score = automatic
    for comment in submission.comments:
        is_blank = cells.is_written_answer(by_name[comment.name])
        is_blank &= comment.name not in for_the_marker
        comment.auto_comment = "No response." if is_blank else None
    gradebook.db.commit()


def read(gradebook: Gradebook, name: str, student: str, graded: NotebookNode) -> list[Part]:
    submission = gradebook.find_submission_notebook(name, name, student)
    grades = {grade.name: grade for grade in submission.grades}
    comments = {comment.name: comment.comment for comment in submission.comments}
    for cell in graded.cells:
        if comments.get(cell.id):
            cell.metadata.comment = comments[cell.id]
    parts = [
        Part(
            cell.id,
            cell.metadata.title,
            cells.points(cell),
            cells.is_written_answer(cell),
            None if grades[cell.id].needs_manual_grade else grades[cell.id].score,
            diagnosis(cell),
            comments.get(cell.id),
        )
        for cell in graded.cells
        if cells.points(cell)
    ]
    if grades[cells.KEY_CELL].needs_manual_grade:  # as it does when no written part can wait
        parts.append(Part(cells.KEY_CELL, "What else was handed in", 0, True, None, None, None))
    return parts
