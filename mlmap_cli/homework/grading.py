"""Grading a platform's export: each submission in a kernel of its own, several at a time."""

import hashlib
import json
import shutil
import sys
import threading
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from mlmap_cli.homework import HomeworkError, cells, execution, her_files, marks
from mlmap_cli.homework.course import HANDED_IN, Assignment, Settings
from mlmap_cli.homework.execution import Limits
from mlmap_cli.homework.exports import Export, Student, Upload
from mlmap_cli.homework.findings import Finding, Unusable, findings_of
from mlmap_cli.homework.intake import take_in
from mlmap_cli.homework.marker import for_the_marker
from mlmap_cli.homework.marks import Part


@dataclass(frozen=True)
class Result:
    student: Student
    key: str  # her folder's name, and her id in nbgrader's gradebook
    uploads: list[Upload]  # the notebook that was graded, or all her files if none was
    findings: list[Finding]
    parts: list[Part] = field(default_factory=list)  # none if there is no score
    graded: NotebookNode | None = None
    look_at: list[str] = field(default_factory=list)  # for the staff alone

    @property
    def status(self) -> str:
        return "; ".join(dict.fromkeys(finding.kind for finding in self.findings)) or "ok"

    @property
    def is_late(self) -> bool:
        return self.uploads[-1].entry.is_late

    @property
    def total(self) -> float | None:
        return total_of(self.parts) if self.parts else None


def total_of(parts: list[Part]) -> float | None:
    scores = [part.score for part in parts if part.score is not None]
    return sum(scores) if len(scores) == len(parts) else None


def choose(assignment: Assignment, export: Export, files: Collection[str]) -> None:
    """Remember which notebook to grade, in place of any earlier choice for that student."""
    settings = Settings.of(assignment.root)
    for file in files:
        found = {
            upload.label: uploads
            for uploads in export.students.values()
            for upload in uploads
            if f"/{Path(file).as_posix()}".endswith(f"/{upload.label}")
        }
        if not found:
            raise HomeworkError(
                f"The export has no file {file}. Give its path as the `details` column has it."
            )
        label = max(found, key=len)
        hers = {upload.label for upload in found[label]}
        others = [each for each in settings.chosen.get(assignment.name, []) if each not in hers]
        settings.chosen[assignment.name] = [*others, label]
    if files:
        settings.save(assignment.root)


def grade_all(
    assignment: Assignment, export: Export, limits: Limits, jobs: int
) -> Iterator[Result]:
    """Yields each student's result as it is ready."""
    grader = _Grader(assignment, limits)
    # The kernels do the work. Off the main thread, nbclient also leaves Ctrl-C to us.
    pool = ThreadPoolExecutor(jobs)
    try:
        work = [pool.submit(grader.grade, *each) for each in export.students.items()]
        yield from (done.result() for done in as_completed(work))
    except KeyboardInterrupt:
        print("Finishing the notebooks that are under way.", file=sys.stderr)
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def run_for_the_marker(
    assignment: Assignment, notebook: NotebookNode, hers: dict[str, Path], limits: Limits
) -> NotebookNode:
    files = her_files.for_the_run(hers, assignment.data_files(), notebook.metadata.mlmap_folder)
    return for_the_marker(execution.run(notebook, files, limits), assignment.read("source"), hers)


class _Grader:
    def __init__(self, assignment: Assignment, limits: Limits) -> None:
        self.assignment, self.limits = assignment, limits
        self.settings = Settings.of(assignment.root)
        self.handout, self.key = assignment.read("release"), assignment.read("source")
        self.given = assignment.data_files()
        megabytes = limits.sandbox and limits.sandbox.megabytes
        self.conditions = [self.key, _digests(self.given), limits.seconds, megabytes]
        self.one_at_a_time = threading.Lock()

    def grade(self, student: Student, uploads: list[Upload]) -> Result:
        folder = self._folder_of(student, uploads)
        try:
            return self._graded(student, folder, uploads)
        except Unusable as refusal:
            finding = refusal.args[0]
        except Exception as error:  # whatever went wrong here, the other students are still graded
            finding = Finding("not graded", f"{type(error).__name__}: {error}")
        return Result(student, folder, uploads, [finding])

    def _folder_of(self, student: Student, uploads: list[Upload]) -> str:
        earlier = self.settings.upgraded.get(self.assignment.name, {})
        return next((earlier[u.label] for u in uploads if u.label in earlier), student.key)

    def _graded(self, student: Student, folder: str, uploads: list[Upload]) -> Result:
        assignment, name = self.assignment, self.assignment.name
        upload, notebook, hers = take_in(
            uploads,
            self.handout,
            self.key,
            seed=self.settings.seeds.get(name),
            chosen=self.settings.chosen.get(name, []),
            given=[assignment.path("release"), *self.given.values()],
        )
        notebook.metadata.mlmap_files = _digests(hers)
        # It is run again only if something has changed since its last complete run.
        digest = hashlib.sha256(json.dumps([notebook, self.conditions]).encode()).hexdigest()
        receipt = assignment.folder("autograded", folder) / ".digest"
        if not receipt.exists() or receipt.read_text() != digest:
            self._run(folder, notebook, hers)
            receipt.write_text(digest)
        graded = assignment.read("autograded", folder)
        with self.one_at_a_time, assignment.gradebook() as gradebook:
            parts = marks.read(gradebook, name, folder, graded)
        return Result(student, folder, [upload], findings_of(graded), parts, graded)

    def _run(self, folder: str, notebook: NotebookNode, hers: dict[str, Path]) -> None:
        assignment = self.assignment
        graded = run_for_the_marker(assignment, notebook, hers, self.limits)
        unchanged = set()
        if assignment.path("submitted", folder).exists():
            unchanged = _unchanged(assignment.read("submitted", folder), notebook)
        with self.one_at_a_time, assignment.gradebook() as gradebook:
            marks.save(gradebook, assignment.name, folder, graded, unchanged)
        for step, content in (("submitted", notebook), ("autograded", graded)):
            assignment.write(content, step, folder)
            shutil.rmtree(assignment.folder(step, folder) / HANDED_IN, ignore_errors=True)
            her_files.copy(hers, assignment.folder(step, folder) / HANDED_IN)


def _unchanged(before: NotebookNode, now: NotebookNode) -> set[str]:
    """The parts for which the marker has seen all that there is to see now."""

    def work(notebook: NotebookNode, named: bool) -> list[tuple[str, str, dict[str, object]]]:
        return [
            (cell.id if named else "", cell.source, cell.get("attachments", {}))
            for cell in notebook.cells
            if cells.is_hers(cell) and bool(cells.grade_id(cell)) == named
        ]

    seen_files = before.metadata.get("mlmap_files", {}).values()
    if not set(now.metadata.mlmap_files.values()) <= set(seen_files):
        return set()
    if any(cell not in work(before, named=False) for cell in work(now, named=False)):
        return set()
    old, new = work(before, named=True), work(now, named=True)
    same_lines = before.metadata.get("mlmap_lines", {}) == now.metadata.mlmap_lines
    if old == new and same_lines:
        return {cell.id for cell in now.cells}
    return {answer[0] for answer in new if answer in old}


def _digests(files: dict[str, Path]) -> dict[str, str]:
    def digest(path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return {name: digest(path) for name, path in files.items()}
