"""Where the lessons are, and how a source file becomes a notebook that has not been run."""

import hashlib
from collections import Counter
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

REPOSITORY = Path(__file__).resolve().parent.parent
NOTEBOOKS = REPOSITORY / "notebooks"
SOURCES = NOTEBOOKS / "source"

KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LANGUAGE_INFO = {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"}
SLIDE_TYPES = {"slide": "slide", "fragment": "fragment", "same-slide": "-"}


def lesson_names() -> list[str]:
    """Every lesson and deck that has a source, in order."""
    return sorted(path.stem for path in SOURCES.glob("*.md"))


def read_source(path: Path) -> NotebookNode:
    notebook = jupytext.reads(path.read_text("utf-8"), fmt="md:myst")
    notebook.nbformat_minor = 5
    notebook.metadata.pop("jupytext", None)
    notebook.metadata.update(kernelspec=KERNELSPEC, language_info=LANGUAGE_INFO)
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        # An id that comes from the text keeps a diff to the cells that were edited.
        seen[cell.source] += 1
        cell.id = _digest(f"{seen[cell.source]} {cell.source}")
        cell.metadata.setdefault("slideshow", {})["slide_type"] = _slide_type(cell)
    # By this the `mlmap` command tells a new edition from a copy that a student has worked in.
    notebook.metadata["mlmap"] = {"edition": _digest(" ".join(cell.id for cell in notebook.cells))}
    return nbformat.from_dict(notebook)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _slide_type(cell: NotebookNode) -> str:
    tags = [tag for tag in cell.metadata.get("tags", []) if tag in SLIDE_TYPES]
    if len(tags) > 1:
        raise ValueError(f"a cell has more than one slide tag, {tags}:\n{cell.source}")
    return SLIDE_TYPES[tags[0]] if tags else "skip"
