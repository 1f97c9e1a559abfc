"""Where lessons come from: this package, or an instructor's own folder."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from mlmap_core.discovery import course_folder

DEFAULT_FOLDER = "mlmap-lessons"
BACKUPS = "mlmap-backups"
RECORD = ".mlmap.json"  # in a working copy of an instructor's course
SITE_RECORD = ".mlmap-site.json"  # in a published site, which holds copies of the notebooks
MADE_BY_TOOLS = ("pyvenv.cfg", "conda-meta", RECORD, SITE_RECORD)
SKIPPED_FOLDERS = {"__pycache__", "node_modules", DEFAULT_FOLDER, BACKUPS}


class UsageError(Exception):
    """The command was given something that it cannot use."""


@dataclass(frozen=True)
class Course:
    """Files by their names in a working copy, such as "week1/coins.ipynb", in order."""

    files: dict[str, Path]
    folder: Path | None = None  # None for the shipped lessons

    @property
    def notebooks(self) -> list[str]:
        return [name for name in self.files if name.endswith(".ipynb")]


def is_named_as_its_folder(source: Path) -> bool:
    """Whether this is a lesson's text, as `coins/01_coins.md` is, and `coins/key.md` is not."""
    return source.parent.name in (source.stem, source.stem.partition("_")[2])


def shipped_sources() -> list[Path]:
    """The lessons in order, then the lecture decks."""
    sources = filter(is_named_as_its_folder, course_folder().glob("*/*.md"))
    return sorted(sources, key=lambda source: source.name)


def shipped_lessons() -> list[Path]:
    """A wheel holds each notebook beside its source, and a checkout in notebooks/."""
    in_wheel = [source.with_suffix(".ipynb") for source in shipped_sources()]
    in_checkout = [course_folder().parent / "notebooks" / path.name for path in in_wheel]
    return [path for path in in_checkout if path.exists()] or [*filter(Path.exists, in_wheel)]


def own_course(folder: Path, *, leave_out: Collection[Path] = ()) -> Course:
    """All the files in an instructor's folder, but for hidden ones and those that tools make."""
    if not folder.is_dir():
        raise UsageError(f"there is no folder {folder}. --from takes a folder of notebooks.")
    paths = _walk(folder, {path.resolve() for path in leave_out})
    course = Course({path.relative_to(folder).as_posix(): path for path in paths}, folder)
    if not course.notebooks:
        raise UsageError(f"{folder} holds no notebooks (.ipynb files).")
    return course


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())  # a link may lead back here
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    yield from filter(os.path.isfile, paths)
    for path in filter(os.path.isdir, paths):
        is_made = any((path / mark).exists() for mark in MADE_BY_TOOLS)
        if not (is_made or path.name in SKIPPED_FOLDERS or path.resolve() in seen):
            yield from _walk(path, seen)
