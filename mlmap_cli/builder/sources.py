"""How a MyST source becomes a notebook that has not been run."""

import re
from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat
from jupytext.myst import MystMetadataParsingError
from nbformat import NotebookNode

from mlmap_cli.launch.course import is_named_as_its_folder
from mlmap_cli.launch.editions import SLIDE_TYPES, built_edition, cell_ids

KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LANGUAGE_INFO = {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"}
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


def read_source(path: Path) -> NotebookNode:
    try:
        notebook = jupytext.reads(path.read_text("utf-8-sig"), fmt="md:myst")
    except UnicodeDecodeError:
        raise BuildError(f"{path.name} is not saved as UTF-8") from None
    except MystMetadataParsingError as error:
        raise BuildError(str(error)) from None
    notebook.nbformat_minor = 5
    notebook.metadata.pop("jupytext", None)
    notebook.metadata.update(kernelspec=KERNELSPEC, language_info=LANGUAGE_INFO)
    # An id that comes from the text tells `mlmap --update` whether a student has edited the cell.
    ids = cell_ids(cell.source for cell in notebook.cells)
    for cell, cell_id in zip(notebook.cells, ids, strict=True):
        cell.id = cell_id
        cell.metadata.setdefault("slideshow", {})["slide_type"] = _slide_type(cell)
    notebook.metadata["mlmap"] = {"edition": built_edition(ids)}
    return nbformat.from_dict(notebook)


def _slide_type(cell: NotebookNode) -> str:
    tags = [tag for tag in cell.metadata.get("tags", []) if tag in SLIDE_TYPES]
    if len(tags) > 1:
        raise BuildError(f"a cell has more than one slide tag, {tags}:\n{cell.source}")
    return SLIDE_TYPES[tags[0]] if tags else "skip"
