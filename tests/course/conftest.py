import functools
from types import SimpleNamespace

import nbformat
import pytest

from mlmap_core import explore
from tools.lessons import NOTEBOOKS


@functools.cache
def _read(lesson):
    (path,) = [*NOTEBOOKS.glob(f"??_{lesson}.ipynb"), *NOTEBOOKS.glob(f"{lesson}.ipynb")]
    cells = nbformat.read(path, as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return SimpleNamespace(
        prose=" ".join(cell.source for cell in cells if cell.cell_type == "markdown"),
        code=[cell.source for cell in cells if cell.cell_type == "code"],
        printed=" ".join(output.get("text", "") for output in outputs),
        alt=" ".join(cell.metadata.get("alt", "") for cell in cells),
    )


@pytest.fixture
def page(request):
    """The notebook of the test's folder: its `prose`, `code`, `printed` output and `alt` text."""
    return _read(request.path.parent.name)


@pytest.fixture
def make():
    """Open an explorer by name, and go to a preset. The test's end closes it."""

    def make(name, *data, preset=None, **params):
        explorer = getattr(explore, name)(*data, **params)
        if preset:
            explorer.preset(preset)
        return explorer

    return make
