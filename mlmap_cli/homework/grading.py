"""Grading a platform's export: each submission in a kernel of its own, several at a time."""

import hashlib
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import Autograde, GenerateFeedback
from nbgrader.utils import is_solution
from traitlets.config import Config

from mlmap_cli.homework import HomeworkError
from mlmap_cli.homework.course import Assignment
from mlmap_cli.homework.exports import Student, Upload, uploads_by_student
from mlmap_cli.homework.feedback import page_without_a_score
from mlmap_cli.homework.findings import Finding, findings_of
from mlmap_cli.homework.intake import Unusable, take_in


@dataclass(frozen=True)
class Result:
    student: Student
    file: str
    findings: list[Finding]
    has_score: bool  # if so, it is in nbgrader's gradebook

    @property
    def status(self) -> str:
        return "; ".join(dict.fromkeys(finding.kind for finding in self.findings)) or "ok"


def grade_all(assignment: Assignment, folder: Path, timeout: int, jobs: int) -> Iterator[Result]:
    """Yields each student's result as it is ready."""
    students = uploads_by_student(folder)
    if not students:
        raise HomeworkError(f"There are no submissions in {folder}.")
    # The kernels already keep every core busy.
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    pool = ProcessPoolExecutor(
        min(jobs, len(students)),
        multiprocessing.get_context("spawn"),
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        work = [pool.submit(_grade_aside, assignment, *each, timeout) for each in students.items()]
        yield from (done.result() for done in as_completed(work))
    except KeyboardInterrupt:
        print("Finishing the notebooks that are under way.", file=sys.stderr)
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _grade_aside(
    assignment: Assignment, student: Student, uploads: list[Upload], timeout: int
) -> Result:
    """On the main thread, nbclient answers Ctrl-C by killing the student's kernel in mid-cell."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(grade_one, assignment, student, uploads, timeout).result()


def grade_one(
    assignment: Assignment, student: Student, uploads: list[Upload], timeout: int
) -> Result:
    try:
        upload, notebook = take_in(uploads, assignment.read("release"), assignment.read("source"))
        notebook.metadata.mlmap_timeout = timeout
        # It is run again only if it, or a test, has changed since its last complete run.
        digest = hashlib.sha256(nbformat.writes(notebook).encode()).hexdigest()
        receipt = assignment.path("autograded", student.key).with_name(".digest")
        if not receipt.exists() or receipt.read_text() != digest:
            _autograde(assignment, student.key, notebook, timeout)
            receipt.write_text(digest)
        assignment.convert(GenerateFeedback, student.key)
        findings = findings_of(assignment.read("autograded", student.key))
        return Result(student, upload.label, findings, has_score=True)
    except Unusable as refusal:
        finding = refusal.args[0]
    except Exception as error:  # whatever went wrong here, the other students are still graded
        finding = Finding("not graded", f"{type(error).__name__}: {error}")
    page = assignment.path("feedback", student.key, ".html")
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(page_without_a_score(assignment.name, finding), "utf-8", "replace")
    return Result(
        student, ", ".join(upload.label for upload in uploads), [finding], has_score=False
    )


def _autograde(assignment: Assignment, student: str, notebook: NotebookNode, timeout: int) -> None:
    """nbgrader asks for every mark again after a second run. Those for the same text can stand."""
    standing = set()
    if assignment.path("autograded", student).exists():
        before = {cell.id: cell.source for cell in assignment.read("autograded", student).cells}
        same = {c.id for c in notebook.cells if is_solution(c) and c.source == before.get(c.id)}
        with assignment.grades(student) as grades:
            standing = same & {grade.name for grade in grades if not grade.needs_manual_grade}
    assignment.write(notebook, "submitted", student)
    assignment.convert(Autograde, student, Config({"Execute": {"timeout": timeout}}))
    if standing:
        with assignment.grades(student) as grades:
            for grade in grades:
                grade.needs_manual_grade &= grade.name not in standing
