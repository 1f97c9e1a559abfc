import functools
import re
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
        sources=[cell.source for cell in cells],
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


@pytest.fixture
def in_sight(request):
    """What a reader sees before she answers: the objectives, the section, and the next heading."""
    sources = _read(request.path.parent.name).sources

    def text(question):
        before, _, after = "\n".join(sources).partition(f'practice.question("{question}")')
        opening, *_, section = re.split(r"(?m)^(?=## (?!In this lesson))", before)
        return " ".join([opening, section, re.search(r"(?m)^#+ .*", after)[0]]).lower()

    return text
