"""The table of scores, from nbgrader's gradebook."""

import csv
from pathlib import Path
from typing import Any

from nbgrader.utils import is_solution

from mlmap_cli.homework import cells
from mlmap_cli.homework.course import Assignment
from mlmap_cli.homework.grading import Result


def write_scores(assignment: Assignment, results: list[Result]) -> Path:
    """A score that is not known is left empty, so that it is never taken for a zero."""
    parts = [cell for cell in assignment.read("source").cells if cells.points(cell)]
    written = {cell.id for cell in parts if is_solution(cell)}
    names = [cell.id for cell in parts]
    rows = []
    with assignment.gradebook() as gradebook:
        for result in sorted(results, key=lambda result: result.student):
            student = result.student
            scores: dict[str, float | None] = dict.fromkeys(names)
            if result.has_score:
                graded = gradebook.find_submission_notebook(
                    assignment.name, assignment.name, student.key
                )
                scores |= {
                    grade.name: grade.score
                    for grade in graded.grades
                    if grade.name in scores and not grade.needs_manual_grade
                }
            page = assignment.path("feedback", student.key, ".html")
            rows.append(
                {
                    "name": student.name,
                    "id": student.platform_id,
                    "status": result.status,
                    "total": _sum(list(scores.values())),
                    "out of": sum(map(cells.points, parts)),
                    "automatic": _sum([scores[name] for name in names if name not in written]),
                    "written": _sum([scores[name] for name in written]),
                    **scores,
                    "details": " ".join(finding.detail for finding in result.findings),
                    "file": result.file,
                    "feedback": page.relative_to(assignment.root).as_posix(),
                }
            )
    path = assignment.root / f"{assignment.name}_scores.csv"
    # Excel needs the byte order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        table = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        table.writerow(rows[0])
        table.writerows([_as_text(value) for value in row.values()] for row in rows)
    return path


def _sum(scores: list[Any]) -> float | None:
    return None if None in scores else sum(scores)


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a name that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
