"""What an instructor's folder holds, and what of that may never leave it."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from mlmap_cli.launch.course import BACKUPS, DEFAULT_FOLDER, RECORD

MADE_BY_TOOLS = ("pyvenv.cfg", "conda-meta", RECORD, ".mlmap-site.json")  # these mark a folder
CLUTTER = re.compile(
    rf"(\.|~\$|#).*|.*(~|\.bak|\.orig|\.swp)|__pycache__|__MACOSX|node_modules"
    rf"|{DEFAULT_FOLDER}|{BACKUPS}"
)
HOMEWORK_MARKS = ("nbgrader_config.py", "gradebook.db")
HOMEWORK_STEPS = ("source", "submitted", "autograded", "feedback")
SOLUTION_MARKER = re.compile(
    rb"(?i:[#=] *begin (solution|hidden tests|mark scheme))|BEGIN SOLUTION"
)
MAY_HOLD_SOLUTIONS = (".ipynb", ".md", ".py", ".html")


class Inventory:
    """`files` may go out. `barred` gives the reason for each file or folder that may not."""

    def __init__(self, folder: Path, leave_out: Collection[Path] = ()) -> None:
        self.folder = folder.resolve()
        self.files: dict[str, Path] = {}
        self.barred: dict[str, str] = {}
        self._take_in(self.folder, {path.resolve() for path in leave_out})

    def _take_in(self, folder: Path, passed: set[Path]) -> None:
        passed = passed | {folder.resolve()}  # a link may lead back here
        for path in sorted(folder.iterdir(), key=lambda path: (os.path.isdir(path), path)):
            name = path.relative_to(self.folder).as_posix()
            if CLUTTER.fullmatch(path.name) or not os.path.exists(path):
                continue
            if reason := self._reason_to_bar(path.resolve()):
                self.barred[name] = reason
            elif path.is_file():
                self.files[name] = path
            elif path.is_dir() and not (path.resolve() in passed or _has(path, MADE_BY_TOOLS)):
                try:
                    self._take_in(path, passed)
                except OSError as error:
                    self.barred[name] = f"it cannot be read ({error.strerror})"

    def _reason_to_bar(self, target: Path) -> str | None:
        if not target.is_relative_to(self.folder):
            return "it is a link to something outside the course"
        for folder, step in _ways_down_to(target):
            is_private = step != "release" and folder.is_relative_to(self.folder)
            if (is_private or step in HOMEWORK_STEPS) and _has(folder, HOMEWORK_MARKS):
                return "it is in a homework course folder, of which only release/ goes out"
        return None


def holds_solutions(path: Path) -> bool:
    try:
        is_text = path.suffix.lower() in MAY_HOLD_SOLUTIONS
        return is_text and bool(SOLUTION_MARKER.search(path.read_bytes()))
    except OSError:
        return False  # and it cannot be copied either


def _ways_down_to(path: Path) -> Iterator[tuple[Path, str]]:
    """Each folder above a path, with the name in it that leads there."""
    return ((folder, path.relative_to(folder).parts[0]) for folder in path.parents)


def _has(folder: Path, marks: Collection[str]) -> bool:
    return any(os.path.exists(folder / mark) for mark in marks)
