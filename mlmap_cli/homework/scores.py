"""The table of scores."""

import csv
from pathlib import Path
from typing import Any

from mlmap_cli.homework import cells
from mlmap_cli.homework.course import Assignment
from mlmap_cli.homework.grading import Result, total_of


def write_scores(assignment: Assignment, results: list[Result]) -> Path:
    """A score that is not known is left empty, so that it is never taken for a zero."""
    points = {cell.id: cells.points(cell) for cell in assignment.read("source").cells}
    rows = []
    for result in results:
        written = [part for part in result.parts if part.is_written]
        automatic = [part for part in result.parts if not part.is_written]
        page = assignment.path("feedback", result.key, ".html")
        rows.append(
            {
                "name": result.student.name,
                "id": result.student.platform_id,
                "status": result.status,
                "total": result.total,
                "out of": sum(points.values()),
                "automatic": total_of(automatic) if result.parts else None,
                "written": total_of(written) if result.parts else None,
                **{name: None for name in points if points[name]},
                **{part.name: part.score for part in result.parts if part.points},
                "late": "late" if result.is_late else "",
                "look at": " ".join(result.look_at),
                "details": " ".join(finding.detail for finding in result.findings),
                "file": ", ".join(upload.label for upload in result.uploads),
                "feedback": page.relative_to(assignment.root).as_posix(),
            }
        )
    path = assignment.result("scores.csv")
    # Excel needs the byte order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        table = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        table.writerow(rows[0])
        table.writerows([_as_text(value) for value in row.values()] for row in rows)
    return path


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a name that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
