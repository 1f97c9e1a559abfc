"""For testing a lesson's derivations and drills against answers that were worked another way."""

import sympy

from mlmap_core.practice import Blank, Derivation, Drill, catalog

SEEDS = range(300)


def sigmoid(z):
    return 1 / (1 + sympy.exp(-z))


def assert_keys(name, *lines):
    """One line for each step: a formula of SymPy's, some text, or the letter of a choice."""
    derivation = catalog.find(Derivation, name)
    marks = [derivation.mark(position, str(line)) for position, line in enumerate(lines)]
    assert [mark.status for mark in marks] == ["right"] * len(derivation.steps), (lines, marks)


def assert_drill(name, work):
    """`work` takes the given numbers by name, and returns one answer for each step."""
    drill, posed = catalog.find(Drill, name), set()
    for seed in SEEDS:
        problem = drill.pose(seed)
        posed.add((problem.prompt, str(problem.table)))
        for step, answer in zip(problem.steps, work(**problem.given), strict=True):
            typed = f"{answer:.6f}" if isinstance(step, Blank) else answer
            assert step.mark(typed).status == "right", (seed, step, answer)
    assert len(posed) >= 20
