"""What a student's feedback page shows of the hidden tests, and of the findings."""

import html
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from nbgrader.preprocessors import GetGrades

from mlmap_cli.homework import cells
from mlmap_cli.homework.findings import TIMED_OUT, Finding, findings_of, first_error

# nbgrader's own list of scores has no titles, and shows 0 for an answer that nobody has read.
_STYLE = "<style>#toc, .anchor-link { display: none }</style>"
_NOT_FINAL = "<p><b>This score is not final.</b> Some parts have not been marked yet.</p>"


class ShowOnlyDiagnoses(GetGrades):
    """nbgrader would show each hidden test's code, and again in its traceback."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb, resources = super().preprocess(nb, resources)
        with self.gradebook:
            submission = self.gradebook.find_submission_notebook(
                self.notebook_id, self.assignment_id, self.student_id
            )
            unmarked = {grade.name for grade in submission.grades if grade.needs_manual_grade}
        marked = [cell for cell in nb.cells if cells.points(cell)]
        by_problem = sorted(marked, key=lambda cell: cell.metadata.title.partition(".")[0].zfill(3))
        rows = "".join(_row(cell, cells.grade_id(cell) in unmarked) for cell in by_problem)
        notes = _list(findings_of(nb)) + (_NOT_FINAL if unmarked else "")
        summary = f'<div>{_STYLE}{notes}<table class="table">{rows}</table></div>'
        hers = [cell for cell in nb.cells if not cells.is_hidden_test(cell)]
        for cell in marked:
            if cells.is_hidden_test(cell):
                cell.source = f"# {cell.metadata.title}"
                cell.outputs = [new_output("stream", name="stdout", text=_diagnosis(cell))]
                hers.append(cell)
        nb.cells = [new_markdown_cell(summary), *hers]
        return nb, resources


def page_without_a_score(assignment: str, finding: Finding) -> str:
    title = html.escape(f"{assignment} has not been graded")
    return (
        f'<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f"<h1>{title}</h1>{_list([finding])}<p>Please ask the staff what to do.</p></html>"
    )


def _diagnosis(test: NotebookNode) -> str:
    error = first_error(test)
    if error is None:
        return "Passed."
    if error.ename == TIMED_OUT:
        return "Time ran out. Look for a loop that never ends."
    return error.evalue if error.ename == "AssertionError" else f"{error.ename}: {error.evalue}"


def _list(findings: list[Finding]) -> str:
    return "".join(
        f"<p><b>{kind.capitalize()}.</b> {_text(detail)}</p>" for kind, detail in findings
    )


def _row(cell: NotebookNode, is_unmarked: bool) -> str:
    scheme = cell.metadata.nbgrader
    score = f"{scheme.score:g} of {scheme.points:g}"
    if is_unmarked:
        score = "not marked yet"
    link = f'<a href="#{scheme.grade_id}">{_text(cell.metadata.title)}</a>'
    return f'<tr><td style="text-align: left">{link}</td><td>{score}</td></tr>'


def _text(text: str) -> str:
    return f'<span class="tex2jax_ignore">{html.escape(" ".join(text.split()))}</span>'
