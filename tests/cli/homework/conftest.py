import functools
from pathlib import Path

import pytest
from nbgrader import api

from mlmap_cli.homework import execution
from mlmap_cli.homework.handouts import build

SMALL = Path(__file__).with_name("small.md")


@pytest.fixture(scope="package", autouse=True)
def quick_gradebooks():
    """For each new gradebook, nbgrader spends seconds on asking alembic the same question."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(api, "get_alembic_version", functools.cache(api.get_alembic_version))
        yield


@pytest.fixture
def small(tmp_path):
    """A course folder of its own, with an assignment of 10 points that is quick to run."""
    return build(SMALL, tmp_path / "Stats [fall] 100% #1?" / "course", seed=5)


@pytest.fixture
def no_kernel(monkeypatch):
    """Every hidden test passes. The list gets each notebook that would have been run."""
    runs = []
    monkeypatch.setattr(execution, "run", lambda notebook, *_: runs.append(notebook) or notebook)
    return runs
