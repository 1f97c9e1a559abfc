"""A course folder in nbgrader's layout, and nbgrader's settings for it."""

import contextlib
import logging
import os
import sysconfig
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.api import Grade, Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from mlmap_cli.homework import HomeworkError, cells

_CONFIG_FILE = '''"""With these settings, nbgrader's own commands also hide the hidden tests."""

from mlmap_cli.homework.course import configure

configure(get_config())  # noqa: F821
'''


class DropHiddenTests(preprocessors.NbGraderPreprocessor):
    """nbgrader would hand each one out as an empty cell. Grading puts them back."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.cells = [cell for cell in nb.cells if not cells.is_hidden_test(cell)]
        return nb, resources


def configure(config: Config) -> Config:
    config.GenerateAssignment.preprocessors = [
        *GenerateAssignment.preprocessors.default(),
        DropHiddenTests,
    ]
    # A submission's metadata all comes from the handout, so checking it again only costs time.
    config.Autograde.sanitize_preprocessors = [preprocessors.OverwriteCells]
    config.Autograde.autograde_preprocessors = [
        "mlmap_cli.homework.execution.Execute",
        preprocessors.LimitOutput,
        preprocessors.SaveAutoGrades,
    ]
    config.GenerateFeedback.preprocessors = [
        "mlmap_cli.homework.feedback.ShowOnlyDiagnoses",
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]
    return config


@dataclass(frozen=True)
class Assignment:
    root: Path  # the course folder
    name: str

    def path(self, step: str, student: str = ".", suffix: str = ".ipynb") -> Path:
        """`step` is nbgrader's: source, release, submitted, autograded or feedback."""
        return self.root / step / student / self.name / f"{self.name}{suffix}"

    def read(self, step: str, student: str = ".") -> NotebookNode:
        return nbformat.read(self.path(step, student), as_version=4)

    def write(self, notebook: NotebookNode, step: str, student: str = ".") -> None:
        self.path(step, student).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, self.path(step, student))

    @property
    def log_file(self) -> Path:
        return self.root / "nbgrader.log"

    @property
    def _database(self) -> str:
        # Several processes write to it, and wait for one another.
        return f"sqlite:///{self.root.resolve() / 'gradebook.db'}?timeout=120"

    def gradebook(self) -> Gradebook:
        return Gradebook(self._database, course_id="")

    @contextlib.contextmanager
    def grades(self, student: str) -> Iterator[list[Grade]]:
        """One for each part. Changes to them are saved."""
        with self.gradebook() as gradebook:
            yield gradebook.find_submission_notebook(self.name, self.name, student).grades
            gradebook.db.commit()

    def convert(self, converter: type, student: str = "*", config: Config | None = None) -> None:
        """Run one of nbgrader's steps."""
        config = configure(config or Config())
        directory = CourseDirectory(
            root=str(self.root.resolve()),
            db_url=self._database,
            assignment_id=self.name,
            student_id=student,
        )
        log, handler = (
            logging.getLogger("traitlets"),
            logging.FileHandler(self.log_file, "a", "utf-8", True),
        )
        log.addHandler(handler)
        try:
            with warnings.catch_warnings():
                # SQLAlchemy says this of nbgrader's way of adding a submission, which works.
                warnings.filterwarnings("ignore", "Object of type .* not in session")
                converter(coursedir=directory, config=config, force=True, log=log).start()
        except NbGraderException as error:
            raise HomeworkError(f"nbgrader failed. {self.log_file} says why.") from error
        finally:
            log.removeHandler(handler)
            handler.close()


def build(source: Path, root: Path, seed: int) -> Assignment:
    """Write the key and the handout of one assignment into a course folder."""
    from mlmap_cli.homework.sources import make_key

    assignment = Assignment(root, source.stem)
    key = make_key(source, seed)
    if assignment.path("source").exists():
        _refuse_to_change_the_problem(assignment, key)
    assignment.write(key, "source")
    if not (root / "nbgrader_config.py").exists():
        (root / "nbgrader_config.py").write_text(_CONFIG_FILE, "utf-8")
    # nbgrader runs `alembic`, which only an active environment has on its PATH.
    if (scripts := sysconfig.get_path("scripts")) not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    assignment.convert(GenerateAssignment)
    return assignment


def _refuse_to_change_the_problem(assignment: Assignment, key: NotebookNode) -> None:
    old = assignment.read("source")
    if (seed := old.metadata.mlmap_homework.seed) != key.metadata.mlmap_homework.seed:
        raise HomeworkError(
            f"{assignment.name} was built in {assignment.root} with the seed {seed}, and may have "
            "been handed out. Use that seed, or a new folder for a new term."
        )

    def outline(notebook: NotebookNode) -> list[tuple[str, str]]:
        return [
            (cell.id, cell.source if cells.is_given_code(cell) else "") for cell in notebook.cells
        ]

    if any(assignment.root.glob(f"submitted/*/{assignment.name}")) and outline(old) != outline(key):
        raise HomeworkError(
            f"{assignment.name} has been graded, and this source has other cells or other data "
            "than the students had. Only text, solutions and tests can be changed now."
        )
