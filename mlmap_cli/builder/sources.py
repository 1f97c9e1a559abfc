"""How a MyST source becomes a notebook that has not been run."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mlmap_cli.builder.course import BuildError, parse, sources_in
from mlmap_cli.builder.placeholders import fill_in
from mlmap_cli.launch.editions import SLIDE_TYPES, built_mark, cell_ids

__all__ = ["BuildError", "read_source", "sources_in"]

KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LANGUAGE_INFO = {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"}


def read_source(path: Path) -> NotebookNode:
    notebook = parse(path)
    fill_in(notebook, path)
    notebook.nbformat_minor = 5
    notebook.metadata.pop("jupytext", None)
    notebook.metadata.pop("question", None)
    notebook.metadata.update(kernelspec=KERNELSPEC, language_info=LANGUAGE_INFO)
    # An id that comes from the text tells `mlmap --update` whether a student has edited the cell.
    ids = cell_ids(cell.source for cell in notebook.cells)
    for cell, cell_id in zip(notebook.cells, ids, strict=True):
        cell.id = cell_id
        cell.metadata.setdefault("slideshow", {})["slide_type"] = _slide_type(cell)
    notebook.metadata["mlmap"] = built_mark(ids)
    return nbformat.from_dict(notebook)


def _slide_type(cell: NotebookNode) -> str:
    tags = [tag for tag in cell.metadata.get("tags", []) if tag in SLIDE_TYPES]
    if len(tags) > 1:
        raise BuildError(f"a cell has more than one slide tag, {tags}:\n{cell.source}")
    return SLIDE_TYPES[tags[0]] if tags else "skip"
