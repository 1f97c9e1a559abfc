"""The sources of a course, and what each of them says about itself."""

import functools
import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import jupytext
from jupytext.myst import MystMetadataParsingError
from nbformat import NotebookNode

from mlmap_cli.launch.course import is_named_as_its_folder

CELL_MARK = re.compile(r"^(\+\+\+|`{3,}\{code-cell\})", re.MULTILINE)


class BuildError(Exception):
    """A lesson that cannot be handed out as it is."""


def sources_in(course: Path) -> Iterator[Path]:
    """The Markdown files with cells that lie at the top of `course`, or in a folder of their name.

    So `01_coins.md` and `coins/01_coins.md` are lessons, but `README.md` and `coins/key.md` not.
    """
    nested = (path for path in course.glob("*/*.md") if is_named_as_its_folder(path))
    for path in sorted([*course.glob("*.md"), *nested], key=lambda path: path.name):
        if path.is_file() and CELL_MARK.search(path.read_text("utf-8-sig", "replace")):
            yield path


def is_lesson(source: Path) -> bool:
    """A lesson's name starts with its number, and a lecture deck's does not."""
    return source.name[0].isdigit()


def course_of(source: Path) -> list[Path]:
    """Every source of the course that this one belongs to, in order."""
    source = source.absolute()
    beside = list(sources_in(source.parent))
    # A lesson's own folder may hold its key, but no other lesson.
    if is_named_as_its_folder(source) and set(filter(is_lesson, beside)) <= {source}:
        return list(sources_in(source.parent.parent))
    return beside


def parse(source: Path) -> NotebookNode:
    """The cells of a source, as they were typed."""
    try:
        return deepcopy(_parse_text(source.read_text("utf-8-sig")))
    except UnicodeDecodeError:
        raise BuildError(f"{source.name} is not saved as UTF-8") from None
    except MystMetadataParsingError as error:
        raise BuildError(f"{source.name}: {error}") from None


@functools.lru_cache(maxsize=64)
def _parse_text(text: str) -> NotebookNode:
    return jupytext.reads(text, fmt="md:myst")


def prose_of(notebook: NotebookNode) -> str:
    """The text of the Markdown cells, without the code that they quote."""
    text = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.sub(r"(?ms)^```.*?^```", "", text)


def title_of(source: Path) -> str:
    heading = re.search(r"(?m)^# (.+)", prose_of(parse(source)))
    return heading[1].strip() if heading else source.stem
