"""The files that go out with a handout. An assignment is built in an empty folder that has them,
so that a key which needs any other file fails in the build, and not in the students' hands.
"""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from mlmap_cli.homework import her_files
from mlmap_cli.homework.course import files_in

_QUOTED = re.compile(r"""(?<=["'])[^"'\n]{1,200}(?=["'])|(?<=\]\()[^)\s]{1,200}""")
_IMPORTED = re.compile(r"^\s*(?:import|from) (\w+)", re.MULTILINE)


class DataFiles:
    def __init__(self, source: Path, content: list[NotebookNode], folder: Path) -> None:
        self._folder = folder
        own_folder = files_in(source.with_suffix(""))
        beside = {
            name: place / name
            for place in (Path(), source.parent)
            for name in _named_in(content)
            if os.path.isfile(place / name) and not name.endswith((".md", ".ipynb"))
        }
        her_files.copy(beside | own_folder, folder)
        self._always, self._if_named = set(own_folder), set(beside)

    @contextlib.contextmanager
    def in_reach(self) -> Iterator[None]:
        sys.path.append(str(self._folder))
        try:
            with contextlib.chdir(self._folder):
                yield
        finally:
            sys.path.remove(str(self._folder))

    @contextlib.contextmanager
    def written_by_the_staff(self) -> Iterator[None]:
        """A file that a solution writes is part of the answer, and is never handed out."""
        before = set(files_in(self._folder))
        yield
        self._if_named |= set(files_in(self._folder)) - before

    def keep_only_those_named_in(self, shown: list[NotebookNode]) -> None:
        kept = self._always | (self._if_named & _named_in(shown))
        self._handed_out = {name: self._folder / name for name in kept}
        for name in self._if_named - kept:
            (self._folder / name).unlink(missing_ok=True)

    def copy_to(self, folder: Path) -> None:
        her_files.copy(self._handed_out, folder)


def _named_in(content: list[NotebookNode]) -> set[str]:
    """What may be a file's name: text in quotes, a link's target, or a module."""
    text = "\n".join(cell.source for cell in content)
    paths = [*map(Path, _QUOTED.findall(text)), *(Path(f"{m}.py") for m in _IMPORTED.findall(text))]
    return {path.as_posix() for path in paths if not path.is_absolute() and ".." not in path.parts}
