"""Whose files are whose, in a folder as a learning platform exports it."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

# Each matches the name of a file, or of a student's folder. `file` is the name that she uploaded.
_PLATFORMS = {
    "Moodle": r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",
    "Blackboard": r"[^_]+_(?P<name>.+?)_attempt_\d{4}(-\d\d){5}_?(?P<file>.*)",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - [^-]*\d{4}[^-]*( - (?P<file>.*))?",
    "Canvas": r"(?P<name>.+?)_((?i:late)_)?(?P<id>\d+)_\d+_(?P<file>.+)",
}
_LITTER = (".", "__MACOSX")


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
    given_name: str | None  # None where the file's name is all that tells the student


def uploads_by_student(folder: Path) -> dict[Student, list[Upload]]:
    """Each student's files, with those of a later attempt last."""
    found, folder = defaultdict(list), _unwrapped(folder)
    for path in sorted(folder.rglob("*"), key=_numbers_in_order):
        parts = path.relative_to(folder).parts
        is_litter = parts == ("index.html",) or any(p.startswith(_LITTER) for p in parts)
        if path.is_file() and not is_litter:
            student, given_name = _whose(parts)
            found[student].append(Upload(path, "/".join(parts), given_name))
    return dict(sorted(found.items()))


def _unwrapped(folder: Path) -> Path:
    """Zipping an export by hand puts one more folder around it."""
    entries = [path for path in folder.iterdir() if not path.name.startswith(_LITTER)]
    if len(entries) != 1 or not entries[0].is_dir() or _by_platform(entries[0].name):
        return folder
    inside = [path for path in entries[0].iterdir() if not path.name.startswith(_LITTER)]
    return entries[0] if len(inside) > 1 else folder


def _by_platform(name: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(form, name) for form in _PLATFORMS.values())), None)


def _whose(parts: tuple[str, ...]) -> tuple[Student, str | None]:
    if match := _by_platform(parts[0]):
        student = Student(match["name"], match.groupdict().get("id") or "")
        return student, parts[-1] if len(parts) > 1 else match["file"]
    if len(parts) > 1:
        return Student(parts[0]), parts[-1]
    return Student(Path(parts[0]).stem), None


def _numbers_in_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))
