"""Whose files are whose, in a folder as a learning platform exports it."""

import contextlib
import hashlib
import re
import tempfile
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from mlmap_cli.homework import HomeworkError
from mlmap_cli.homework.course import files_in
from mlmap_cli.homework.platforms import Entry, recognise, without_copy_number

MOST_ZIPPED_BYTES, MOST_ZIPPED_FILES = 100 * 10**6, 2000  # in one student's zip
_LITTER = (".", "__MACOSX", "Thumbs.db", "desktop.ini")
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


@dataclass(frozen=True, order=True)
class Student:
    name: str
    platform_id: str = ""

    @property
    def key(self) -> str:
        """Her id in nbgrader, which is a folder's name too. No two students share one."""
        plain = unicodedata.normalize("NFKD", self.name).encode("ascii", "ignore").decode().lower()
        digest = hashlib.sha256(ascii((self.name, self.platform_id)).encode()).hexdigest()
        return "-".join([*re.findall(r"[a-z0-9]+", plain[:40]), digest[:8]])


@dataclass(frozen=True)
class Upload:
    path: Path
    label: str  # the path within the export
    name: str  # the path that she gave it
    entry: Entry
    is_named_for_her: bool = False  # the file's name is all that tells the student

    @property
    def order(self) -> tuple[float, int, str]:
        stem = str(PurePosixPath(self.label).with_suffix(""))
        by_number = re.sub(r"\d+", lambda digits: digits[0].zfill(20), stem)
        return self.entry.attempt, without_copy_number(self.name)[1], by_number


@dataclass(frozen=True)
class Export:
    platform: str
    students: dict[Student, list[Upload]]  # each one's files, with the latest last


@contextlib.contextmanager
def opened(path: Path, assignment: str = "", platform: str | None = None) -> Iterator[Export]:
    """Read a folder or a zip. The files that it lists last until the block ends."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = path
        if zipfile.is_zipfile(path):
            try:
                with zipfile.ZipFile(path) as archive:
                    archive.extractall(folder := Path(scratch, "export", path.stem))
            except _BAD_ZIP as error:
                raise HomeworkError(f"{path} cannot be unpacked: {error}") from None
        elif not path.is_dir():
            raise HomeworkError(f"{path} is not a folder or a .zip file.")
        paths = _top_of_the_export(folder.resolve(), assignment) if folder.exists() else []
        export = _read(paths, platform, Path(scratch))
        if not export.students:
            raise HomeworkError(f"There are no submissions in {path}.")
        yield export


def _read(paths: list[Path], platform: str | None, scratch: Path) -> Export:
    platform, reading = recognise(paths, platform)
    found: dict[Student, list[Upload]] = defaultdict(list)
    for path in paths:
        plain = Entry(path.name) if path.is_dir() else Entry(path.stem, file=path.name)
        for entry in reading.get(path, [plain]):
            if path.is_dir():
                files = files_in(path).items()
                uploads = [Upload(file, f"{path.name}/{name}", name, entry) for name, file in files]
                uploads = [u for u in uploads if not u.path.is_symlink()]  # it may point at the key
            else:
                name = entry.file if entry.file.strip(".") else path.name
                uploads = [Upload(path, path.name, name, entry, entry is plain)]
            student = Student(unicodedata.normalize("NFC", entry.name), entry.id)
            for upload in uploads:
                if not upload.path.name.startswith(_LITTER):
                    found[student] += _unzipped(upload, scratch)
    students = {who: sorted(found[who], key=lambda upload: upload.order) for who in sorted(found)}
    return Export(platform, students)


def _unzipped(upload: Upload, scratch: Path) -> list[Upload]:
    """A zip that is damaged or too large stays as it is, for the marker."""
    if upload.path.suffix.lower() != ".zip":
        return [upload]
    folder = Path(tempfile.mkdtemp(dir=scratch))
    try:
        with zipfile.ZipFile(upload.path) as archive:
            members = [m for m in archive.infolist() if not re.search(r"(^|/)\.\w", m.filename)]
            size = sum(member.file_size for member in members)
            if size > MOST_ZIPPED_BYTES or len(members) > MOST_ZIPPED_FILES:
                return [upload]
            archive.extractall(folder, members)
    except _BAD_ZIP:
        return [upload]
    beside = PurePosixPath(upload.name).parent
    inside = [
        Upload(path, f"{upload.label}/{name}", str(beside / name), upload.entry)
        for name, path in files_in(folder).items()
    ]
    if any(each.name.endswith(".ipynb") for each in inside):
        return inside
    return [replace(upload, is_named_for_her=False), *inside]  # her code may open the zip itself


def _top_of_the_export(folder: Path, assignment: str) -> list[Path]:
    """Zipping an export by hand puts a folder around it, and a lone student's is no export."""
    paths = _entries(folder)
    if recognise(paths)[1]:
        return paths
    if len(paths) == 1 and paths[0].is_dir():
        inside = _entries(paths[0])
        named_for_students = [
            p for p in inside if _has_a_notebook(p) and not _is_called(p, assignment)
        ]
        is_class = bool(recognise(inside)[1]) or len(named_for_students) > 1
        return inside if is_class else paths
    notebooks = list(filter(_has_a_notebook, paths))
    if len(notebooks) == 1 and notebooks[0].is_file() and _is_called(notebooks[0], assignment):
        return [folder]
    return paths


def _entries(folder: Path) -> list[Path]:
    """Brightspace adds a list of the submissions, index.html."""
    return sorted(p for p in folder.iterdir() if not p.name.startswith((*_LITTER, "index.html")))


def _has_a_notebook(path: Path) -> bool:
    if path.suffix.lower() == ".zip":
        with contextlib.suppress(*_BAD_ZIP), zipfile.ZipFile(path) as archive:
            return any(name.endswith(".ipynb") for name in archive.namelist())
    return path.suffix == ".ipynb" or (path.is_dir() and any(path.rglob("*.ipynb")))


def _is_called(path: Path, assignment: str) -> bool:
    """Whether it has the assignment's name, or the start of that: hw1 (2).ipynb."""
    stem = PurePosixPath(without_copy_number(path.name)[0]).stem
    return assignment.casefold().startswith(stem.casefold())
