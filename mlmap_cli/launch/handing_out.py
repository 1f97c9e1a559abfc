"""The one rule for what leaves an instructor's folder, by --from, --site and --pdf alike."""

import atexit
import posixpath
import re
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from mlmap_cli.launch import course_settings
from mlmap_cli.launch.course import Course, UsageError
from mlmap_cli.launch.inventory import CLUTTER, Inventory, holds_solutions
from mlmap_cli.launch.mentions import Mentions, mentions_in

MOST_UNZIPPED_GB = 2


class Selection:
    """The files of a course, sorted into those that go out, are held back, and merely stay."""

    def __init__(self, origin: Path, leave_out: Collection[Path] = ()) -> None:
        self.origin = origin
        folder = _folder_of(origin)
        try:
            self.inventory = Inventory(folder, leave_out)
        except OSError as error:
            raise UsageError(f"{origin} cannot be read ({error.strerror}).") from None
        self.settings = course_settings.read_settings(folder, origin.name.removesuffix(".zip"))
        self.goes: dict[str, str] = {}  # each with the reason
        self.held_back: dict[str, str] = {}
        self.needs: dict[str, list[str]] = {}
        self._names = {name: _plain(name) for name in self.inventory.files | self.inventory.barred}
        self._excluded = {name for glob in self.settings.exclude for name in self._matching(glob)}

        top = [name for name in self._names if name.endswith(".ipynb") and "/" not in name]
        self._send(set(top) - self._excluded, "it is a notebook at the top")
        for glob in self.settings.include:
            self._send(set(self._matching(glob)) - self._excluded, "course.toml includes it")

    def course(self) -> Course:
        files = {name: path for name, path in self.inventory.files.items() if name in self.goes}
        course = Course(files, self.origin, self.settings.title, self.needs)
        if not course.notebooks:
            advice = (
                f"{self.origin} holds no notebooks (.ipynb files) to hand out. Put them at its "
                'top, or list them in course.toml, as in: include = ["week*/*.ipynb"]'
            )
            raise UsageError("\n".join([advice, *self.warnings()]))
        return course

    def warnings(self) -> Iterator[str]:
        for name, reason in sorted(self.held_back.items()):
            yield f"Held back {name}: {reason}."
        for glob in self.settings.include + self.settings.exclude:
            if not any(self._matching(glob)):
                yield f'Nothing in the course matches "{glob}" in course.toml.'

    def listing(self) -> Iterator[str]:
        reasons = dict.fromkeys(self._excluded, "course.toml excludes it") | self.inventory.barred
        stays = {
            name: reasons.get(name, "nothing that goes out links to it or names it")
            for name in self._names
            if name not in self.goes and name not in self.held_back
        }
        groups = {"Goes out": self.goes, "Is held back": self.held_back, "Stays": stays}
        for heading, group in groups.items():
            if group:
                yield f"{heading}:"
                yield from (f"  {name}  ({group[name]})" for name in sorted(group))
        yield "Hidden files, editors' backups, caches and Python environments always stay."
        yield from (line for line in self.warnings() if not line.startswith("Held back"))

    def _send(self, names: Iterable[str], reason: str) -> None:
        admitted = [name for name in sorted(names) if self._admit(name, reason)]
        for name in admitted:
            if name not in self.needs:
                self._follow(name)

    def _admit(self, name: str, reason: str) -> bool:
        if name in self.goes or name in self.held_back:
            return name in self.goes
        if name in self.inventory.barred:
            self.held_back[name] = self.inventory.barred[name]
        elif name in self._excluded:
            self.held_back[name] = "course.toml excludes it"
        elif holds_solutions(self.inventory.files[name]):
            self.held_back[name] = "it holds solution markers, such as BEGIN SOLUTION"
        else:
            self.goes[name] = reason
        return name in self.goes

    def _follow(self, start: str) -> None:
        """Send what this file mentions, and so on. A notebook's modules run in its folder."""
        needs = self.needs[start] = []
        here = posixpath.dirname(start)
        module_folders = {here}
        waiting = [start]
        while waiting:
            source = waiting.pop()
            mentions = mentions_in(self.inventory.files[source])
            module_folders |= {posixpath.join(here, name) for name in mentions.module_folders}
            found = self._mentioned(mentions, posixpath.dirname(source), here, module_folders)
            for name in sorted(set(found) - {start, *needs}):
                if name.endswith(".ipynb"):
                    self._send([name], f"{source} refers to it")
                elif self._admit(name, f"{source} refers to it"):
                    needs.append(name)
                    waiting.append(name)

    def _mentioned(
        self, mentions: Mentions, beside: str, here: str, module_folders: set[str]
    ) -> Iterator[str]:
        for link in filter(_is_specific, mentions.links):
            yield from self._matching(posixpath.join(beside, link))
        for path in mentions.paths:
            # An unknown start is often the module's own folder, as in Path(__file__).parent.
            path = path.replace("\\", "/").removeprefix("*/")
            if _is_specific(path):
                for folder in {here, beside}:
                    whole = path.endswith("/") or "/" in path and "*" not in path
                    yield from self._matching(posixpath.join(folder, path), folders=whole)
        for module in mentions.modules:
            parts = module.split("/")
            for folder in {beside, *module_folders}:
                for end in range(1, len(parts) + 1):
                    stem = posixpath.join(folder, *parts[:end])
                    if "*" not in stem:
                        yield from self._matching(f"{stem}.py", folders=False)
                        yield from self._matching(f"{stem}/__init__.py", folders=False)

    def _matching(self, glob: str, *, folders: bool = True) -> Iterator[str]:
        """`*` is any part of a name, and `**` any folders. A folder stands for all that it holds.

        Letter case is ignored, as on the computers of most instructors.
        """
        glob = posixpath.normpath(_plain(glob.replace("\\", "/")))
        wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
        parts = re.split(r"(\*\*/?|\*|\?)", re.sub(r"\*{3,}", "**", glob))
        pattern = "".join(wildcards.get(part) or re.escape(part) for part in parts)
        matches = re.compile(f"{pattern}(/.*)?" if folders else pattern).fullmatch
        for name, plain in self._names.items():
            leads_into_it = name in self.inventory.barred and glob.startswith(f"{plain}/")
            if glob == "." and folders or matches(plain) or leads_into_it:
                yield name


def own_course(origin: Path, *, leave_out: Collection[Path] = ()) -> Course:
    return Selection(origin, leave_out).course()


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _is_specific(path: str) -> bool:
    """Whether it names something. "." and f"{name}.csv" could mean the grades as well."""
    first = next((part for part in path.split("/") if part not in (".", "..")), "")
    is_path = len(path) < 300 and "\n" not in path and path.count("*") <= 4
    is_bounded = "*" not in first and "?" not in first or re.match(r"[^*?]+[*?].*\.\w+$", first)
    return bool(is_path and first and is_bounded and not posixpath.normpath(path).endswith("."))


def _folder_of(origin: Path) -> Path:
    if origin.is_dir():
        return origin
    if origin.suffix.lower() != ".zip" or not origin.is_file():
        raise UsageError(f"there is no folder {origin}. --from takes a folder, or a .zip of one.")
    try:
        folder = Path(tempfile.mkdtemp(prefix="mlmap-course-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        with zipfile.ZipFile(origin, metadata_encoding="utf-8") as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_UNZIPPED_GB * 1e9:
                raise UsageError(
                    f"{origin} holds more than {MOST_UNZIPPED_GB} GB. Unpack it first."
                )
            archive.extractall(folder)
    except (OSError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise UsageError(f"{origin} cannot be unpacked ({error}). Give its folder.") from None
    # Most programs put the folder itself into the archive.
    inside = [path for path in folder.iterdir() if not CLUTTER.fullmatch(path.name)]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder
