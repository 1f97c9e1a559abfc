"""Each student's feedback page, and the zip of them that goes back to the platform."""

import io
import re
import zipfile
from pathlib import Path

from mlmap_cli.homework import cells, markup
from mlmap_cli.homework.course import Assignment
from mlmap_cli.homework.grading import Result
from mlmap_cli.launch import atomic


def write_feedback(assignment: Assignment, results: list[Result]) -> Path:
    pages = markup.with_font([_page(assignment.name, result) for result in results])
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        for result, page in zip(results, pages, strict=True):
            content = page.encode("utf-8", "replace")
            atomic.write(assignment.path("feedback", result.key, ".html"), content)
            name = f"{_prefix(result)}{assignment.name}_feedback.html"
            archive.writestr(name.encode("utf-8", "replace").decode(), content)
    atomic.write(path := assignment.result("feedback.zip"), zipped.getvalue())
    return path


def _prefix(result: Result) -> str:
    """Where the platform takes no feedback in bulk, each student has a folder."""
    own = "_".join(filter(None, [result.student.name, result.student.platform_id]))
    return result.uploads[-1].entry.prefix or re.sub(r"[/\\]|^\.", "_", own) + "/"


def _page(name: str, result: Result) -> str:
    content = [
        cell
        for cell in (result.graded.cells if result.graded else [])
        if not cells.is_hidden_test(cell) and not cells.has_tag(cell, cells.FOR_THE_MARKER)
    ]
    parts = sorted(result.parts, key=lambda part: cells.problem_number(part.title))
    return markup.render("feedback.html", title=name, result=result, parts=parts, cells=content)
