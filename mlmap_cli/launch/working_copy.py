"""A student's own copy of a course. Files are added to it, and replaced only when she asks."""

import contextlib
import glob
import hashlib
import json
import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from mlmap_cli.launch import atomic, editions
from mlmap_cli.launch.course import BACKUPS, DEFAULT_FOLDER, RECORD, Course, shipped_lessons
from mlmap_cli.launch.editions import UnreadableError, edition_of
from mlmap_cli.launch.merge import merge

RECORD_FORMAT = 1


def find_working_copy(here: Path) -> Path:
    """The working copy that `here` is in, whatever its name, or else the default one."""
    if here.name != DEFAULT_FOLDER and (here / DEFAULT_FOLDER).is_dir():
        return here / DEFAULT_FOLDER
    # A second copy inside the first would look as if the student's work were gone.
    copies = (folder for folder in (here, *here.parents) if _is_working_copy(folder))
    return next(copies, here / DEFAULT_FOLDER)


def _is_working_copy(folder: Path) -> bool:
    if folder.name == DEFAULT_FOLDER or os.path.isfile(folder / RECORD):
        return True
    lessons = shipped_lessons()
    if folder.parent.name == BACKUPS or any(lesson.parent == folder for lesson in lessons):
        return False
    # A lesson or two may lie anywhere, such as among her downloads.
    return 2 * sum(os.path.isfile(folder / lesson.name) for lesson in lessons) > len(lessons)


class WorkingCopy:
    """A folder, and for an instructor's course a record of where it came from and what it held."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.origin: Path | None = None
        self.digests: dict[str, str] = {}  # of the course's files, as they were last taken
        self._backups: Path | None = None
        if os.path.isfile(folder / RECORD):
            try:
                record = json.loads((folder / RECORD).read_bytes())
                if record["format"] > RECORD_FORMAT:
                    raise UnreadableError(f"{folder / RECORD} comes from a newer mlmap.")
                self.origin, self.digests = Path(record["from"]), dict(record["files"])
            except (ValueError, LookupError, TypeError):
                raise UnreadableError(
                    f"{folder / RECORD} is damaged. Delete it, and name the course with --from."
                ) from None

    def take(self, courses: list[Course], *, update: bool) -> Iterator[str]:
        """Add what is missing, update the rest if asked to, and say line by line what was done."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self._remove_drafts(courses)
        copied, outdated = [], []
        for course in courses:
            self._write_record(course)  # first, so that an interrupted copy knows its course
            for name in course.files:
                try:
                    file = (_Notebook if name.endswith(".ipynb") else _File)(self, course, name)
                    if not os.path.lexists(file.target):
                        file.copy()
                        copied.append(name)
                    elif file.is_outdated():
                        outdated.append(name)
                        if update:
                            yield f"{name}: {file.update()}"
                except UnreadableError as error:
                    yield f"{name} {error}, and was left alone."
                except atomic.ChangedError:
                    yield f"{name} was saved meanwhile, and was left alone. Run the command again."
            self._write_record(course)

        if copied:
            kinds = "notebooks" if all(name.endswith(".ipynb") for name in copied) else "files"
            yield f"Copied {copied[0] if len(copied) == 1 else f'{len(copied)} {kinds}'}."
        if outdated and not update:
            yield "These have changed since you copied them. Your copies are untouched:"
            yield from (f"  {name}" for name in outdated)
            yield f'To get the new versions and keep your work: mlmap --update "{self.folder}"'
        elif self._backups:
            yield f"The files as they were before are in {self._backups}"
            yield "If one is open in JupyterLab, choose File > Reload Notebook from Disk."
        elif update and not outdated:
            yield "Nothing needed updating."

    def shipped_part(self, shipped: Course, own: Course) -> Course:
        """The shipped lessons that lie here beside an instructor's course, and are not in it."""
        names = [n for n in shipped.files if n not in self.digests and n not in own.files]
        return Course({n: shipped.files[n] for n in names if (self.folder / n).exists()})

    def back_up(self, path: Path) -> None:
        """Into a new folder for this run. It is not hidden, so that JupyterLab can open it."""
        if self._backups is None:
            (self.folder / BACKUPS).mkdir(exist_ok=True)
            moment = time.strftime("%Y-%m-%d_%H%M%S_")
            self._backups = Path(tempfile.mkdtemp(prefix=moment, dir=self.folder / BACKUPS))
        atomic.copy(path, self._backups / path.relative_to(self.folder))

    def _remove_drafts(self, courses: list[Course]) -> None:
        folders = {(self.folder / name).parent for course in courses for name in course.files}
        for folder in {self.folder, *folders, *self.folder.glob(f"{BACKUPS}/**")}:
            atomic.remove_drafts(folder)

    def _write_record(self, course: Course) -> None:
        if course.folder is None:
            return
        self.digests |= dict.fromkeys(course.notebooks, "")  # each holds its own baseline
        record = {"format": RECORD_FORMAT, "from": str(course.folder), "files": self.digests}
        path, content = self.folder / RECORD, json.dumps(record, indent=1).encode()
        if course.folder != self.origin:
            atomic.write(path, content)
            self.origin = course.folder
        elif content != path.read_bytes():
            with contextlib.suppress(OSError):  # the next run finds these digests again
                atomic.write(path, content)


class _Notebook:
    """Merged cell by cell. Its baseline is inside it, and so travels with a download."""

    def __init__(self, copy: WorkingCopy, course: Course, name: str) -> None:
        self.working_copy, self.is_built = copy, course.folder is None
        self.source, self.target = course.files[name], copy.folder / name

    @cached_property
    def new(self) -> editions.Notebook:
        try:
            return editions.as_handed_out(editions.read(self.source), is_built=self.is_built)
        except UnreadableError as error:
            raise UnreadableError(f"in {self.source.parent} {error}") from None

    def copy(self) -> None:
        content = editions.stored(self.source) if self.is_built else editions.serialize(self.new)
        atomic.write(self.target, content, only_if=_holds_nothing)

    def is_empty(self) -> bool:
        """As an interrupted copy could leave it, before writes were atomic."""
        return self.target.is_file() and self.target.stat().st_size == 0

    def is_outdated(self) -> bool:
        if self.is_empty():
            if self.target.with_name(f".~{self.target.name}").exists():  # Jupyter's spare copy
                raise UnreadableError("is in the middle of a save (open it in JupyterLab)")
            return True
        edition = edition_of(editions.read(self.target))
        if edition is None:
            raise UnreadableError("is not a copy that mlmap made (rename it to get the lesson)")
        return edition != edition_of(self.new)

    def update(self) -> str:
        if self.is_empty():
            self.copy()
            return "was empty, and is now copied afresh."
        try:
            return self._merge()
        except atomic.ChangedError:
            return self._merge()  # with what she has just saved

    def _merge(self) -> str:
        saved = editions.stored(self.target)
        merged, counts = merge(editions.parse(saved), self.new)
        self.working_copy.back_up(self.target)
        content = editions.serialize(merged)
        atomic.write(self.target, content, only_if=lambda path: path.read_bytes() == saved)
        return _describe(counts)


class _File:
    """A module or a data file, which is taken whole or not at all."""

    def __init__(self, copy: WorkingCopy, course: Course, name: str) -> None:
        self.working_copy, self.name = copy, name
        self.source, self.target = course.files[name], copy.folder / name
        self.latest = _file_digest(self.source)

    def copy(self, target: Path | None = None, only_if: atomic.Check | None = None) -> None:
        atomic.copy(self.source, target or self.target, only_if=only_if or _holds_nothing)
        self.working_copy.digests[self.name] = self.latest

    def is_outdated(self) -> bool:
        digests = self.working_copy.digests
        delivered = [path for path in self._beside() if _file_digest(path) == self.latest]
        for duplicate in delivered[1:]:
            with contextlib.suppress(OSError):
                duplicate.unlink()
        is_new = digests.get(self.name) != self.latest
        if is_new and (delivered or _file_digest(self.target) == self.latest):
            digests[self.name] = self.latest
        return digests.get(self.name) != self.latest

    def update(self) -> str:
        if self._is_as_taken(self.target):
            self.working_copy.back_up(self.target)
            self.copy(only_if=self._is_as_taken)
            return "replaced."
        if beside := next(filter(self._is_as_taken, self._beside()), None):
            self.copy(beside, only_if=self._is_as_taken)
        else:
            beside, number = self.target.with_stem(f"{self.target.stem}_new"), 1
            while os.path.lexists(beside):
                number += 1
                beside = self.target.with_stem(f"{self.target.stem}_new{number}")
            self.copy(beside)
        return f"you have changed it too, so yours is kept. The new version is {beside.name}."

    def _is_as_taken(self, path: Path) -> bool:
        return _file_digest(path) == self.working_copy.digests.get(self.name)

    def _beside(self) -> list[Path]:
        """NAME_new, NAME_new2 and so on, which updates put beside a file that she has changed."""
        stem, copy = self.target.stem, self.working_copy
        return [
            path
            for path in sorted(self.target.parent.glob(f"{glob.escape(stem)}_new*"))
            if re.fullmatch(rf"_new\d*{re.escape(self.target.suffix)}", path.name[len(stem) :])
            and path.is_file()
            and path.relative_to(copy.folder).as_posix() not in copy.digests
        ]


def _holds_nothing(path: Path) -> bool:
    return not path.exists() or path.stat().st_size == 0


def _file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UnreadableError(f"in {path.parent} cannot be read ({error.strerror})") from None


def _describe(counts: Counter[str]) -> str:
    def cells(number: int) -> str:
        return f"{number} cell{'s' * (number != 1)}"

    done = [
        f"{cells(counts[key])} {key}" for key in ("replaced", "added", "removed") if counts[key]
    ]
    if yours := counts["kept"] + counts["noted"]:
        done.append(f"{cells(yours)} of yours kept")
    line = f"{', '.join(done) or 'no text changed'}."
    if counts["noted"]:
        line += (
            f"\n  There is a note above {cells(counts['noted'])} that you had written in. "
            'Search the notebook for "Lesson updated".'
        )
    return line
