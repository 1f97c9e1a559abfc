"""A course folder in nbgrader's layout, and nbgrader's settings for it."""

import glob
import json
import os
import sysconfig
from dataclasses import asdict, dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from sqlalchemy import URL
from traitlets.config import Config

from mlmap_cli.homework import HomeworkError
from mlmap_cli.launch import atomic

VERSION = 2
HANDED_IN = "handed_in"  # beside a student's notebook, the folder of her other files
_CONFIG_FILE = '''"""These make nbgrader's own commands hide the tests, and use the sandbox."""

from mlmap_cli.homework.course import configure

configure(get_config())  # noqa: F821
'''


def configure(config: Config) -> Config:
    """Course folders name this function in their nbgrader_config.py, so it must stay here."""
    from nbgrader.apps import api

    from mlmap_cli.homework import buttons, handouts

    config.GenerateAssignment.preprocessors = handouts.STEPS
    config.Autograde.sanitize_preprocessors = []
    config.Autograde.autograde_preprocessors = [buttons.RunAgain]
    config.GenerateFeedback.preprocessors = [
        buttons.ShowOnlyDiagnoses,
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]
    # The formgrader takes the folder's path for a pattern, and finds nothing in `Stats [fall]`.
    here = os.getcwd()
    api.glob = SimpleNamespace(
        glob=lambda path: glob.glob(path.replace(here, glob.escape(here), 1))
    )
    return config


def start(root: Path) -> None:
    """Make a course folder. `mlmap` knows one by this file, and keeps its keys from students."""
    if not (root / "nbgrader_config.py").exists():
        atomic.write(root / "nbgrader_config.py", _CONFIG_FILE.encode())


@dataclass
class Settings:
    """What course.json holds. Each map is by the assignment's name."""

    seeds: dict[str, int] = field(default_factory=dict)
    chosen: dict[str, list[str]] = field(default_factory=dict)  # with `grade --choose`
    # For each assignment built in version 1: by the file that was graded, the student's folder.
    upgraded: dict[str, dict[str, str]] = field(default_factory=dict)
    version: int = VERSION

    @classmethod
    def of(cls, root: Path) -> "Settings":
        path = root / "course.json"
        try:
            stored = json.loads(path.read_bytes()) if path.exists() else {"version": VERSION}
            if stored["version"] > VERSION:
                raise HomeworkError(f"A later mlmap made {root}. Upgrade mlmap to use it.")
            return cls(**stored)
        except (ValueError, TypeError, KeyError) as error:
            raise HomeworkError(f"{path} is damaged: {error}") from None

    def save(self, root: Path) -> None:
        atomic.write(root / "course.json", json.dumps(asdict(self), indent=1).encode())


@dataclass(frozen=True)
class Assignment:
    root: Path  # the course folder
    name: str

    def folder(self, step: str, student: str = ".") -> Path:
        """`step` is nbgrader's: source, release, submitted, autograded or feedback."""
        return self.root / step / student / self.name

    def path(self, step: str, student: str = ".", suffix: str = ".ipynb") -> Path:
        return self.folder(step, student) / f"{self.name}{suffix}"

    def result(self, ending: str) -> Path:
        """A file about the whole class, such as scores.csv."""
        return self.root / f"{self.name}_{ending}"

    def read(self, step: str, student: str = ".") -> NotebookNode:
        return nbformat.v4.reads(self.path(step, student).read_text("utf-8"))

    def write(self, notebook: NotebookNode, step: str, student: str = ".") -> None:
        text = nbformat.v4.writes(notebook)
        atomic.write(self.path(step, student), text.encode("utf-8", "replace"))

    def data_files(self) -> dict[str, Path]:
        """What is handed out beside the notebook."""
        files = files_in(self.folder("release"))
        return {name: path for name, path in files.items() if path != self.path("release")}

    def students(self) -> list[str]:
        """The folder's name of everyone who has been graded."""
        found = self.root.glob(f"submitted/*/{glob.escape(self.name)}/*.ipynb")
        return sorted({path.parents[1].name for path in found})

    @property
    def _database(self) -> URL:
        path = str(self.root.resolve() / "gradebook.db")
        return URL.create("sqlite", database=path, query={"timeout": "120"})  # markers write too

    def gradebook(self) -> Gradebook:
        # To make one, nbgrader runs `alembic`, which only an active environment has on its PATH.
        if (scripts := sysconfig.get_path("scripts")) not in os.get_exec_path():
            os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
        return Gradebook(self._database, course_id="")

    def resources(self) -> dict[str, Any]:
        """What nbgrader's preprocessors need to know."""
        names = {"notebook": self.name, "assignment": self.name, "db_url": self._database}
        return {"nbgrader": names, "metadata": {"path": str(self.folder("source"))}}


def files_in(folder: Path) -> dict[str, Path]:
    """By their paths within it, all but the hidden ones."""
    files = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        name.as_posix(): path
        for name, path in files.items()
        if not any(part.startswith((".", "__MACOSX", "__pycache__")) for part in name.parts)
    }
