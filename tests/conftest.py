from collections import Counter

import pytest

from mlmap_core.practice import catalog, checking, progress, record
from mlmap_core.widgets.cell_widget import CellWidget


@pytest.fixture(autouse=True)
def fresh_kernel(monkeypatch):
    """No added content, progress or open widgets pass from one test to the next."""
    monkeypatch.setattr(catalog._added, "items", [])
    monkeypatch.setattr(checking, "_hints_given", Counter())
    monkeypatch.setattr(progress, "_checks", {})
    monkeypatch.setattr(record, "unsaved_answers", {})
    monkeypatch.setattr(record, "unsaved_work", {"derivations": {}, "drills": {}})
    monkeypatch.setattr(CellWidget, "_open", [])
    yield
    for widget in list(CellWidget._open):
        widget.close()


@pytest.fixture
def notes(monkeypatch):
    """Everything that the checker shows."""
    shown = []
    monkeypatch.setattr(checking, "display", shown.append)
    monkeypatch.setattr(progress, "display", shown.append)
    return shown


@pytest.fixture
def commit():
    """Answer a question as the browser does, and return the state that goes back to it."""

    def send(widget, answer):
        widget.card._handle_custom_msg({"type": "commit", "answer": answer}, [])
        return widget.card.get_state()

    return send
