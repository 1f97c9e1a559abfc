"""One JupyterLab and one Chromium for all browser tests.

`open_cells` and `open_lesson` take the options of `tools.lab.open_notebook` and return a
`tools.lab.Tab`, which is closed when the test ends. A fixture of wider scope can call the
functions of the same names in `tools.lab` with `chromium` and `server`.
"""

import contextlib

import pytest

from tools import lab


@pytest.fixture(scope="session")
def chromium():
    if lab.find_chromium() is None:
        pytest.skip("needs Chromium: put it on PATH, or set CHROMIUM to its path")
    with lab.browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(chromium):
    with lab.jupyter_lab() as running:
        yield running


@pytest.fixture
def tabs():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def open_cells(chromium, server, tabs):
    return lambda cells, **options: tabs.enter_context(
        lab.open_cells(chromium, server, cells, **options)
    )


@pytest.fixture
def open_lesson(chromium, server, tabs):
    return lambda name, **options: tabs.enter_context(
        lab.open_lesson(chromium, server, name, **options)
    )
