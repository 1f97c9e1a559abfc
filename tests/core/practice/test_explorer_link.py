"""Which explorer a question sets, however the cells were run, and what its card then claims."""

import itertools

import pytest

import mlmap_core as mm
from mlmap_core import practice
from mlmap_core.practice import NumberQuestion
from mlmap_core.widgets import cell_widget


class Dial(mm.Scene):
    a = mm.Slider("a", 0, 9)

    def plot(self, p, figure):
        figure.panel(xlim=(0, 1), ylim=(0, 1))

    def describe(self, p):
        return "A dial."


class Notebook:
    """Cells of one expression each, with what the page would tell the kernel of them."""

    def __init__(self, monkeypatch, *sources):
        self.monkeypatch, self.sources = monkeypatch, dict(enumerate(sources))
        self.shown, self.runs = {}, itertools.count()
        self.namespace = {"__name__": "lesson", "mm": mm, "Dial": Dial, "ask": self.ask}
        exec("def dial(a=1): return mm.Explorer(Dial(), dial, a=a)", self.namespace)
        exec("def my_function(): return mm.Explorer(Dial(), a=1)", self.namespace)

    def ask(self, a=7, explorer="dial"):
        texts = {"name": f"q{a}", "prompt": "?", "explanation": "."}
        practice.add(NumberQuestion(**texts, answer=1, explorer=explorer, params={"a": a}))
        return practice.question(f"q{a}")

    def run(self, *cells):
        for cell in cells:
            run = cell_widget.CellRun(str(cell), str(next(self.runs)))
            self.monkeypatch.setattr(cell_widget, "current_run", lambda run=run: run)
            self.shown[cell] = eval(self.sources[cell], self.namespace)
            self.shown[cell]._repr_mimebundle_()

    def send(self, cell, kind="commit"):
        cells = [
            {"id": str(i), "source": source, "has_output": i in self.shown}
            for i, source in self.sources.items()
        ]
        self.shown[cell].card._handle_custom_msg({"type": kind, "answer": "1", "cells": cells}, [])

    def link(self, cell):
        return self.shown[cell].card.explorer

    def dials(self):
        return {i: w.params.a for i, w in self.shown.items() if isinstance(w, mm.Explorer)}


@pytest.fixture
def notebook(monkeypatch):
    return lambda *sources: Notebook(monkeypatch, *sources)


def test_the_explorer_below_is_set_when_it_runs_and_those_around_it_never(notebook):
    lesson = notebook("dial(3)", "ask()", "# dial()\n'dial()'", "dial()", "dial()")
    lesson.run(0, 1)
    lesson.send(1)
    assert lesson.link(1) == {"state": "waiting", "cell": "3", "side": "below"}
    lesson.run(4, 0, 3)
    assert lesson.dials() == {0: 3, 3: 7, 4: 1}
    assert lesson.link(1) == {"state": "set", "cell": "3", "side": "below"}


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 1), (3, 2, 1, 0), (1, 3, 0, 2)])
def test_the_order_of_running_does_not_matter(notebook, order):
    lesson = notebook("dial()", "ask()", "dial()", "dial()")
    lesson.run(*order)
    lesson.send(1)
    assert lesson.dials() == {0: 1, 2: 7, 3: 1}


def test_with_none_left_below_it_is_the_nearest_above(notebook):
    lesson = notebook("dial()", "dial()", "ask()", "dial()")
    lesson.run(1, 0, 2, 3)
    del lesson.sources[3]
    lesson.send(2)
    assert lesson.dials() == {0: 1, 1: 7, 3: 1}
    assert lesson.link(2)["side"] == "above"


def test_a_card_claims_the_explorer_only_while_it_shows_the_case(notebook):
    lesson = notebook("ask(7)", "ask(8)", "dial()")
    lesson.run(0, 1, 2)

    def states():
        return [lesson.link(cell)["state"] for cell in (0, 1)]

    lesson.send(0)
    assert states() == ["set", "idle"]
    lesson.send(1)
    assert states() == ["moved", "set"]
    lesson.shown[2].set(a=7)
    assert states() == ["set", "moved"]
    lesson.run(2)
    assert (states(), lesson.dials()) == (["moved", "moved"], {2: 1})
    lesson.send(1, "show_case")
    assert (states(), lesson.dials()) == (["moved", "set"], {2: 8})


@pytest.mark.parametrize(("earlier", "later"), [(0, 1), (1, 0)])
def test_of_two_cards_that_wait_only_the_one_whose_case_will_show_says_so(notebook, earlier, later):
    lesson = notebook("ask(7)", "ask(8)", "dial()", "ask(9)", "dial()")
    lesson.run(0, 1, 3)
    for cell in (3, earlier, later):
        lesson.send(cell)
    states = [lesson.link(cell)["state"] for cell in (earlier, later, 3)]
    assert states == ["idle", "waiting", "waiting"]
    lesson.run(2, 4)
    assert lesson.dials() == {2: 7 + later, 4: 9}
    assert [lesson.link(cell)["state"] for cell in (earlier, later)] == ["idle", "set"]


def test_a_question_that_is_asked_afresh_no_longer_waits(notebook):
    lesson = notebook("ask(7)", "ask(8)", "dial()")
    lesson.run(0, 1)
    lesson.send(0)
    lesson.send(1)
    lesson.send(0, "withdraw")
    lesson.run(1, 2)
    assert lesson.dials() == {2: 1}


@pytest.mark.parametrize("name", ["my_function", "Dial"])
@pytest.mark.parametrize("runs_first", [True, False])
def test_an_instructors_explorer_links_by_function_or_class(notebook, name, runs_first):
    lesson = notebook(f"ask(explorer={name!r})", "my_function()")
    lesson.run(0, *[1] * runs_first)
    lesson.send(0)
    lesson.run(*[1] * (not runs_first))
    assert lesson.dials() == {1: 7}
    assert lesson.link(0) == {"state": "set", "cell": "1", "side": "below"}


def test_an_unknown_name_lists_those_that_have_run(notebook):
    lesson = notebook("ask(explorer='dail')", "my_function()")
    lesson.run(0)
    lesson.send(0)
    assert lesson.link(0) == {"state": "absent", "name": "dail", "known": []}
    lesson.run(1)
    assert lesson.link(0)["known"] == ["Dial", "my_function"]
