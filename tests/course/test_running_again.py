"""Any cell of a lesson can be run again at any later point, and no result changes.

That holds if every variable that one cell takes from another is given its value in one cell alone,
and is never changed in place. One pass through the lesson, in this process, checks both.
"""

import ast
import pickle
import types
from collections import defaultdict

import matplotlib.pyplot as plt
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from mlmap_cli.builder.sources import read_source
from mlmap_core import Explorer
from tools.lessons import lesson_names, source_of


class WatchedVariables(dict):
    """Notes what the running cell sets, and what it reads without having set it."""

    def start_cell(self):
        self.assigned, self.borrowed = set(), {}

    def __setitem__(self, name, value):
        self.assigned.add(name)
        super().__setitem__(name, value)

    def __getitem__(self, name):
        value = super().__getitem__(name)
        if name not in self.assigned and name not in self.borrowed:
            self.borrowed[name] = value, contents(value)
        return value


def without_widgets(source):
    """The cell's code. Of a widget that is only shown, just the arguments are evaluated."""
    tree = ast.parse(TransformerManager().transform_cell(source))
    for statement in tree.body:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("explore" | "practice"))) as call):
                call.func = ast.parse("lambda *args, **kwargs: None", mode="eval").body
    return compile(ast.unparse(tree), "<cell>", "exec")


def contents(value):
    """Something that compares unequal once the value has been changed in place."""
    if isinstance(value, Explorer):
        return repr(dict(value.params))
    if isinstance(value, types.ModuleType | types.FunctionType | type):
        return None
    try:
        # The first copy drops what merely records how the value was built, such as shared strings.
        return pickle.dumps(pickle.loads(pickle.dumps(value)))
    except (pickle.PicklingError, AttributeError, TypeError):  # it holds a function of the lesson
        return repr(value)


def hazards(cells):
    """For each variable that makes the order of the cells matter, the reason."""
    variables, found = WatchedVariables(), {}
    setters, borrowers = defaultdict(list), {}
    for source in cells:
        cell = repr(source.strip().splitlines()[0])
        variables.start_cell()
        exec(without_widgets(source), variables)
        plt.close("all")
        for name in variables.assigned & variables.keys():
            value = variables.get(name)
            if not setters[name] or setters[name][-1][1] is not value:
                setters[name].append((cell, value))
        for name, (value, held) in variables.borrowed.items():
            borrowers.setdefault(name, cell)
            if contents(value) != held:
                found[name] = f"is changed in place by {cell}"
    for name, borrower in borrowers.items():
        if len(setters[name]) > 1:
            setting = " and by ".join(cell for cell, _ in setters[name])
            found[name] = f"is read by {borrower}, but set by {setting}"
    return found


@pytest.fixture(autouse=True)
def no_windows_and_no_files(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: None)


@pytest.mark.parametrize("name", lesson_names())
def test_any_cell_can_be_run_again(name):
    cells = read_source(source_of(name)).cells
    found = hazards([cell.source for cell in cells if cell.cell_type == "code"])
    assert not found, "\n".join(f"`{variable}` {reason}" for variable, reason in found.items())


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["for mu in (1, 2): pass", "mu = [0, 1]", "print(mu)"], {"mu"}),
        (["x = 1", "print(x)", "x = 2"], {"x"}),
        (["x = 1", "x = x + 1"], {"x"}),
        (["x = 1", "def f(): return x", "f()", "x = 2"], {"x"}),
        (["x = [1]", "x.append(2)"], {"x"}),
        (["x = [1]", "def f(): x.append(2)", "f()"], {"x"}),
        (["import numpy as np; rng = np.random.default_rng(0)", "rng.random()"], {"rng"}),
        (["x = [1]", "explore.likelihood(tosses=x)", "x = [0]"], {"x"}),
        (["x = 1; print(x)", "x = 2; print(x)"], set()),
        (["import math", "import math", "x = [math.pi]", "print(x)", "print(x)"], set()),
    ],
)
def test_the_check_itself(cells, expected):
    assert hazards(cells).keys() == expected
