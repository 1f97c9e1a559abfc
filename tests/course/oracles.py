"""Holds the keys of derivations against SymPy, and of drills against another calculation."""

import pytest
import sympy

n = sympy.Symbol("n", positive=True)
x, y, v = data = sympy.symbols("x_i y_i v_i", real=True)


def total(per_point):
    """The sum over n points. Each sum of data becomes a symbol that is named as it is typed."""
    terms = sympy.Add.make_args(sympy.expand(sympy.expand_log(per_point, force=True)))
    parts = (term.as_independent(*data, as_Add=False) for term in terms)
    return sum(
        factor * (n if rest == 1 else sympy.Symbol(f"sum({rest})")) for factor, rest in parts
    )


def summed(per_point):
    """The sum over the points, left as it stands."""
    return sympy.Symbol(f"sum({per_point})")


def sigmoid(z):
    return 1 / (1 + sympy.exp(-z))


def log_bell(value, mean, variance):
    return -sympy.log(2 * sympy.pi * variance) / 2 - (value - mean) ** 2 / (2 * variance)


def level_at(function, parameter):
    """The one place where the derivative is zero."""
    (place,) = sympy.solve(function.diff(parameter), parameter)
    return place


def assert_lines(derivation, *lines):
    """One line for each step: a SymPy expression, or the start of the right option."""
    for position, (step, line) in enumerate(zip(derivation.steps, lines, strict=True)):
        if isinstance(line, str):
            assert next(option.text for option in step.options if option.correct).startswith(line)
        else:
            mark = derivation.mark(position, str(line))
            assert mark.status == "right", (position, line, mark.message)


def assert_answers(drill, work_out, seeds=300, tolerance=1e-4):
    """`work_out` takes a problem's given numbers, and returns the answer to each blank."""
    for seed in range(seeds):
        problem = drill.pose(seed)
        answers = [blank.answer for blank in problem.steps]
        assert answers == pytest.approx(work_out(**problem.given), abs=tolerance), problem.given
